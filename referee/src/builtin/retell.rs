//! A game's replay, judged again: its rulings and drawings come from the recorded turns.

use std::time::Duration;

use super::channel::{Channel, Turn};
use super::game::Game;
use super::play::play;
use crate::engine::bot::Bot;
use crate::engine::problem::{Ruling, Terms};
use crate::engine::shrink::Failure;
use crate::engine::stop::{Halt, Stop};
use crate::io::source::{InputError, Source};
use crate::io::text::quoted;
use crate::record::replay::Replay;

impl Replay {
    /// The earlier cases, then the case itself.
    pub(crate) fn cases<G: Game>(&self) -> Result<Vec<G::Case>, InputError> {
        self.earlier.iter().chain([&self.case]).map(|text| self.read_case::<G>(text)).collect()
    }

    fn read_case<G: Game>(&self, text: &str) -> Result<G::Case, InputError> {
        if self.game != G::NAME {
            return Err(self.error(format!(
                "is a replay of {}, not of {}",
                quoted(&self.game),
                G::NAME
            )));
        }
        let cases =
            G::read(&Source::from_text("case", text)).map_err(|e| self.error(e.to_string()))?;
        let [(_, case)] = cases.try_into().map_err(|_| self.error("has several cases in one"))?;
        Ok(case)
    }

    /// Judges the recorded turns. `watch` sees the round before the first turn and after each.
    pub fn retell<G: Game>(&self, watch: impl FnMut(&G::Round)) -> Result<Ruling, InputError> {
        let mut recording = Recording { turns: &self.turns, told: 0 };
        let played = play::<G>(&self.read_case::<G>(&self.case)?, self.seed, &mut recording, watch);
        match played {
            Ok(played) if recording.told == self.turns.len() => Ok(played),
            _ if recording.told == self.turns.len() => {
                Err(self.error("ends before its match does"))
            }
            _ => {
                let turn = recording.told + 1;
                Err(self.error(format!(
                    "turn {turn} does not follow from the case and the turns before"
                )))
            }
        }
    }
}

/// The simplest failure like that of a game's `replay` which `budget` finds, if any is simpler.
pub fn shrink<G: Game>(
    replay: &Replay,
    bot: &Bot,
    budget: Duration,
) -> Result<Option<Replay>, InputError> {
    let failure = Failure::new(&replay.cases::<G>()?, replay.retell::<G>(|_| {})?);
    let terms = Terms { bot, limits: replay.limits, seed: replay.seed, stop: &Stop::default() };
    let game = G::default();
    Ok(failure
        .shrink(&game, terms, budget, 1)
        .smaller
        .map(|smaller| replay.shrunk_to(&game, &smaller)))
}

/// Stops the judge as soon as it asks anything but what was recorded.
struct Recording<'a> {
    turns: &'a [Turn],
    told: usize,
}

impl Channel for Recording<'_> {
    fn ask(&mut self, input: String) -> Result<Turn, Halt> {
        let turn =
            self.turns.get(self.told).filter(|turn| turn.input == input).ok_or(Halt::Stopped)?;
        self.told += 1;
        Ok(turn.clone())
    }
}
