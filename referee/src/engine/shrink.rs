//! Makes a failure small: drops earlier cases, then takes simpler cases, for as long as the bot
//! breaks the same rule. Then it tries what the result could not do without.

use std::time::{Duration, Instant};

use super::arena::last_outcome;
use super::problem::{Problem, Terms};
use super::ruling::Ruling;
use super::stop::{Halt, Stop};

/// A match that a bot fails in its last case.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Failure<Case> {
    /// At least one.
    pub cases: Vec<Case>,
    /// On the last of them.
    pub ruling: Ruling,
}

impl<Case: Clone> Failure<Case> {
    /// The failure of the last of `cases`.
    pub fn new(cases: &[Case], ruling: Ruling) -> Self {
        Failure { cases: cases.to_vec(), ruling }
    }

    /// The simplest failure like it which `budget` finds, if any is simpler.
    pub fn shrunk<P: Problem<Case = Case>>(
        &self,
        problem: &P,
        terms: Terms,
        budget: Duration,
    ) -> Option<Self> {
        let terms = Terms { stop: &Stop::at(Instant::now() + budget), ..terms };
        let mut shrinker = Shrinker { problem, terms, best: self.clone(), has_gained: false };
        // Whatever halts it, the best so far is a real failure.
        let _ = shrinker.drop_earlier_cases().and_then(|()| shrinker.simplify_last_case());
        if !shrinker.has_gained {
            return None;
        }
        let _ = shrinker.note_needs();
        Some(shrinker.best)
    }
}

struct Shrinker<'a, P: Problem> {
    problem: &'a P,
    terms: Terms<'a>,
    best: Failure<P::Case>,
    has_gained: bool,
}

impl<P: Problem> Shrinker<'_, P> {
    /// Takes `cases` as the new best if they fail the same way.
    fn attempt(&mut self, cases: Vec<P::Case>) -> Result<bool, Halt> {
        match last_outcome(self.problem, self.terms, &cases)? {
            Some(outcome) if outcome.played.rule() == self.best.ruling.rule() => {
                (self.best, self.has_gained) = (Failure { cases, ruling: outcome.played }, true);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// How many of `cases` a fresh match passes before its first failure.
    fn count_passed(&self, cases: &[P::Case]) -> Result<usize, Halt> {
        let mut passed = 0;
        self.problem.play_match(self.terms, cases, &mut |outcome| {
            passed += usize::from(outcome.played.fault.is_none())
        })?;
        Ok(passed)
    }

    /// Tries to do without halves of them, then quarters, and so on down to single cases.
    fn drop_earlier_cases(&mut self) -> Result<(), Halt> {
        let mut stride = self.best.cases.len() / 2;
        while stride > 0 {
            let mut start = 0;
            while start + stride < self.best.cases.len() {
                let cases = &self.best.cases;
                if !self.attempt([&cases[..start], &cases[start + stride..]].concat())? {
                    start += stride;
                }
            }
            stride /= 2;
        }
        Ok(())
    }

    /// Notes each suspect without which the bot is seen to pass.
    fn note_needs(&mut self) -> Result<(), Halt> {
        let Some((last, earlier)) = self.best.cases.split_last() else { return Ok(()) };
        for (suspect, without) in self.problem.suspects(last) {
            if self.count_passed(&[earlier, &[without]].concat())? > earlier.len() {
                let note = format!("the failure needs {suspect}: without that, the bot passes");
                self.best.ruling.notes.push(note);
            }
        }
        Ok(())
    }

    fn simplify_last_case(&mut self) -> Result<(), Halt> {
        let largest = self.problem.largest_match();
        'simpler: loop {
            let mut earlier = self.best.cases.clone();
            let Some(last) = earlier.pop() else { return Ok(()) };
            let candidates = self.problem.simplify(&last, &self.best.ruling);
            let mut untried = &candidates[..];
            while let Some(candidate) = untried.split_off_first() {
                if self.attempt(earlier.iter().chain([candidate]).cloned().collect())? {
                    continue 'simpler;
                }
                // Starting a bot can cost far more than a case, so one process rules many out.
                if earlier.is_empty() && largest > 1 && !untried.is_empty() {
                    untried =
                        &untried[self.count_passed(&untried[..untried.len().min(largest)])?..];
                }
            }
            return Ok(());
        }
    }
}
