//! A bound for small boards: the exact value of a simpler game, the board's *shadow* on one axis.
//!
//! The shadow on the rows knows how many cells of each row are filled, but not which. A drop adds
//! its dots to adjacent rows, and clears those that become full. It may also clear as many columns
//! as it spans, provided that every row has that many cells to give up. Each real play is also a
//! play of both shadows, so the lower of their values bounds it.
//!
//! A shadow is a number in base `size` with a digit for each line, so its values fit a table for
//! each block, filled from the last block to the first. The digits below those that a drop touches
//! all move alike, which makes the inner loop a run of bytes. For drops on the low digits the runs
//! would be short, so these are done on a copy with the digits reversed.

use super::cells::Cells;
use super::descent::Bound;
use super::lines::{COLUMNS, ROWS, both};
use super::shape::Shape;
use super::state::State;
use super::turn::LOST;
use crate::tenten::board::bonus;
use crate::tenten::{Block, Control, Ending, low_bits};

/// The next size has 16 million shadows.
const MAX_SIZE: usize = 7;
/// The largest byte in a table, which leaves room to add the bonus of any drop.
const TOP: u8 = u8::MAX - bonus(2 * MAX_SIZE) as u8;
/// How many table entries are made in the time of one step of the search.
const ENTRIES_PER_STEP: usize = 6;

/// The value of every shadow before one block.
struct Table {
    /// 0 if the blocks cannot all be dropped, and otherwise at least the value less `base`.
    bytes: Vec<u8>,
    base: i32,
}

pub(super) struct Shadows {
    size: usize,
    /// For the boards after each block, by axis.
    tables: Vec<[Table; 2]>,
}

impl Shadows {
    /// The bytes and the steps that the tables would take, if the board is small enough.
    pub(super) fn cost(size: usize, blocks: usize) -> Option<(usize, u64)> {
        let shadows = (size <= MAX_SIZE).then(|| size.pow(size as u32))?;
        let entries = (shadows + 2 * size_of::<Table>()).checked_mul(2 * blocks)?;
        // Building them takes eight more bytes for each shadow.
        Some((entries.checked_add(8 * shadows)?, (entries / ENTRIES_PER_STEP) as u64))
    }

    /// Tables for the boards after each of `blocks`.
    pub(super) fn new<C: Cells>(
        size: usize,
        blocks: &[Block],
        control: &mut Control<'_>,
    ) -> Result<Shadows, Ending> {
        let digits = Digits::new(size);
        let mut tables = Vec::with_capacity(blocks.len());
        tables.push(both(|_| Table { bytes: vec![1; digits.reversed.len()], base: -1 }));
        for (left, block) in blocks.iter().skip(1).rev().enumerate() {
            control.spend(1 + 2 * digits.reversed.len() / ENTRIES_PER_STEP)?;
            let (shape, after) = (Shape::<C>::new(size, block), &tables[left]);
            tables.push(both(|axis| {
                digits.table_before(&after[axis], shape.profile(axis), shape.span(1 - axis))
            }));
        }
        tables.reverse();
        Ok(Shadows { size, tables })
    }

    /// The value of each shadow of `state`, which comes just before block `index`.
    #[inline(always)]
    pub(super) fn values<C: Cells>(&self, index: usize, state: &State<C>) -> [i32; 2] {
        let tables = &self.tables[index - 1];
        let value = |table: &Table, gaps: &[u8]| match table.bytes[self.shadow(gaps)] {
            0 => LOST,
            byte => table.base + i32::from(byte),
        };
        [
            value(&tables[COLUMNS], state.gaps[COLUMNS].as_ref()),
            value(&tables[ROWS], state.gaps[ROWS].as_ref()),
        ]
    }

    #[inline(always)]
    fn shadow(&self, gaps: &[u8]) -> usize {
        let (base, lines) = (self.size as u64, low_bits(8 * self.size));
        let gaps = u64::from_le_bytes(gaps.as_chunks().0[0]) & lines;
        let digits = (base * (lines / 0xff)) - gaps;
        // Neighbours join into pairs, pairs into fours, and those into the whole number.
        let pairs = (digits + (digits >> 8) * base) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs + (pairs >> 16) * base.pow(2)) & 0x0000_ffff_0000_ffff;
        (fours + (fours >> 32) * base.pow(4)) as u32 as usize
    }
}

impl Bound for Shadows {
    fn steps(&mut self) -> usize {
        1
    }

