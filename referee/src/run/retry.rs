//! A batch as matches: each is one process of a bot against a list of cases.
//!
//! A failed case ends its match, and the rest of the batch gets a new process. Before a failure
//! counts, two things are settled. A late reply is tried again while no other match runs, in
//! case the machine was to blame. And a case that was not its match's first is tried by itself,
//! to learn whether the fault needs what the earlier cases left behind in the bot.

use parking_lot::RwLock;

use crate::model::{Fault, Halt, Judge, Report, Ruling, Seat, Setup};

pub(super) struct Matches<'a, Case> {
    judge: &'a dyn Judge<Case = Case>,
    retries: bool,
    /// Matches share it; a retry holds it alone.
    machine: RwLock<()>,
}

impl<'a, Case: Clone + Send + Sync> Matches<'a, Case> {
    pub fn new(judge: &'a dyn Judge<Case = Case>, retries: bool) -> Self {
        Matches { judge, retries, machine: RwLock::new(()) }
    }

    /// Judges every case, and reports the rulings in order.
    pub fn play_batch(&self, mut cases: &[Case], setup: Setup, report: Report) -> Result<(), Halt> {
        while !cases.is_empty() {
            let (mut count, mut failure, shared) = (0, None, self.machine.read());
            self.judge.play(cases, setup, &mut |ruling| {
                count += 1;
                if ruling.fault().is_some() { failure = Some(ruling) } else { report(ruling) }
            })?;
            drop(shared);
            let (history, rest) = cases.split_at(count);
            if let Some(failure) = failure {
                report(self.confirm(history, setup, failure)?);
            }
            cases = rest;
        }
        Ok(())
    }

    /// The ruling that counts for the last case of `history`, which ended in `failure`.
    fn confirm(&self, history: &[Case], setup: Setup, mut failure: Ruling) -> Result<Ruling, Halt> {
        let is_late = |seat: &Seat| {
            seat.fault.iter().any(|it| [Fault::LATE, Fault::NO_EXIT].contains(&it.rule))
        };
        if self.retries && failure.seats.iter().any(is_late) {
            let _alone = self.machine.write();
            let again = self.judge.rule_on_last(history, Setup { is_retry: true, ..setup })?;
            failure = again.unwrap_or(failure);
            failure.retried = true;
        }
        let (earlier, last) = history.split_at(history.len() - 1);
        if failure.fault().is_some() && !earlier.is_empty() {
            let _shared = self.machine.read();
            // Even if this is stopped, the failure stands, and all its cases repeat it.
            let by_itself = self.judge.rule_on_last(last, setup).ok().flatten();
            if by_itself.is_none_or(|ruling| ruling.rule() != failure.rule()) {
                failure.earlier = earlier.len();
            }
        }
        Ok(failure)
    }
}
