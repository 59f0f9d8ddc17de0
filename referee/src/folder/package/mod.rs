//! What a folder holds. A format only fills in a [`Package`] and the [`Settings`];
//! nothing else knows of formats.

mod ahc;
mod kattis;
pub(super) mod plain;
mod polygon;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use super::case::{Case, Options};
use super::program::Program;
use super::settings::Settings;
use super::solution::Solution;
use crate::engine::groups::{Group, Member};
use crate::io::source::InputError;

/// What was found in a folder.
#[derive(Debug, Default)]
pub(super) struct Package {
    /// Its format, as in "a Polygon package".
    pub kind: String,
    /// `None` if they are plain cases, which are looked for only if no others are named.
    pub cases: Option<Vec<Case>>,
    /// Those of any case that is not among its own.
    pub options: Arc<Options>,
    /// What users should know of how it was read, a line each.
    pub notes: Vec<String>,
    pub solutions: Vec<Solution>,
    pub groups: Option<Group>,
    /// The best that those can give, if the package says.
    pub best_score: Option<f64>,
    /// Whether a solution's verdict comes from the secret cases alone.
    pub ignores_samples: bool,
    /// Holds the files that are added to every solution, and the constants in them.
    pub dressing: Program,
    /// Those of its cases that lack an input or an answer.
    pub described: Vec<Described>,
    /// How a time limit is derived, if none is given.
    pub timing: Option<Timing>,
}

/// A case that has yet to be generated, or answered.
#[derive(Debug)]
pub(super) struct Described {
    /// Its place among the package's cases.
    pub index: usize,
    /// With its arguments; `None` if the input is there.
    pub generator: Option<(Program, Vec<String>)>,
    /// The file in which the generator leaves the input, if it does not print it.
    pub file: Option<String>,
}

/// The slowest accepted case times `multiplier`, rounded up to a step.
#[derive(Debug, Clone, Copy)]
pub(super) struct Timing {
    pub multiplier: f64,
    pub step_ms: f64,
}

impl Package {
    fn new(kind: &str) -> Package {
        Package { kind: kind.to_owned(), ..Package::default() }
    }

    pub fn cases(&self) -> &[Case] {
        self.cases.as_deref().unwrap_or_default()
    }

    /// Those that can run here. It notes the others.
    fn usable(&mut self, mut validators: Vec<Program>) -> Vec<Program> {
        validators.retain(|validator| {
            let Err(why) = validator.can_run() else { return true };
            self.notes.push(format!("the validator {} is left out: {why}", validator.label));
            false
        });
        validators
    }
}

/// A group under the usual rules.
fn group(name: &str, members: Vec<Member>) -> Group {
    Group { name: name.to_owned(), members, ..Group::default() }
}

/// The program at `path`, called by its place in the package.
fn program(package: &Path, path: &Path) -> Program {
    let label = path.strip_prefix(package).unwrap_or(path).display().to_string();
    Program { label, ..Program::at(path) }
}

pub(super) fn read(folder: &Path, settings: &mut Settings) -> Result<Package, InputError> {
    let package = if folder.join(kattis::FILE).exists() {
        kattis::read(folder, settings)?
    } else if folder.join(polygon::FILE).exists() {
        polygon::read(folder, settings)?
    } else if let Some(tools) = ahc::tools(folder) {
        ahc::read(&tools, settings)?
    } else {
        Package::new("plain cases")
    };
    if settings.reference.is_none() {
        let trusted = package.solutions.iter().filter(|it| it.is_trusted).map(|it| &it.program);
        let mut quickest_first = Vec::from_iter(trusted);
        quickest_first.sort_by_key(|program| !program.is_native());
        settings.reference = quickest_first.into_iter().find(|it| it.can_run().is_ok()).cloned();
    }
    Ok(package)
}
