//! A package's own solutions, and whether they do what their labels say.

use std::ops::RangeInclusive;
use std::path::Path;

use globset::GlobMatcher;
use serde::Serialize;

use super::Folder;
use super::program::Program;
use crate::engine::bot::Bot;
use crate::engine::groups::{Grade, Played};
use crate::engine::problem::Score;
use crate::engine::stop::Halt;
use crate::engine::verdict::Verdict::{self, *};
use crate::record::results::Record;

pub(super) const FAILURES: [Verdict; 6] =
    [Malformed, WrongAnswer, Timeout, Crash, MemoryLimit, OutputLimit];

/// A program that comes with a package, and what is expected of it.
#[derive(Debug, Clone, Default)]
pub struct Solution {
    /// Such as `wrong_answer/a.py`. Like the label, it is not yet printable.
    pub name: String,
    /// Its folder or its tag.
    pub label: String,
    /// It, not yet built.
    pub program: Program,
    /// The verdicts that its first failure may have, and `Accepted` if it may have none.
    pub(super) first: Vec<Verdict>,
    /// Whether the groups' rules must accept it, short of the best score.
    pub(super) is_partial: bool,
    pub(super) demands: Vec<Demand>,
    /// Whether it may answer new inputs.
    pub(super) is_trusted: bool,
    /// Whether a derived time limit must leave room for it.
    pub(super) sets_time: bool,
}

/// What is expected on some cases. An empty list asks nothing.
#[derive(Debug, Clone)]
pub(super) struct Demand {
    /// Cases or their groups; `None` for all.
    pub cases: Option<GlobMatcher>,
    /// Every verdict is one of these.
    pub permitted: Vec<Verdict>,
    /// Some verdict is one of these.
    pub required: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
}

/// How a solution did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Showing {
    /// That of its first failure, unless the groups' rules accept it; `None` if it was not built.
    pub verdict: Option<Verdict>,
    /// Whether that is what its label says.
    pub as_labelled: bool,
    /// The first case that it failed.
    pub case: Option<String>,
    /// Why it failed there, or missed its label.
    pub detail: Option<String>,
    /// What the groups' rules give it.
    pub score: Option<Score>,
    /// Its processor time on its slowest case.
    pub cpu_us: Option<u64>,
}

impl Showing {
    /// That of a solution which its compiler refuses in these words.
    pub fn unbuilt(words: String) -> Showing {
        Showing { detail: Some(words), ..Showing::default() }
    }
}

impl Solution {
    pub(super) fn new(name: String, label: &str, program: Program) -> Solution {
        Solution { name, label: label.to_owned(), program, ..Solution::default() }
    }

    /// The result of its build, or why it is skipped: its label or its language is unknown here.
    pub fn built(&self) -> Result<Result<Bot, Halt>, String> {
        if self.first.is_empty() && self.demands.is_empty() && !self.is_partial {
            return Err("its label is unknown".to_owned());
        }
        self.program.can_run()?;
        match self.program.build() {
            // Older packages hold Python 2 with nothing to say so but its print statements.
            Err(Halt::CannotBuild { cause, .. })
                if cause.contains("Missing parentheses in call") =>
            {
                let older =
                    Program { language: Some("python2".to_owned()), ..self.program.clone() };
                older.can_run().map(|()| older.build())
            }
            built => Ok(built),
        }
    }

    /// Whether the cases after its first failure still matter.
    pub fn needs_every_case(&self, folder: &Folder) -> bool {
        folder.groups.is_some() || !self.demands.is_empty()
    }

    /// Holds its records, in the order of the cases, against its label.
    pub fn showing(&self, folder: &Folder, records: &[(String, Record)]) -> Showing {
        let result = |(name, record): &(String, Record)| {
            (name.clone(), (record.passed(), record.score.as_ref().map(Score::value)))
        };
        let played: Played = records.iter().map(result).collect();
        let grades =
            folder.groups.as_ref().map(|groups| groups.grades(&played)).unwrap_or_default();
        let total = grades.get("");
        let failure = records.iter().find(|(_, record)| !record.passed());
        let first = failure.map_or(Accepted, |(_, record)| record.verdict);

        let is_scored = played.values().any(|(_, score)| score.is_some());
        let is_best = |total: &Grade| {
            folder
                .best_score
                .map_or(failure.is_none() && !is_scored, |best| (total.score - best).abs() < 1e-6)
        };
        let by_groups = total.is_some_and(|total| {
            total.passed && if is_best(total) { self.is_trusted } else { self.is_partial }
        });
        let mut miss = match self.is_partial {
            _ if by_groups => None,
            true => Some("expected to be accepted, short of the best score".to_owned()),
            false => (!self.first.is_empty() && !self.first.contains(&first))
                .then(|| format!("expected {}", either(&self.first))),
        };
        for demand in &self.demands {
            let is_meant = |name: &str| {
                demand
                    .cases
                    .as_ref()
                    .is_none_or(|glob| Path::new(name).ancestors().any(|it| glob.is_match(it)))
            };
            let mut meant = records
                .iter()
                .filter(|(name, _)| is_meant(name))
                .map(|(name, record)| (name, record.verdict));
            let place =
                demand.cases.as_ref().map_or(String::new(), |glob| format!(" in {}", glob.glob()));
            let is_graded = |name: &str| {
                demand.cases.as_ref().map_or(name.is_empty(), |glob| glob.is_match(name))
            };
            let mut scores =
                grades.iter().filter(|(name, _)| is_graded(name)).map(|(_, grade)| grade.score);
            if let Some((name, verdict)) = meant
                .clone()
                .find(|(_, it)| !demand.permitted.is_empty() && !demand.permitted.contains(it))
            {
                miss = Some(format!("{verdict} is not permitted on {name}"));
            } else if !demand.required.is_empty()
                && !meant.any(|(_, it)| demand.required.contains(&it))
            {
                miss = Some(format!("expected {}{place}", either(&demand.required)));
            } else if let Some(range) =
                demand.score.as_ref().filter(|range| !scores.all(|it| range.contains(&it)))
            {
                miss = Some(format!(
                    "expected a score from {} to {}{place}",
                    range.start(),
                    range.end()
                ));
            }
        }
        let details = miss.iter().chain(failure.and_then(|(_, record)| record.detail.as_ref()));
        Showing {
            verdict: Some(if by_groups { Accepted } else { first }),
            as_labelled: miss.is_none(),
            case: failure.map(|(name, _)| name.clone()),
            detail: details.cloned().reduce(|miss, words| format!("{miss}; {words}")),
            score: total.and_then(|total| Score::real(total.score)),
            cpu_us: records.iter().filter_map(|(_, record)| record.cpu_us).max(),
        }
    }
}

fn either(verdicts: &[Verdict]) -> String {
    match verdicts == FAILURES {
        true => "a failure".to_owned(),
        false => Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(" or "),
    }
}
