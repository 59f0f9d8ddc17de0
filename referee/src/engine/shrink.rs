//! Makes a failure small: drops earlier cases, then takes simpler cases, for as long as the bot
//! breaks the same rule.

use std::time::{Duration, Instant};

use crate::builtin::channel::Turn;
use crate::builtin::game::Game;
use crate::builtin::play::Played;
use crate::engine::bot::Bot;
use crate::engine::matches::Arena;
use crate::engine::stop::{Halt, Stop};
use crate::io::source::InputError;
use crate::record::replay::Replay;

/// The simplest failure like that of `replay` which `budget` finds, if any is simpler.
pub fn shrink<G: Game>(
    replay: &Replay,
    bot: &Bot,
    budget: Duration,
) -> Result<Option<Replay>, InputError> {
    let mut shrinker = Shrinker::<G> {
        arena: Arena::new(replay.limits, false, Stop::at(Instant::now() + budget)),
        bot,
        seed: replay.seed,
        cases: replay.cases::<G>()?,
        played: replay.retell::<G>(|_| {})?,
    };
    // Whatever halts it, the best so far is a real failure.
    let _ = shrinker.drop_earlier_cases().and_then(|()| shrinker.simplify_last_case());

    let mut smaller = replay.clone();
    smaller.name += "-shrunk";
    smaller.retried = false;
    smaller.earlier = shrinker.cases.iter().map(G::write).collect();
    smaller.case = smaller.earlier.pop().unwrap_or_default();
    smaller.detail = shrinker.played.fault.map(|fault| fault.detail);
    smaller.turns = shrinker.played.turns;
    Ok((smaller.case_file() != replay.case_file()).then_some(smaller))
}

struct Shrinker<'a, G: Game> {
    arena: Arena<G>,
    bot: &'a Bot,
    seed: u64,
    /// A match whose last case fails.
    cases: Vec<G::Case>,
    played: Played,
}

impl<G: Game> Shrinker<'_, G> {
    /// Takes `cases` as the new best if they fail the same way.
    fn attempt(&mut self, cases: Vec<G::Case>) -> Result<bool, Halt> {
        match self.arena.play_up_to_last(self.bot, self.seed, &cases)? {
            Some(outcome) if outcome.played.rule() == self.played.rule() => {
                (self.cases, self.played) = (cases, outcome.played);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Tries to do without halves of them, then quarters, and so on down to single cases.
    fn drop_earlier_cases(&mut self) -> Result<(), Halt> {
        let mut stride = self.cases.len() / 2;
        while stride > 0 {
            let mut start = 0;
            while start + stride < self.cases.len() {
                let fewer = [&self.cases[..start], &self.cases[start + stride..]].concat();
                if !self.attempt(fewer)? {
                    start += stride;
                }
            }
            stride /= 2;
        }
        Ok(())
    }

    fn simplify_last_case(&mut self) -> Result<(), Halt> {
        'simpler: loop {
            let mut earlier = self.cases.clone();
            let Some(last) = earlier.pop() else { return Ok(()) };
            let replies: Vec<&str> = self.played.turns.iter().filter_map(Turn::reply).collect();
            let candidates = G::simpler(&last, &replies);
            let mut untried = &candidates[..];
            while let Some(candidate) = untried.split_off_first() {
                if self.attempt(earlier.iter().chain([candidate]).cloned().collect())? {
                    continue 'simpler;
                }
                // Starting a bot can cost far more than a case, so one process rules many out.
                if earlier.is_empty() && G::LARGEST_MATCH > 1 && !untried.is_empty() {
                    let batch = &untried[..untried.len().min(G::LARGEST_MATCH)];
                    untried = &untried[self.arena.count_won(self.bot, self.seed, batch)?..];
                }
            }
            return Ok(());
        }
    }
}
