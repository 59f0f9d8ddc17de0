//! A batch as matches: each is one process of a bot against a list of cases.
//!
//! A failed case ends its match, and the rest of the batch gets a new process. Before a failure
//! counts, two things are settled. A late reply is tried again while no other match runs, in
//! case the machine was to blame. And a case that was not its match's first is tried by itself,
//! to learn whether the fault needs what the earlier cases left behind in the bot.

use std::sync::{PoisonError, RwLock};

use super::problem::{Problem, Terms};
use super::ruling::Outcome;
use super::stop::Halt;
use super::verdict::Fault;

/// Where the matches of one run are played.
pub(crate) struct Arena<'a, P> {
    problem: &'a P,
    retry: bool,
    /// Matches share it; a retry holds it alone.
    machine: RwLock<()>,
}

impl<'a, P: Problem> Arena<'a, P> {
    pub fn new(problem: &'a P, retry: bool) -> Self {
        Arena { problem, retry, machine: RwLock::new(()) }
    }

    /// Judges every case, and hands over the outcomes in order.
    pub fn play_batch(
        &self,
        terms: Terms,
        mut cases: &[P::Case],
        mut report: impl FnMut(Outcome),
    ) -> Result<(), Halt> {
        while !cases.is_empty() {
            let (mut count, mut failure) = (0, None);
            self.shared(|| {
                self.problem.play_match(terms, cases, &mut |outcome| {
                    count += 1;
                    match outcome.played.fault {
                        None => report(outcome),
                        Some(_) => failure = Some(outcome),
                    }
                })
            })?;
            let (history, rest) = cases.split_at(count);
            if let Some(failure) = failure {
                report(self.confirm(terms, history, failure)?);
            }
            cases = rest;
        }
        Ok(())
    }

    /// The outcome that counts for the last case of `history`, which ended in `failure`.
    fn confirm(
        &self,
        terms: Terms,
        history: &[P::Case],
        mut failure: Outcome,
    ) -> Result<Outcome, Halt> {
        if self.retry && matches!(failure.played.rule(), Some(Fault::LATE | Fault::NO_EXIT)) {
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            failure = last_outcome(self.problem, terms, history)?.unwrap_or(failure);
            failure.retried = true;
        }
        let (earlier, last) = history.split_at(history.len() - 1);
        if failure.played.fault.is_some() && !earlier.is_empty() {
            // Even if this is stopped, the failure stands, and all its cases repeat it.
            let by_itself = self.shared(|| last_outcome(self.problem, terms, last)).ok().flatten();
            if by_itself.is_none_or(|outcome| outcome.played.rule() != failure.played.rule()) {
                failure.earlier = earlier.iter().map(|case| self.problem.text(case)).collect();
            }
        }
        Ok(failure)
    }

    fn shared<T>(&self, play: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        play()
    }
}

/// The outcome of the last of `cases` in a fresh match, unless an earlier one fails.
pub(crate) fn last_outcome<P: Problem>(
    problem: &P,
    terms: Terms,
    cases: &[P::Case],
) -> Result<Option<Outcome>, Halt> {
    let (mut count, mut last) = (0, None);
    problem.play_match(terms, cases, &mut |outcome| (count, last) = (count + 1, Some(outcome)))?;
    Ok(last.filter(|_| count == cases.len()))
}
