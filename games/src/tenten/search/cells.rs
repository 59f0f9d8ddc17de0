//! Sets of cells for the search: one word up to 8×8, a double word up to 11×11, and a word per
//! column beyond. In a word, the columns follow each other without padding:
//!
//! ```text
//! 2 5 8
//! 1 4 7
//! 0 3 6
//! ```
//!
//! Here `x` and `y` count from 0, and methods are told the board's `size`. Bits that are shifted
//! or flipped off the board mean nothing, and callers mask them away.

use std::array::from_fn;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::tenten::ones;

/// A set of cells of a board.
pub(super) trait Cells:
    Copy
    + Eq
    + Hash
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// A byte for each line of one axis, in whole words, for the largest board of this kind.
    type Bytes: Copy + AsRef<[u8]> + AsMut<[u8]>;
    const ZEROS: Self::Bytes;
    const NONE: Self;
    /// The steps that it takes to make a drop.
    const STEPS: usize = 1 + size_of::<Self>() / 64;

    /// The set with these columns, from the left.
    fn from_columns(size: usize, columns: &[u64]) -> Self;

    /// The cells whose `x` is a bit of `xs`, and whose `y` a bit of `ys`.
    fn crossings(size: usize, xs: u64, ys: u64) -> Self;

    /// Column `x`, in the lowest `size` bits.
    fn column(&self, size: usize, x: usize) -> u64;

    /// The set moved `x` to the right and `y` up.
    fn forward(&self, size: usize, x: usize, y: usize) -> Self;

    /// The set moved `x` to the left and `y` down.
    fn back(&self, size: usize, x: usize, y: usize) -> Self;

    fn count(&self) -> u32;

    fn is_empty(&self) -> bool {
        *self == Self::NONE
    }
}

macro_rules! word_of_cells {
    ($word:ty, $bytes:literal) => {
        impl Cells for $word {
            type Bytes = [u8; $bytes];
            const ZEROS: Self::Bytes = [0; $bytes];
            const NONE: Self = 0;

            fn from_columns(size: usize, columns: &[u64]) -> Self {
                columns.iter().rev().fold(0, |word, &column| word << size | Self::from(column))
            }

            fn crossings(size: usize, xs: u64, ys: u64) -> Self {
                ones(xs).fold(0, |word, x| word | Self::from(ys) << (x * size))
            }

            fn column(&self, size: usize, x: usize) -> u64 {
                (self >> (x * size)) as u64
            }

            fn forward(&self, size: usize, x: usize, y: usize) -> Self {
                self << (x * size + y)
            }

            fn back(&self, size: usize, x: usize, y: usize) -> Self {
                self >> (x * size + y)
            }

            fn count(&self) -> u32 {
                self.count_ones()
            }
        }
    };
}

word_of_cells!(u64, 8);
word_of_cells!(u128, 16);

/// The cells of a board of up to `N` columns, a word for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Cells for Wide<N> {
    type Bytes = [u8; N];
    const ZEROS: Self::Bytes = [0; N];
    const NONE: Self = Wide([0; N]);

    fn from_columns(_: usize, columns: &[u64]) -> Self {
        let mut cells = Self::NONE;
        cells.0[..columns.len()].copy_from_slice(columns);
        cells
    }

    fn crossings(_: usize, xs: u64, ys: u64) -> Self {
        Wide(from_fn(|x| (xs >> x & 1) * ys))
    }

    fn column(&self, _: usize, x: usize) -> u64 {
        self.0[x]
    }

    fn forward(&self, _: usize, x: usize, y: usize) -> Self {
        let mut moved = Self::NONE;
        moved.0[x..].iter_mut().zip(&self.0).for_each(|(to, from)| *to = from << y);
        moved
    }

    fn back(&self, _: usize, x: usize, y: usize) -> Self {
        let mut moved = Self::NONE;
        moved.0.iter_mut().zip(&self.0[x..]).for_each(|(to, from)| *to = from >> y);
        moved
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|column| column.count_ones()).sum()
    }
}

macro_rules! column_by_column {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Wide<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Wide(from_fn(|x| self.0[x].$method(other.0[x])))
            }
        }
    };
}

column_by_column!(BitAnd, bitand);
column_by_column!(BitOr, bitor);
column_by_column!(BitXor, bitxor);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    fn not(self) -> Self {
        Wide(from_fn(|x| !self.0[x]))
    }
}