    #[inline(always)]
    fn most<C: Cells>(&mut self, index: usize, state: &State<C>) -> i32 {
        let [columns, rows] = self.values(index, state);
        columns.min(rows)
    }
}

/// Facts about every shadow of one size.
struct Digits {
    size: usize,
    /// The shadow with its digits in reverse order.
    reversed: Vec<u32>,
    /// By `count`, the smallest of the lowest `count` digits.
    least: Vec<Vec<u8>>,
}

/// One way for a drop to turn the digits from its first line up into others.
#[derive(Clone, Copy)]
struct Change {
    from: u32,
    to: u32,
    /// How many lines it clears, on both axes.
    lines: u32,
}

impl Digits {
    fn new(size: usize) -> Digits {
        let (mut reversed, mut least) = (vec![0], vec![vec![u8::MAX]]);
        let base = size as u32;
        for count in 0..size {
            let with_top = |top| reversed.iter().map(move |low| low * base + top);
            reversed = (0..base).flat_map(with_top).collect();
            if count + 1 < size {
                let with_top = |top: u8| least[count].iter().map(move |low| top.min(*low));
                least.push((0..size as u8).flat_map(with_top).collect());
            }
        }
        Digits { size, reversed, least }
    }

    /// The table before a block with `profile` that spans `across` lines of the other axis.
    fn table_before(&self, after: &Table, profile: &[u8], across: usize) -> Table {
        let last = self.size - profile.len();
        let reverse = |bytes: &[u8]| self.reversed.iter().map(|&at| bytes[at as usize]).collect();
        let mut bytes = vec![0; after.bytes.len()];
        if last > 0 {
            let mirrored: Vec<u8> = profile.iter().rev().copied().collect();
            let after: Vec<u8> = reverse(&after.bytes);
            (last / 2 + 1..=last)
                .for_each(|at| self.drop(&mut bytes, &after, &mirrored, at, across));
            bytes = reverse(&bytes);
        }
        (last.div_ceil(2)..=last)
            .for_each(|at| self.drop(&mut bytes, &after.bytes, profile, at, across));
        // A value far below the best is rounded up, which keeps it a bound.
        let excess = bytes.iter().copied().fold(TOP, u8::max) - TOP;
        if excess > 0 {
            bytes.iter_mut().for_each(|byte| *byte = byte.saturating_sub(excess).max(1.min(*byte)));
        }
        Table { bytes, base: after.base + i32::from(excess) }
    }

    /// Raises each of `values` to what a drop at `offset` would give.
    fn drop(&self, values: &mut [u8], after: &[u8], profile: &[u8], offset: usize, across: usize) {
        let least = &self.least[offset];
        let run = least.len();
        for crossed in 0..=across as u8 {
            // The first shadow whose low digits can all give up `crossed` cells: 11…1 times that.
            let Some(skip) = least.iter().position(|&digit| digit >= crossed) else { continue };
            for change in self.changes(profile, self.size - offset, crossed) {
                let values = &mut values[change.from as usize * run..][skip..run];
                let after = &after[change.to as usize * run..][..run - skip];
                let gain = bonus(change.lines as usize) as u8;
                for ((value, &after), &least) in values.iter_mut().zip(after).zip(&least[skip..]) {
                    let possible = (after != 0) & (least >= crossed);
                    *value = (*value).max(if possible { after + gain } else { 0 });
                }
            }
        }
    }

    /// What dropping `profile` on the first of `count` lines can do to their digits, if it also
    /// clears `crossed` lines of the other axis.
    fn changes(&self, profile: &[u8], count: usize, crossed: u8) -> Vec<Change> {
        let (base, crossed) = (self.size as u32, u32::from(crossed));
        let mut changes = vec![Change { from: 0, to: 0, lines: crossed }];
        for line in (0..count).rev() {
            let dots = u32::from(profile.get(line).copied().unwrap_or(0));
            let digits = crossed.saturating_sub(dots)..base.min(base + 1 - dots);
            let mut longer = Vec::with_capacity(changes.len() * digits.len());
            for high in changes {
                longer.extend(digits.clone().map(|digit| {
                    let full = digit + dots == base;
                    Change {
                        from: high.from * base + digit,
                        to: high.to * base + if full { 0 } else { digit + dots - crossed },
                        lines: high.lines + u32::from(full),
                    }
                }));
            }
            changes = longer;
        }
        changes
    }
}
