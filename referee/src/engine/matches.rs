//! Matches: one process of a bot against a list of cases.
//!
//! A failed case ends its match, and the rest of the batch gets a new process. Before a failure
//! counts, two things are settled. A late reply is tried again while no other match runs, in
//! case the machine was to blame. And a case that was not its match's first is tried by itself,
//! to learn whether the fault needs what the earlier cases left behind in the bot.

use std::marker::PhantomData;
use std::sync::{PoisonError, RwLock};

use crate::builtin::channel::LiveBot;
use crate::builtin::game::Game;
use crate::builtin::play::{Played, play};
use crate::engine::bot::Bot;
use crate::engine::limits::Limits;
use crate::engine::stop::{Halt, Stop};
use crate::engine::verdict::Fault;

/// How one bot did on one case.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// The turns and the ruling.
    pub played: Played,
    /// Whether this is the second try, after a timeout.
    pub retried: bool,
    /// The most memory that the process had used by then, in KiB.
    pub peak_kb: Option<u64>,
    /// The cases that the same process must play first to fail this way, as case-file text.
    pub earlier: Vec<String>,
}

/// Where the matches of one run are played.
pub(crate) struct Arena<G> {
    limits: Limits,
    retry: bool,
    pub stop: Stop,
    /// Matches share it; a retry holds it alone.
    machine: RwLock<()>,
    game: PhantomData<G>,
}

impl<G: Game> Arena<G> {
    pub fn new(limits: Limits, retry: bool, stop: Stop) -> Self {
        Arena { limits, retry, stop, machine: RwLock::new(()), game: PhantomData }
    }

    /// Judges every case, and hands over the outcomes in order.
    pub fn play_batch(
        &self,
        bot: &Bot,
        seed: u64,
        mut cases: &[G::Case],
        mut report: impl FnMut(Outcome),
    ) -> Result<(), Halt> {
        while !cases.is_empty() {
            let (mut count, mut failure) = (0, None);
            self.shared(|| {
                self.play_match(bot, seed, cases, |outcome| {
                    count += 1;
                    match outcome.played.fault {
                        None => report(outcome),
                        Some(_) => failure = Some(outcome),
                    }
                })
            })?;
            let (history, rest) = cases.split_at(count);
            if let Some(failure) = failure {
                report(self.confirm(bot, seed, history, failure)?);
            }
            cases = rest;
        }
        Ok(())
    }

    /// The outcome of the last of `cases` in a fresh match, unless an earlier one fails.
    pub fn play_up_to_last(
        &self,
        bot: &Bot,
        seed: u64,
        cases: &[G::Case],
    ) -> Result<Option<Outcome>, Halt> {
        let (mut count, mut last) = (0, None);
        self.play_match(bot, seed, cases, |outcome| (count, last) = (count + 1, Some(outcome)))?;
        Ok(last.filter(|_| count == cases.len()))
    }

    /// How many of `cases` a fresh match wins before its first failure.
    pub fn count_won(&self, bot: &Bot, seed: u64, cases: &[G::Case]) -> Result<usize, Halt> {
        let mut won = 0;
        self.play_match(bot, seed, cases, |outcome| {
            won += usize::from(outcome.played.fault.is_none())
        })?;
        Ok(won)
    }

    fn play_match(
        &self,
        bot: &Bot,
        seed: u64,
        cases: &[G::Case],
        mut report: impl FnMut(Outcome),
    ) -> Result<(), Halt> {
        let reply_bytes = cases.iter().map(G::reply_bytes).max().unwrap_or(0);
        let mut live = LiveBot::start(bot, self.limits, reply_bytes, &self.stop)?;
        for case in cases {
            let played = play::<G>(case, seed, &mut live, |_| {})?;
            let failed = played.fault.is_some();
            report(Outcome {
                played,
                retried: false,
                peak_kb: live.peak_kb(),
                earlier: Vec::new(),
            });
            if failed {
                return Ok(());
            }
        }
        live.dismiss(G::GOODBYE)
    }

    /// The outcome that counts for the last case of `history`, which ended in `failure`.
    fn confirm(
        &self,
        bot: &Bot,
        seed: u64,
        history: &[G::Case],
        mut failure: Outcome,
    ) -> Result<Outcome, Halt> {
        if self.retry && failure.played.rule() == Some(Fault::LATE) {
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            failure = self.play_up_to_last(bot, seed, history)?.unwrap_or(failure);
            failure.retried = true;
        }
        let (earlier, last) = history.split_at(history.len() - 1);
        if failure.played.fault.is_some() && !earlier.is_empty() {
            // Even if this is stopped, the failure stands, and all its cases repeat it.
            let by_itself = self.shared(|| self.play_up_to_last(bot, seed, last)).ok().flatten();
            if by_itself.is_none_or(|outcome| outcome.played.rule() != failure.played.rule()) {
                failure.earlier = earlier.iter().map(G::write).collect();
            }
        }
        Ok(failure)
    }

    fn shared<T>(&self, play: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        play()
    }
}
