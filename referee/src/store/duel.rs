//! What results hold of a duel and of its games. Bots are numbered from 0.

use serde::{Deserialize, Serialize};

use crate::model::Ruling;

/// What results say of a duel before its first game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelTerms {
    /// The test that may end it early.
    pub sprt: Option<Sprt>,
}

impl DuelTerms {
    /// The most bots in a duel: 2,016 pairings.
    pub const MOST_BOTS: usize = 64;
}

/// A sequential test of whether the later bot leads by `elo0` (H0) or by `elo1` (H1).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

/// Both are finite.
impl Eq for Sprt {}

/// One game between bots.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bout {
    /// The referee's seed.
    pub seed: i64,
    /// The bot in each seat.
    pub seats: Vec<usize>,
    /// `None` in a draw.
    pub winner: Option<usize>,
    /// The bots that crashed, overran or broke a rule.
    pub faulted: Vec<usize>,
    /// A digest of what was said and of the result, which the very same game has too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<String>,
}

impl Bout {
    /// `None` unless the ruling is on a game between bots. A bot at fault loses, whatever its rank.
    pub fn new(ruling: &Ruling, seats: &[usize]) -> Option<Bout> {
        let (seed, course) = ruling.game.clone()?;
        let places = || {
            ruling.seats.iter().map(|seat| (seat.fault.is_some(), seat.rank)).zip(seats.to_vec())
        };
        let (best, winner) = places().min()?;
        let is_tie = places().filter(|&(place, _)| place == best).count() > 1;
        let faulted =
            places().filter(|((is_at_fault, _), _)| *is_at_fault).map(|(_, bot)| bot).collect();
        Some(Bout {
            seed,
            seats: seats.to_vec(),
            winner: (!is_tie).then_some(winner),
            faulted,
            course: Some(course),
        })
    }

    /// The latest of its bots, from whose side a pairing's figures are given.
    pub fn challenger(&self) -> usize {
        self.seats.iter().copied().max().unwrap_or(0)
    }

    /// The result in words.
    pub fn result(&self) -> String {
        match self.seats.iter().position(|&bot| Some(bot) == self.winner) {
            Some(seat) => format!("bot {} won from seat {}", self.seats[seat] + 1, seat + 1),
            None => "a draw".to_owned(),
        }
    }
}
