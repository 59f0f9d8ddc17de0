//! Places on the board, and steps between them.

use std::fmt;
use std::ops::Add;

/// A cell, or the place of a block's anchor, which may be off the board.
///
/// Positions are ordered as the tie-break wants them: by column, then by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 1 at the left.
    pub column: i32,
    /// From 1 at the bottom.
    pub row: i32,
}

/// Where a dot lies, seen from its block's anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    /// Columns to the right; negative to the left.
    pub right: i32,
    /// Rows up; negative down.
    pub up: i32,
}

impl Position {
    /// The position (`column`, `row`).
    pub const fn new(column: i32, row: i32) -> Position {
        Position { column, row }
    }
}

impl Add<Offset> for Position {
    type Output = Position;

    /// Saturates, so a far position stays far instead of wrapping round onto the board.
    fn add(self, offset: Offset) -> Position {
        Position::new(self.column.saturating_add(offset.right), self.row.saturating_add(offset.up))
    }
}

impl From<(i32, i32)> for Position {
    fn from((column, row): (i32, i32)) -> Position {
        Position { column, row }
    }
}

impl From<(i32, i32)> for Offset {
    fn from((right, up): (i32, i32)) -> Offset {
        Offset { right, up }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.column, self.row)
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.right, self.up)
    }
}
