//! Makes a failure small: drops earlier cases, then lets the problem offer simpler ones, for as long
//! as the bot breaks the same rule.

use std::sync::{Mutex, PoisonError};
use std::thread;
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

/// What came of shrinking a failure.
#[derive(Debug)]
#[non_exhaustive]
pub struct Shrinking<Case> {
    /// The simplest failure like it that was found, if any is simpler.
    pub smaller: Option<Failure<Case>>,
    /// What kept it from getting further, a printable line each.
    pub remarks: Vec<String>,
}

impl<Case: Clone> Failure<Case> {
    /// The failure of the last of `cases`.
    pub fn new(cases: &[Case], ruling: Ruling) -> Self {
        Failure { cases: cases.to_vec(), ruling }
    }

    /// Spends at most `budget` on it, with up to `jobs` matches at a time.
    pub fn shrink<P: Problem<Case = Case>>(
        &self,
        problem: &P,
        terms: Terms,
        budget: Duration,
        jobs: usize,
    ) -> Shrinking<Case> {
        let deadline = Instant::now() + budget;
        let terms = Terms { stop: &Stop::at(deadline), ..terms };
        let (best, remarks) = (self.clone(), Vec::new());
        let mut shrinker =
            Shrinker { problem, terms, deadline, jobs, best, has_gained: false, remarks };
        // Whatever halts it, the best so far is a real failure.
        match shrinker.drop_earlier_cases().and_then(|()| problem.simplify(&mut shrinker)) {
            Ok(()) => {}
            Err(Halt::Stopped) => {
                shrinker.remark("shrinking was cut short; a longer --shrink-time may get further")
            }
            Err(halt) => shrinker.remark(&format!("shrinking had to stop: {halt}")),
        }
        Shrinking {
            smaller: shrinker.has_gained.then_some(shrinker.best),
            remarks: shrinker.remarks,
        }
    }
}

/// The best failure so far, and the means to try others in its place.
pub struct Shrinker<'a, P: Problem> {
    problem: &'a P,
    terms: Terms<'a>,
    deadline: Instant,
    jobs: usize,
    best: Failure<P::Case>,
    has_gained: bool,
    remarks: Vec<String>,
}

impl<'a, P: Problem> Shrinker<'a, P> {
    /// The simplest failure yet.
    pub fn best(&self) -> &Failure<P::Case> {
        &self.best
    }

    /// Those of the failure's match, with a stop at the end of the budget.
    pub fn terms(&self) -> Terms<'a> {
        self.terms
    }

    /// What is left of the budget.
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Tells the user what keeps it from getting further.
    pub fn remark(&mut self, remark: &str) {
        self.remarks.push(remark.to_owned());
    }

    /// Puts `candidates` to the `trial`, several at a time, and takes the first that fails alike as
    /// the new best. Which that is does not depend on how many run at a time.
    pub fn first<C, T: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        trial: impl Fn(C) -> Option<(T, Failure<P::Case>)> + Sync,
    ) -> Result<Option<T>, Halt> {
        let (stop, rule) = (self.terms.stop, self.best.ruling.rule());
        let shared = Mutex::new((candidates.enumerate(), Vec::new()));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || {
            let (candidates, found) = &mut *lock();
            (found.is_empty() && stop.check().is_ok()).then(|| candidates.next())?
        };
        let work = || {
            while let Some((place, candidate)) = next() {
                let alike = trial(candidate).filter(|(_, failure)| failure.ruling.rule() == rule);
                lock().1.extend(alike.map(|alike| (place, alike)));
            }
        };
        thread::scope(|scope| {
            // A thread that cannot be had only slows it.
            (1..self.jobs).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let Some((_, (tag, failure))) = lock().1.drain(..).min_by_key(|found| found.0) else {
            return stop.check().map(|()| None);
        };
        (self.best, self.has_gained) = (failure, true);
        Ok(Some(tag))
    }

    /// Takes the first of the last case's `simpler` ones that fails alike, until none does. They
    /// are played one at a time, so that a bot on a short clock meets no load.
    pub fn descend(
        &mut self,
        simpler: impl Fn(&P::Case, &Ruling) -> Vec<P::Case>,
    ) -> Result<(), Halt> {
        let largest = self.problem.largest_match();
        'simpler: loop {
            let mut earlier = self.best.cases.clone();
            let Some(last) = earlier.pop() else { return Ok(()) };
            let candidates = simpler(&last, &self.best.ruling);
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

    /// Notes each of the last case's `suspects` without which the bot is seen to pass. Each is some
    /// words that follow "the failure needs", with the case that lacks only that.
    pub fn note_needs(
        &mut self,
        suspects: impl Fn(&P::Case) -> Vec<(String, P::Case)>,
    ) -> Result<(), Halt> {
        let Some((last, earlier)) = self.best.cases.split_last().filter(|_| self.has_gained) else {
            return Ok(());
        };
        for (suspect, without) in suspects(last) {
            if self.count_passed(&[earlier, &[without]].concat())? > earlier.len() {
                let note = format!("the failure needs {suspect}: without that, the bot passes");
                self.best.ruling.notes.push(note);
            }
        }
        Ok(())
    }
}
