//! Whether a package's own solution does what its label says.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::contents::Package;
use super::solution::{Demand, FAULTS, Solution};
use crate::model::Verdict::{self, Accepted};
use crate::model::{Grade, Marks, Score, Seat};

#[derive(Debug, Clone, Default, Serialize)]
pub struct SolutionResult {
    /// The verdict of its first failure, unless the groups' rules accept it; `None` if it was not built.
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
    /// The end of its stderr, if a crash made it miss its label.
    pub stderr: Option<String>,
}

impl SolutionResult {
    /// The result of a solution that failed to compile with this message.
    pub fn unbuilt(words: String) -> SolutionResult {
        SolutionResult { detail: Some(words), ..SolutionResult::default() }
    }
}

impl Solution {
    /// Whether the cases after its first failure still matter.
    pub fn needs_every_case(&self, package: &Package) -> bool {
        package.groups.is_some() || package.ignores_samples || !self.demands.is_empty()
    }

    /// Checks the solution's seats, given in case order, against its label.
    pub fn result(&self, package: &Package, seats: &[(String, Seat)]) -> SolutionResult {
        let mark = |seat: &Seat| (seat.fault.is_none(), seat.score.as_ref().map(Score::value));
        let marks: Marks = seats.iter().map(|(name, seat)| (name.clone(), mark(seat))).collect();
        let Package { groups, best_score, ignores_samples, .. } = package;
        let grades = groups.as_ref().map(|groups| groups.grades(&marks)).unwrap_or_default();
        let total = grades.get("");
        let counts = |name: &str| !(*ignores_samples && name.starts_with("sample/"));
        let failure = seats.iter().find(|(name, seat)| seat.fault.is_some() && counts(name));
        let first = failure.map_or(Accepted, |(_, seat)| seat.verdict());

        let is_scored = marks.values().any(|(_, score)| score.is_some());
        let is_best = |total: &Grade| match best_score {
            Some(best) => (total.score - best).abs() < 1e-6,
            None => failure.is_none() && !is_scored,
        };
        let by_groups = total.is_some_and(|total| {
            total.passed && if is_best(total) { self.is_trusted } else { self.is_partial }
        });
        let by_label = match self.is_partial {
            _ if by_groups => None,
            true => Some("expected to be accepted, short of the best score".to_owned()),
            false if allows(&self.first, first) => None,
            false => Some(format!("expected {}", either(&self.first))),
        };
        let miss = self.demands.iter().rev().find_map(|it| it.miss(seats, &grades)).or(by_label);
        let fault = failure.and_then(|(_, seat)| seat.fault.as_ref());
        let details = miss.iter().chain(fault.map(|fault| &fault.detail));
        let is_blamed = |seat: &Seat| {
            let is_first = failure.is_some_and(|(_, first)| first == seat);
            is_first || self.demands.iter().any(|it| !allows(&it.permitted, Verdict::Crash))
        };
        let crash = seats.iter().map(|(_, seat)| seat).find(|seat| {
            seat.verdict() == Verdict::Crash && !seat.stderr.is_empty() && is_blamed(seat)
        });
        SolutionResult {
            stderr: crash.filter(|_| miss.is_some()).map(|seat| seat.stderr.clone()),
            verdict: Some(if by_groups { Accepted } else { first }),
            as_labelled: miss.is_none(),
            case: failure.map(|(name, _)| name.clone()),
            detail: details.cloned().reduce(|miss, words| format!("{miss}; {words}")),
            score: total.and_then(|total| Score::real(total.score)),
            cpu_us: seats.iter().filter_map(|(_, seat)| seat.cpu_us).max(),
        }
    }
}

impl Demand {
    /// Why the demand is not met; `None` if it is.
    fn miss(&self, seats: &[(String, Seat)], grades: &BTreeMap<&str, Grade>) -> Option<String> {
        let glob = self.cases.as_ref();
        let place = glob.map_or(String::new(), |glob| format!(" in {}", glob.glob()));
        let covered = seats.iter().filter(|(name, _)| self.covers(name));
        let mut verdicts = covered.map(|(name, seat)| (name, seat.verdict()));
        if let Some((name, verdict)) = verdicts.clone().find(|it| !allows(&self.permitted, it.1)) {
            return Some(format!("{verdict} is not permitted on {name}"));
        }
        if !self.required.is_empty() && !verdicts.any(|it| self.required.contains(&it.1)) {
            return Some(format!("expected {}{place}", either(&self.required)));
        }
        let range = self.score.as_ref()?;
        let is_graded = |name: &str| glob.map_or(name.is_empty(), |glob| glob.is_match(name));
        grades.iter().find(|(name, grade)| is_graded(name) && !range.contains(&grade.score))?;
        Some(format!("expected a score from {} to {}{place}", range.start(), range.end()))
    }
}

/// An empty list allows any.
fn allows(verdicts: &[Verdict], verdict: Verdict) -> bool {
    verdicts.is_empty() || verdicts.contains(&verdict)
}

fn either(verdicts: &[Verdict]) -> String {
    if verdicts == FAULTS { "a failure".to_owned() } else { verdicts.iter().join(" or ") }
}
