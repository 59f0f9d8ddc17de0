//! The result of linking.

use std::collections::{BTreeMap, BTreeSet};

use super::edits::Edits;
use crate::edition::Edition;
use crate::ids::CrateId;
use crate::migrate::Crossing;
use crate::program::Objection;
use crate::warning::Warning;

/// How to write the program as one crate.
pub struct Linked {
    pub edits: Edits,
    pub edition: Edition,
    /// The libraries that stay, each with the name of its module.
    pub libraries: Vec<(CrateId, String)>,
    /// Attributes and items that the bundle's root needs on behalf of the libraries.
    pub root_attributes: BTreeSet<String>,
    pub root_items: BTreeSet<String>,
    pub outside: Outside,
    /// The borders between editions that its code has to cross, oldest first.
    pub crossings: Vec<Crossing>,
    pub objections: Vec<Objection>,
    pub warnings: Vec<Warning>,
}

/// Crates are known here by their numbers in cargo's tree.
#[derive(Default)]
pub struct Outside {
    /// The site's packages that it uses.
    pub offered: BTreeSet<String>,
    /// The absent crates that it uses, each with a sentence on its first use.
    pub absent: BTreeMap<usize, String>,
    /// The absent crates of procedural macros that a package only passes on, with its name.
    pub passed_on: BTreeMap<usize, String>,
    /// The names that could be those of procedural macros in use, each with its first place.
    pub macros: BTreeMap<String, String>,
    /// The first place that may give a random generator a seed.
    pub seed: Option<String>,
    /// How many tokens the code has.
    pub tokens: usize,
}
