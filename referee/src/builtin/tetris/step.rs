//! One piece of a game, and the game that both sides play perfectly.

use std::fmt;

use stickler_games::tetris::{Drop, Piece, Well};

use super::SOLUTION;
use crate::io::text::counted;

/// A piece, and what the judge did with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The board when the piece was given.
    pub well: Well,
    /// The piece.
    pub piece: Piece,
    /// `None` if every drop overflows.
    pub drop: Option<Drop>,
}

impl Step {
    /// The board afterwards, unless the judge has lost.
    pub fn after(self) -> Option<Well> {
        self.well.after(self.drop?)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Step { well, piece, drop } = *self;
        let Some(drop) = drop else {
            return write!(f, "piece {piece} fits nowhere: the judge loses");
        };
        write!(
            f,
            "piece {piece} drops in column {} at rotation {}",
            drop.column(),
            drop.rotations()
        )?;
        match (0..8).filter(|&row| well.cleared(drop).contains(0, row)).count() {
            0 => Ok(()),
            rows => write!(f, " and clears {}", counted(rows, "row")),
        }
    }
}

/// The fewest pieces that force the loss, against the longest defence. Empty on a safe board.
pub fn best_line(well: Well) -> Vec<Step> {
    let step = |well| {
        let piece = SOLUTION.best_piece(well)?;
        Some(Step { well, piece, drop: SOLUTION.best_drops(well, piece).first().copied() })
    };
    std::iter::successors(step(well), |last| step(last.after()?)).collect()
}
