//! A package's own solutions, and what their labels expect of them.

use std::ops::RangeInclusive;
use std::path::Path;

use globset::GlobMatcher;

use crate::build::Program;
use crate::model::Verdict::{self, *};
use crate::model::{Bot, Halt};

pub const FAULTS: [Verdict; 6] = [Malformed, WrongAnswer, Timeout, Crash, MemoryLimit, OutputLimit];

/// Python 3's error for a print statement.
const PRINT_STATEMENT: &str = "Missing parentheses in call";

/// A program that comes with a package, and what is expected of it.
#[derive(Debug, Clone, Default)]
pub struct Solution {
    /// Such as `wrong_answer/a.py`. Like the label, it is not yet printable.
    pub name: String,
    /// Its folder or its tag.
    pub label: String,
    pub program: Program,
    /// The verdicts that its first failure may have, and `Accepted` if it may have none.
    pub first: Vec<Verdict>,
    /// Whether the groups' rules must accept it with less than the best score.
    pub is_partial: bool,
    pub demands: Vec<Demand>,
    /// Whether it may serve as the reference for new inputs.
    pub is_trusted: bool,
    /// Whether its label says that a derived time limit must leave room for it.
    pub sets_time: bool,
}

/// What is expected on some cases. An empty list asks nothing.
#[derive(Debug, Clone)]
pub struct Demand {
    /// Cases or their groups; `None` for all.
    pub cases: Option<GlobMatcher>,
    /// Every verdict is one of these.
    pub permitted: Vec<Verdict>,
    /// Some verdict is one of these.
    pub required: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    /// Whether a derived time limit must leave room for the solution on these cases.
    pub sets_time: bool,
}

impl Demand {
    pub fn covers(&self, case: &str) -> bool {
        let matches = |glob: &GlobMatcher| Path::new(case).ancestors().any(|it| glob.is_match(it));
        self.cases.as_ref().is_none_or(matches)
    }
}

impl Solution {
    pub fn new(name: String, label: &str, program: Program) -> Solution {
        Solution { name, label: label.to_owned(), program, ..Solution::default() }
    }

    /// Whether a derived time limit must leave room for it on `case`.
    pub fn bounds_time_on(&self, case: &str) -> bool {
        self.sets_time || self.demands.iter().any(|it| it.sets_time && it.covers(case))
    }

    /// The result of its build, or why it is skipped: its label or its language is unknown here.
    pub fn built(&self, memory_mb: u64) -> Result<Result<Bot, Halt>, String> {
        if self.first.is_empty() && self.demands.is_empty() && !self.is_partial {
            return Err("its label is unknown".to_owned());
        }
        self.program.can_run()?;
        let program = Program { memory_mb: Some(memory_mb), ..self.program.clone() };
        match program.build() {
            // In older packages, print statements may be the only sign that a solution is Python 2.
            Err(Halt::CannotBuild { cause, .. }) if cause.contains(PRINT_STATEMENT) => {
                let older = Program { language: Some("python2".into()), ..program };
                older.can_run().map(|()| older.build())
            }
            built => Ok(built),
        }
    }
}
