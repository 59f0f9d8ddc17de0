//! Makes a failure small: drops earlier cases, then lets the problem offer simpler ones, for as long
//! as the bot breaks the same rule.

use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::{Cases, Halt, Judge, Ruling, Setup, Stop};

/// A judge whose failed cases can be made simpler.
pub trait Shrinkable: Cases {
    /// Offers `shrinker` simpler cases in place of the last case of its best failure.
    fn simplify(&self, shrinker: &mut Shrinker<Self::Case>) -> Result<(), Halt>;
}

/// A match that a bot fails in its last case.
#[derive(Debug, Clone)]
pub struct Failure<Case> {
    /// At least one.
    pub cases: Vec<Case>,
    pub ruling: Ruling,
}

impl<Case: Clone + Send + Sync> Failure<Case> {
    /// Spends at most `budget` on the failure, with up to `jobs` matches at a time. Gives the simplest
    /// failure like it, if any is simpler, and a line for each thing that kept it from getting further.
    pub fn shrink(
        &self,
        judge: &dyn Shrinkable<Case = Case>,
        setup: Setup,
        budget: Duration,
        jobs: usize,
    ) -> (Option<Failure<Case>>, Vec<String>) {
        let deadline = Instant::now() + budget;
        let setup = Setup { stop: &Stop::at(deadline), ..setup };
        let (best, remarks) = (self.clone(), Vec::new());
        let mut shrinker =
            Shrinker { judge, setup, deadline, jobs, best, has_gained: false, remarks };
        // Whatever halts the search, the best so far is a real failure.
        let end = shrinker.drop_earlier_cases().and_then(|()| judge.simplify(&mut shrinker));
        shrinker.remarks.extend(end.err().map(|halt| match halt {
            Halt::Stopped => {
                "shrinking was cut short; a longer --shrink-time may get further".into()
            }
            halt => format!("shrinking had to stop: {halt}"),
        }));
        (shrinker.has_gained.then_some(shrinker.best), shrinker.remarks)
    }
}

/// The simplest failure so far, and the means to try others in its place.
pub struct Shrinker<'a, Case> {
    judge: &'a dyn Judge<Case = Case>,
    /// That of the failure's match, with a stop at the deadline.
    pub setup: Setup<'a>,
    pub deadline: Instant,
    jobs: usize,
    pub best: Failure<Case>,
    has_gained: bool,
    /// What keeps it from getting further, for the user.
    pub remarks: Vec<String>,
}

impl<Case: Clone + Send + Sync> Shrinker<'_, Case> {
    /// Runs `trial` on the `candidates`, several at a time, and takes the first that fails alike as
    /// the new best. The result does not depend on how many run at a time.
    pub fn first<C, T: Send>(
        &mut self,
        candidates: impl Iterator<Item = C> + Send,
        trial: impl Fn(C) -> Option<(T, Failure<Case>)> + Sync,
    ) -> Result<Option<T>, Halt> {
        let (stop, rule) = (self.setup.stop, self.best.ruling.rule());
        let shared = Mutex::new((candidates.enumerate(), Vec::new()));
        let next = || {
            let (candidates, found) = &mut *shared.lock();
            (found.is_empty() && stop.check().is_ok()).then(|| candidates.next())?
        };
        let work = || {
            while let Some((place, candidate)) = next() {
                let alike = trial(candidate).filter(|(_, failure)| failure.ruling.rule() == rule);
                shared.lock().1.extend(alike.map(|alike| (place, alike)));
            }
        };
        thread::scope(|scope| {
            // If a thread cannot be started, the search is only slower.
            (1..self.jobs).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let Some((_, (tag, failure))) = shared.lock().1.drain(..).min_by_key(|found| found.0)
        else {
            return stop.check().map(|()| None);
        };
        (self.best, self.has_gained) = (failure, true);
        Ok(Some(tag))
    }

    /// Replaces a best that was found by a shortcut with the same case as judged `again`, if that
    /// fails alike. If not, goes back to the `original`. Tells whether the best has stood.
    pub fn confirm(&mut self, again: Option<Failure<Case>>, original: Failure<Case>) -> bool {
        let alike = again.filter(|it| it.ruling.rule() == original.ruling.rule());
        self.has_gained = alike.is_some();
        self.best = alike.unwrap_or(original);
        self.has_gained
    }

    /// Takes the first of the last case's `simpler` ones that fails alike, until none does. They
    /// are played one at a time, so that a bot on a short clock meets no load.
    pub fn descend(&mut self, simpler: impl Fn(&Case, &Ruling) -> Vec<Case>) -> Result<(), Halt> {
        let largest = self.judge.problem().largest_match;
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
    fn attempt(&mut self, cases: Vec<Case>) -> Result<bool, Halt> {
        match self.judge.rule_on_last(&cases, self.setup)? {
            Some(ruling) if ruling.rule() == self.best.ruling.rule() => {
                (self.best, self.has_gained) = (Failure { cases, ruling }, true);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// How many of `cases` a fresh match passes before its first failure.
    fn count_passed(&self, cases: &[Case]) -> Result<usize, Halt> {
        let mut passed = 0;
        self.judge.play(cases, self.setup, &mut |ruling| {
            passed += usize::from(ruling.fault().is_none())
        })?;
        Ok(passed)
    }

    /// Tries to do without halves of the earlier cases, then quarters, and so on down to single cases.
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

    /// Notes each feature of the last case without which the bot passes. `suspects` gives, for each
    /// feature, words that follow "the failure needs", and the case with only that feature removed.
    pub fn note_needs(
        &mut self,
        suspects: impl Fn(&Case) -> Vec<(String, Case)>,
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
