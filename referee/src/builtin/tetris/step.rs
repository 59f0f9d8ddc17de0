//! The solved game, one step of play, and the line of play in which both sides are perfect.

use std::fmt;
use std::sync::LazyLock;

use itertools::iproduct;
use stickler_games::tetris::{Cells, Drop, Piece, SIDE, Solution, Well};

use crate::io::text::counted;

pub(super) static SOLUTION: LazyLock<Solution> = LazyLock::new(Solution::compute);

/// The well's rows, and those that a piece can reach above it.
pub(super) const ROWS: u8 = SIDE + 3;

/// A piece, and what the judge did with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// The board when the piece was given.
    pub well: Well,
    pub piece: Piece,
    /// `None` if every drop overflows.
    pub drop: Option<Drop>,
}

impl Step {
    /// The board afterwards, unless the judge has lost.
    pub fn after(self) -> Option<Well> {
        self.well.after(self.drop?)
    }

    /// The piece's cells, and how many rows to raise them. A piece that fits nowhere is raised
    /// above the well.
    pub(super) fn resting(self) -> (Cells, u8) {
        self.drop.map_or((self.piece.cells(), SIDE), |drop| (self.well.landing(drop), 0))
    }

    pub(super) fn cleared_rows(self) -> impl Iterator<Item = u8> {
        let cleared = self.drop.map(|drop| self.well.cleared(drop));
        (0..ROWS).filter(move |&row| cleared.is_some_and(|cells| cells.contains(0, row)))
    }

    /// What the bot and the judge say in this step, which is step `number` of a solution.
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

/// The shortest forced loss against the best defence. It is empty if the board is safe.
pub fn best_line(well: Well) -> Vec<Step> {
    let step = |well| {
        let piece = SOLUTION.best_piece(well)?;
        Some(Step { well, piece, drop: SOLUTION.best_drops(well, piece).first().copied() })
    };
    std::iter::successors(step(well), |last| step(last.after()?)).collect()
}

/// A board as reports write it: `----/*--*/----/-**-`.
pub(super) fn one_line(well: Well) -> String {
    well.to_string().trim_end().replace('\n', "/")
}

/// The column and row of each filled cell, starting at the bottom left.
pub(super) fn filled_cells(cells: Cells) -> impl Iterator<Item = (u8, u8)> {
    iproduct!(0..ROWS, 0..SIDE).map(|(y, x)| (x, y)).filter(move |&(x, y)| cells.contains(x, y))
}
