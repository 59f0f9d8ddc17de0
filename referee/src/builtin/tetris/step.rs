//! One piece of a game, and the game that both sides play perfectly.

use std::fmt;

use stickler_games::tetris::{Cells, Drop, Piece, SIDE, Well};

use super::SOLUTION;
use crate::io::text::counted;

/// The well's rows, and those that a piece can reach above it.
pub(super) const ROWS: u8 = SIDE + 3;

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

    /// The piece's cells and the rows to raise them by: one that fits nowhere stays above the well.
    pub(super) fn resting(self) -> (Cells, u8) {
        self.drop.map_or((self.piece.cells(), SIDE), |drop| (self.well.landing(drop), 0))
    }

    pub(super) fn cleared_rows(self) -> impl Iterator<Item = u8> {
        let cleared = self.drop.map(|drop| self.well.cleared(drop));
        (0..ROWS).filter(move |&row| cleared.is_some_and(|cells| cells.contains(0, row)))
    }

    /// What each side says in it, where it is step `number` of a solution.
    pub(super) fn captions(self, number: usize) -> [String; 2] {
        let reply = self.drop.map_or("-1 -1".to_owned(), |drop| drop.to_string());
        [format!("{number}. piece {}", self.piece), format!("reply {reply}")]
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let piece = self.piece;
        let Some(drop) = self.drop else {
            return write!(f, "piece {piece} fits nowhere: the judge loses");
        };
        let (column, rotations) = (drop.column(), drop.rotations());
        write!(f, "piece {piece} drops in column {column} at rotation {rotations}")?;
        match self.cleared_rows().count() {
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
