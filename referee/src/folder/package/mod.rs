//! What a folder holds. A format only fills in a [`Package`]; nothing else knows of formats.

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
use crate::engine::groups::Group;
use crate::engine::stop::Halt;

/// What was found in a folder.
#[derive(Debug, Default)]
pub(super) struct Package {
    /// Its format, as in "a Polygon package".
    pub kind: String,
    pub settings: Settings,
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
    /// Holds the files and constants that are added to every solution.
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
    /// Keeps those that can run here, and names the others.
    fn take_validators(&mut self, validators: Vec<Program>) {
        for validator in validators {
            match validator.can_run() {
                Ok(()) => self.settings.validators.push(validator),
                Err(why) => {
                    self.notes.push(format!("the validator {} is left out: {why}", validator.label))
                }
            }
        }
    }
}

/// The program at `path`, called by its place in the package.
fn program(package: &Path, path: &Path) -> Program {
    let label = path.strip_prefix(package).unwrap_or(path).display().to_string();
    Program { label, ..Program::at(path) }
}

pub(super) fn read(folder: &Path) -> Result<Package, Halt> {
    let mut package = if folder.join(kattis::FILE).exists() {
        kattis::read(folder)?
    } else if folder.join(polygon::FILE).exists() {
        polygon::read(folder)?
    } else if let Some(tools) = ahc::tools(folder) {
        ahc::read(&tools)?
    } else {
        Package { kind: "plain cases".to_owned(), ..Package::default() }
    };
    let mut trusted =
        Vec::from_iter(package.solutions.iter().filter(|it| it.is_trusted).map(|it| &it.program));
    trusted.sort_by_key(|program| !program.is_native());
    let quickest = || trusted.into_iter().find(|program| program.can_run().is_ok()).cloned();
    package.settings.reference = package.settings.reference.or_else(quickest);
    Ok(package)
}
