//! The four pieces, and the ways to drop them. At rotation 0:
//!
//! ```text
//!  0     1     2     3
//!        *
//! *      *     *
//! **     *     *     *
//! ```

use std::fmt;

use super::SIDE;

/// Cells of the well and of the rows above it, a nibble to a row:
///
/// ```text
/// 4  5  6  7
/// 0  1  2  3
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells(pub(super) u32);

impl Cells {
    /// Whether the set holds a cell. Rows count upwards from 0 at the bottom.
    pub fn contains(self, column: u8, row: u8) -> bool {
        column < SIDE && row < 2 * SIDE && self.0 >> (SIDE * row + column) & 1 == 1
    }

    /// The number of rows up to and including the highest cell.
    pub fn height(self) -> u8 {
        ((u32::BITS - self.0.leading_zeros()) as u8).div_ceil(SIDE)
    }
}

/// A piece, which the protocol knows by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece(u8);

/// Each piece in the bottom left corner after 0 to 3 clockwise turns. As hexadecimal digits the
/// rows read from the top, and in a row 1 is the left cell and 2 the next.
const SHAPES: [[u32; 4]; 4] =
    [[0x13, 0x31, 0x32, 0x23], [0x111, 0x7, 0x111, 0x7], [0x11, 0x3, 0x11, 0x3], [0x1; 4]];

impl Piece {
    /// Every piece, by number.
    pub const ALL: [Piece; 4] = [Piece(0), Piece(1), Piece(2), Piece(3)];

    /// From 0 to 3.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Its cells at rotation 0, in the bottom left corner.
    pub fn cells(self) -> Cells {
        Cells(SHAPES[usize::from(self.0)][0])
    }

    /// Every drop that keeps within the columns, those that differ only in name included.
    pub fn drops(self) -> impl Iterator<Item = Drop> {
        (0..4 * SIDE).filter_map(move |index| Drop::new(self, index % SIDE, index / SIDE))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A piece, turned and held over the well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drop {
    column: u8,
    rotations: u8,
    /// Where it would lie in an empty well.
    pub(super) cells: Cells,
}

impl Drop {
    /// The piece turned clockwise `rotations` times, with its leftmost cell in `column`.
    /// `None` if it sticks out at the side, or `rotations` is above 3.
    pub fn new(piece: Piece, column: u8, rotations: u8) -> Option<Drop> {
        let shape = *SHAPES[usize::from(piece.0)].get(usize::from(rotations))?;
        let columns_used = (shape | shape >> 4 | shape >> 8) & 0xf;
        (column < SIDE && columns_used << column <= 0xf).then(|| Drop {
            column,
            rotations,
            cells: Cells(shape << column),
        })
    }

    /// The column of its leftmost cell, from 0.
    pub fn column(self) -> u8 {
        self.column
    }

    /// The number of clockwise turns.
    pub fn rotations(self) -> u8 {
        self.rotations
    }
}

/// As the judge says it: the column, then the rotations.
impl fmt::Display for Drop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.column, self.rotations)
    }
}
