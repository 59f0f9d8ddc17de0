//! What every kind of referee is given for one game, and what it gives back.

use crate::build::Tool;
use crate::model::{Ruling, Setup, Utterance};
use crate::package::Settings;
use crate::process::Scratch;

pub(super) const TOO_MANY_SEATS: &str =
    "has more than two seats, and Stickler plays only two-player games";

/// The settings of a run that bear on how its games are played.
#[derive(Debug, Clone, Default)]
pub struct GameOptions {
    /// The time for a bot's first reply and for its later ones, where we time them.
    pub reply_ms: [Option<u64>; 2],
    /// The seed of every game, to repeat one.
    pub only_seed: Option<i64>,
    /// Whether dialogues and the referee's own log are kept.
    pub keeps_logs: bool,
}

/// One game, ready to be played.
#[derive(Clone, Copy)]
pub(super) struct Game<'a> {
    pub referee: &'a Tool,
    pub settings: &'a Settings,
    pub options: &'a GameOptions,
    pub seed: i64,
    pub setup: Setup<'a>,
    pub scratch: &'a Scratch,
}

/// A ruling, with the dialogues that led to it: one for each seat, or one for the whole game.
pub(super) type Outcome = (Ruling, Vec<(String, Vec<Utterance>)>);

impl Game<'_> {
    pub fn seats(&self) -> std::ops::Range<usize> {
        0..self.setup.seats.len()
    }

    /// What reports call the bot in `seat`.
    pub fn bot_name(&self, seat: usize) -> String {
        format!("bot {}", self.setup.seats[seat] + 1)
    }
}
