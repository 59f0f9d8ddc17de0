//! The end of a run: its first failures are made small, saved and shown.

use std::time::{Duration, Instant};

use stickler_referee::evidence::evidence;
use stickler_referee::problem::Problem;
use stickler_referee::replay::Replay;
use stickler_referee::results::Shrunk;
use stickler_referee::shrink::Failure;
use stickler_referee::stop::Stop;

use super::{Judging, case_text};
use crate::progress;

impl<P: Problem> Judging<'_, P> {
    pub(super) fn shrink(&mut self) -> anyhow::Result<Vec<Shrunk>> {
        let (failures, started) = (std::mem::take(&mut self.to_shrink), Instant::now());
        let (mut all, mut remarks) = (Vec::new(), Vec::new());
        for (done, (original, failure)) in failures.iter().enumerate() {
            // One failure that is truly small helps more than three that are half done.
            let left = self.shrink_budget.saturating_sub(started.elapsed());
            let budget: Duration = if done + 1 == failures.len() { left } else { left * 2 / 3 };
            let bar = progress::bar(failures.len() as u64).with_message("shrinking");
            bar.set_position(done as u64);
            let stop = Stop::default();
            let terms = self.run.terms(0, original.seed, &stop);
            let shrinking = failure.shrink(self.plan.problem(), terms, budget, self.run.jobs);
            bar.finish_and_clear();
            remarks.extend(shrinking.remarks);
            if let Some(smaller) = shrinking.smaller {
                all.extend(self.keep_smaller(original, failure, smaller, &all)?);
            }
        }
        let is_least = |bytes| all.iter().all(|shrunk: &Shrunk| shrunk.bytes_after > Some(bytes));
        if let Some(mut least) =
            self.smallest.take().filter(|it| !it.is_shown && is_least(it.bytes))
        {
            let (Failure { cases, ruling, .. }, stop) = (&mut least.failure, Stop::default());
            let (problem, earlier) = (self.plan.problem(), cases.len() - 1);
            problem.explain(self.run.terms(0, least.seed, &stop), &cases[earlier], ruling);
            least.record.notes.clone_from(&ruling.notes);
            self.report.smallest(
                &least.name,
                least.bytes,
                &least.record,
                &evidence(ruling, earlier),
            )?;
        }
        remarks.sort();
        remarks.dedup();
        remarks.iter().try_for_each(|remark| self.report.remark(remark))?;
        Ok(all)
    }

    /// Saves and shows it, unless one of the `others` is the same.
    fn keep_smaller(
        &mut self,
        original: &Replay,
        failure: &Failure<P::Case>,
        mut smaller: Failure<P::Case>,
        others: &[Shrunk],
    ) -> anyhow::Result<Option<Shrunk>> {
        let (problem, earlier, stop) =
            (self.plan.problem(), smaller.cases.len() - 1, Stop::default());
        let text = original.shrunk_to(problem, &smaller).case_file();
        if others.iter().any(|other| other.case == text) {
            return Ok(None);
        }
        problem.explain(
            self.run.terms(0, original.seed, &stop),
            &smaller.cases[earlier],
            &mut smaller.ruling,
        );
        let replay = original.shrunk_to(problem, &smaller);
        let kept = self.keep(&smaller.cases, &replay, None)?;
        let mut shrunk = Shrunk::new(original, &replay);
        let bytes = |failure: &Failure<P::Case>| {
            Some(failure.cases.iter().map(|case| problem.bytes(case)).sum())
        };
        (shrunk.bytes_before, shrunk.bytes_after) = (bytes(failure), bytes(&smaller));
        shrunk.notes.clone_from(&smaller.ruling.notes);
        (shrunk.case_file, shrunk.repeat, shrunk.replay) =
            (kept.case_file, kept.repeat, kept.replay);
        self.report.shrunk(&shrunk, &(evidence(&smaller.ruling, earlier) + &case_text(&replay)))?;
        Ok(Some(shrunk))
    }
}
