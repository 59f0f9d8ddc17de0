//! A board as the search holds it: its cells, and the *gap* of each line, which is the number of
//! empty cells in it. The gaps tell which lines are full, and the bounds look at nothing else.

use super::cells::Cells;
use super::lines::{COLUMNS, Lines, ROWS};
use super::shape::{Place, Shape};
use crate::tenten::{Board, low_bits, ones};

/// A 1 in each byte.
const BYTES: u64 = u64::MAX / 0xff;

#[derive(Clone, Copy)]
pub(super) struct State<C: Cells> {
    pub(super) cells: C,
    /// By axis. The bytes past the board's size mean nothing.
    pub(super) gaps: [C::Bytes; 2],
}

impl<C: Cells> State<C> {
    pub(super) fn new(board: &Board) -> Self {
        let (size, mut gaps) = (board.size(), [C::ZEROS; 2]);
        gaps[ROWS].as_mut().fill(size as u8);
        for (x, &column) in board.columns().iter().enumerate() {
            gaps[COLUMNS].as_mut()[x] = size as u8 - column.count_ones() as u8;
            ones(column).for_each(|y| gaps[ROWS].as_mut()[y] -= 1);
        }
        State { cells: C::from_columns(size, board.columns()), gaps }
    }

    /// The lines of `axis` whose gap is at most `most`.
    #[inline(always)]
    pub(super) fn lines_within(&self, size: usize, axis: usize, most: usize) -> u64 {
        let lines = words(self.gaps[axis].as_ref()).rev().fold(0, |lines, gaps| {
            // The product gathers the low bit of each byte in the top byte.
            lines << 8 | at_most(gaps, most.min(size)).wrapping_mul(0x0102_0408_1020_4080) >> 56
        });
        lines & low_bits(size)
    }

    /// Between drops, only a starting board has any.
    #[inline(always)]
    pub(super) fn full_lines(&self, size: usize) -> Lines {
        Lines([self.lines_within(size, COLUMNS, 0), self.lines_within(size, ROWS, 0)])
    }

    /// The state after a legal drop, with nothing cleared yet.
    #[inline(always)]
    pub(super) fn with(&self, shape: &Shape<'_, C>, place: Place) -> Self {
        let mut next = State { cells: self.cells | shape.at(place), ..*self };
        for axis in [COLUMNS, ROWS] {
            let mut dots = words(shape.profile_at(axis, place));
            next.change_gaps(axis, |gaps| gaps - dots.next().unwrap_or(0));
        }
        next
    }

    /// The state after a legal drop, and the lines that it cleared.
    #[inline(always)]
    pub(super) fn after(&self, shape: &Shape<'_, C>, place: Place) -> (Self, Lines) {
        let (size, mut next) = (shape.size(), self.with(shape, place));
        let lines = next.full_lines(size);
        if lines != Lines::NONE {
            next.cells = next.cells & !lines.cells::<C>(size);
            for axis in [COLUMNS, ROWS] {
                let crossing = lines.count(1 - axis) as u64;
                next.change_gaps(axis, |gaps| {
                    let full = at_most(gaps, 0);
                    gaps.wrapping_add(full * size as u64 + (BYTES - full) * crossing)
                });
            }
        }
        (next, lines)
    }

    /// The state with `lines` emptied, whether or not they are full.
    pub(super) fn without(&self, size: usize, lines: Lines) -> Self {
        let mut gaps = self.gaps;
        let [columns, rows] = &mut gaps;
        let (columns, rows) = (&mut columns.as_mut()[..size], &mut rows.as_mut()[..size]);
        let filled = |x, y: usize| (self.cells.column(size, x) >> y & 1) as u8;
        for y in ones(lines.0[ROWS]) {
            columns.iter_mut().enumerate().for_each(|(x, gap)| *gap += filled(x, y));
        }
        for x in ones(lines.0[COLUMNS]) {
            rows.iter_mut().enumerate().for_each(|(y, gap)| *gap += filled(x, y));
            columns[x] = size as u8;
        }
        ones(lines.0[ROWS]).for_each(|y| rows[y] = size as u8);
        State { cells: self.cells & !lines.cells::<C>(size), gaps }
    }

    /// Works on eight gaps at a time.
    #[inline(always)]
    fn change_gaps(&mut self, axis: usize, mut change: impl FnMut(u64) -> u64) {
        for bytes in self.gaps[axis].as_mut().as_chunks_mut().0 {
            *bytes = change(u64::from_le_bytes(*bytes)).to_le_bytes();
        }
    }
}

fn words(bytes: &[u8]) -> impl DoubleEndedIterator<Item = u64> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
}

/// A 1 in each byte where `gaps` has at most `most`: there the subtraction keeps the top bit.
fn at_most(gaps: u64, most: usize) -> u64 {
    ((0x80 + most as u64) * BYTES - (gaps & (0x7f * BYTES))) >> 7 & BYTES
}
