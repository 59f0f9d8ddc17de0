//! Sets of rows and columns, a bit for each, and the ways to choose some that one block can touch.

use super::cells::Cells;
use crate::tenten::board::bonus;
use crate::tenten::{low_bits, ones};

/// The index of the columns in a pair of axes. A column is picked by `x`.
pub(super) const COLUMNS: usize = 0;
/// The index of the rows in a pair of axes. A row is picked by `y`.
pub(super) const ROWS: usize = 1;

/// `value` for the columns and for the rows. An array's `map` is too often left as a call.
#[inline(always)]
pub(super) fn both<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(COLUMNS), value(ROWS)]
}

/// Some columns and some rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lines(pub(super) [u64; 2]);

impl Lines {
    pub(super) const NONE: Lines = Lines([0; 2]);

    pub(super) fn count(self, axis: usize) -> usize {
        self.0[axis].count_ones() as usize
    }

    /// What clearing them together earns.
    pub(super) fn bonus(self) -> i32 {
        if self == Lines::NONE { 0 } else { bonus(self.count(COLUMNS) + self.count(ROWS)) }
    }

    pub(super) fn and(self, other: Lines) -> Lines {
        Lines(both(|axis| self.0[axis] | other.0[axis]))
    }

    pub(super) fn cells<C: Cells>(self, size: usize) -> C {
        let ([xs, ys], all) = (self.0, low_bits(size));
        C::crossings(size, xs, all) | C::crossings(size, if ys == 0 { 0 } else { all }, ys)
    }
}

/// The offsets from which a block that spans `span` lines touches all of `lines`.
pub(super) fn touching(lines: u64, span: usize) -> u64 {
    let ending_at = |line: usize| low_bits(span) << (64 - span) >> (63 - line);
    ones(lines).fold(u64::MAX, |offsets, line| offsets & ending_at(line))
}

/// Every choice of `count` of `lines` that lies within `span` lines.
pub(super) fn groups(lines: u64, count: usize, span: usize) -> impl Iterator<Item = u64> + Clone {
    let with_lowest = move |line: usize| {
        let near = lines & (low_bits(span) - 1) << line;
        subsets(near, count - 1).map(move |others| others | 1 << line)
    };
    let lowest = ones(if count == 0 { 0 } else { lines });
    (count == 0).then_some(0).into_iter().chain(lowest.flat_map(with_lowest))
}

/// Every subset of `count` of the bits of `set`, in rising order.
fn subsets(set: u64, count: usize) -> impl Iterator<Item = u64> + Clone {
    let topped_up = move |high: u64| {
        let low = ones(set).take(count - high.count_ones() as usize);
        Some(low.fold(high, |subset, bit| subset | 1 << bit))
    };
    let first = topped_up(0).filter(|_| count <= set.count_ones() as usize);
    // Gosper's step: add the lowest member, letting the carry run across what is not in `set`.
    std::iter::successors(first, move |&subset| {
        let lowest = Some(subset & subset.wrapping_neg()).filter(|&lowest| lowest != 0)?;
        topped_up((subset | !set).checked_add(lowest)? & set)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_the_subsets_of_that_count_and_span() {
        for (lines, shift) in [(0b1011_0111, 0), (0b1111_1111, 56), (0b1000_0101, 56), (0, 0)] {
            for (count, span) in (0..6).flat_map(|count| (1..9).map(move |span| (count, span))) {
                let mut found: Vec<u64> = groups(lines << shift, count, span).collect();
                found.sort_unstable();
                let within = |set: u64| set == 0 || set >> set.trailing_zeros() >> span == 0;
                let naive = (0..256u64).filter(|set| set & !lines == 0 && within(*set));
                let naive = naive.filter(|set| set.count_ones() as usize == count);
                assert_eq!(found, naive.map(|set| set << shift).collect::<Vec<_>>());
            }
        }
    }
}
