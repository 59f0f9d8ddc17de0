//! A game's replay, judged again: its rulings and drawings come from the recorded turns.

use super::channel::Channel;
use super::game::Game;
use super::play::play;
use crate::io::{InputError, Source, quoted};
use crate::model::{Halt, Ruling, Turn};
use crate::store::Replay;

impl Replay {
    /// The earlier cases, then the case itself.
    pub(crate) fn cases<G: Game>(&self) -> Result<Vec<G::Case>, InputError> {
        self.earlier.iter().chain([&self.case]).map(|text| self.read_case::<G>(text)).collect()
    }

    /// The game, under the rules that the match was played by.
    fn game<G: Game>(&self) -> Result<G, InputError> {
        let Some(rules) = &self.rules else { return Ok(G::default()) };
        G::under_rules(rules).ok_or_else(|| {
            self.error(format!("follows the rules {}, which this version lacks", quoted(rules)))
        })
    }

    fn read_case<G: Game>(&self, text: &str) -> Result<G::Case, InputError> {
        if self.game != G::NAME {
            let cause = format!("is a replay of {}, not of {}", quoted(&self.game), G::NAME);
            return Err(self.error(cause));
        }
        let cases =
            G::read(&Source::from_text("case", text)).map_err(|e| self.error(e.to_string()))?;
        let [(_, case)] = cases.try_into().map_err(|_| self.error("has several cases in one"))?;
        let case = self.game::<G>()?.adapt(case).map_err(|cause| self.error(cause))?;
        Ok(case.expect("rules leave no case out"))
    }

    /// Judges the recorded turns. `watch` sees the round before the first turn and after each.
    pub fn retell<G: Game>(&self, watch: impl FnMut(&G::Round)) -> Result<Ruling, InputError> {
        let mut recording = Recording { turns: &self.turns, told: 0 };
        let case = self.read_case::<G>(&self.case)?;
        let told = match play::<G>(&case, self.seed, true, &mut recording, watch) {
            Ok(ruling) if ruling.turns.len() == self.turns.len() => return Ok(ruling),
            Ok(ruling) => ruling.turns.len(),
            Err(_) if recording.told < self.turns.len() => recording.told,
            Err(_) => return Err(self.error("ends before its match does")),
        };
        let cause = format!("turn {} does not follow from the case and the turns before", told + 1);
        Err(self.error(cause))
    }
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

    /// A line is recorded as its judge read it, and blanks that were kept then counted.
    fn ask_token(&mut self, input: String) -> Result<Turn, Halt> {
        self.ask(input)
    }

    /// Only an ending that was at fault is recorded.
    fn close(&mut self, goodbye: &str) -> Result<Option<Turn>, Halt> {
        let is_recorded = self.turns.get(self.told).is_some_and(|turn| turn.closing);
        is_recorded.then(|| self.ask(goodbye.to_owned())).transpose()
    }
}
