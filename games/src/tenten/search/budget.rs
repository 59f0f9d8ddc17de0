//! A bound from counting: lines cost dots, and the blocks have only so many.
//!
//! Clearing `j` rows takes at least the `j` smallest row gaps, where a row that is cleared again
//! costs the board's size. A block pays at most the dots in its `j` fullest rows. Columns are the
//! same. Rows and columns also draw on the same dots, sharing one only where they cross and are
//! cleared together. The bound is the best series of clears that can be paid for at every drop.

use super::cells::Cells;
use super::descent::Bound;
use super::lines::{COLUMNS, ROWS, both};
use super::memo::Memo;
use super::shape::Shape;
use super::state::State;
use crate::tenten::board::bonus;
use crate::tenten::ones;

/// A series has fewer lines than this on each axis: one for each byte of a word.
const LINES: usize = 8;
/// With more blocks left than this, the bound saves a descent less time than it takes.
const FAR_SIGHT: usize = 5;
/// Stands for the gap of a line that cannot be paid for.
const TOO_DEAR: u8 = u8::MAX;

/// The smallest gaps of an axis, in rising order. Later ones are at least as large as the last.
#[derive(Clone, Copy)]
pub(super) struct Prices([u8; LINES]);

impl Prices {
    pub(super) fn of<C: Cells>(size: usize, state: &State<C>) -> [Prices; 2] {
        both(|axis| Prices(smallest(size as u8, state.gaps[axis].as_ref()[..size].iter().copied())))
    }

    /// The least that `lines` lines cost, and the prices after those.
    pub(super) fn buy(self, lines: usize) -> (usize, Prices) {
        let price = |line: usize| self.0[line.min(LINES - 1)];
        let cost = (0..lines).map(|line| usize::from(price(line))).sum();
        (cost, Prices(std::array::from_fn(|line| price(lines + line))))
    }
}

/// What the blocks from some index to the end offer.
#[derive(Clone, Copy, Default)]
struct Supply {
    /// By axis: the most dots that they can put in 1, 2, … lines.
    into_lines: [[u32; LINES]; 2],
    dots: u32,
    /// The bonus if each cleared every line that it spans.
    ceiling: i32,
    /// The lines that the first of them spans, by axis.
    spans: [usize; 2],
}

pub(super) struct Budget {
    size: usize,
    /// By index, and an empty one after the last block.
    supplies: Vec<Supply>,
    known: Memo<(u64, u64, u32)>,
}

impl Budget {
    pub(super) fn new<C: Cells>(size: usize, shapes: &[Shape<'_, C>], memory: usize) -> Budget {
        let mut supplies = vec![Supply::default(); shapes.len() + 1];
        for (index, shape) in shapes.iter().enumerate().rev() {
            let mut supply = supplies[index + 1];
            for axis in [COLUMNS, ROWS] {
                // The fullest lines are the smallest once their bits are flipped.
                let fullest = smallest(u8::MAX, shape.profile(axis).iter().map(|dots| !dots));
                let mut dots = 0;
                for (total, flipped) in supply.into_lines[axis].iter_mut().zip(fullest) {
                    dots += u32::from(!flipped);
                    *total += dots;
                }
            }
            supply.spans = both(|axis| shape.span(axis));
            supply.dots += shape.dots() as u32;
            supply.ceiling += bonus(shape.span(COLUMNS) + shape.span(ROWS));
            supplies[index] = supply;
        }
        Budget { size, supplies, known: Memo::new(memory) }
    }

    /// The dots of the blocks up to and including `last`.
    pub(super) fn dots(&self, last: usize) -> usize {
        (self.supplies[0].dots - self.supplies[last + 1].dots) as usize
    }

    /// By index: the bonus if each block from there on cleared every line that it spans.
    pub(super) fn ceilings(&self) -> Vec<i32> {
        self.supplies.iter().map(|supply| supply.ceiling).collect()
    }

    /// The most dots that the blocks up to and including `last` can put in `lines` lines of `axis`.
    pub(super) fn dots_into(&self, last: usize, axis: usize, lines: usize) -> usize {
        let supplied =
            |index: usize| self.supplies[index].into_lines[axis].get(lines.wrapping_sub(1));
        supplied(0)
            .zip(supplied(last + 1))
            .map_or(self.dots(last), |(all, later)| (all - later) as usize)
    }

    /// No play of the blocks from `index` on earns a larger bonus, on a board with these `prices`
    /// and no full line, even if `spare` more of its cells are filled.
    pub(super) fn bound(&mut self, index: usize, prices: [Prices; 2], spare: usize) -> i32 {
        if index + 1 == self.supplies.len() {
            return 0;
        }
        let spare = spare as u32;
        // Blanking the prices that cannot be paid lets more boards share an answer.
        let gaps = both(|axis| {
            let limits = &self.supplies[index].into_lines[axis];
            let (mut cost, mut unpaid) = (0, u64::MAX);
            for (gap, limit) in prices[axis].0.map(u32::from).into_iter().zip(limits) {
                cost += gap;
                if cost > limit + spare || gap > limits[0] + spare {
                    break;
                }
                unpaid <<= 8;
            }
            u64::from_le_bytes(prices[axis].0) | unpaid
        });
        if gaps == [u64::MAX; 2] {
            return 0;
        }
        let key = (gaps[COLUMNS], gaps[ROWS], spare);
        self.known.get(&key, index).unwrap_or_else(|| {
            let bound = best_series(&self.supplies[index..], gaps.map(u64::to_le_bytes), spare);
            self.known.set(key, index, bound);
            bound
        })
    }
}

impl Bound for Budget {
    fn steps(&mut self) -> usize {
        12
    }

    fn most<C: Cells>(&mut self, index: usize, state: &State<C>) -> i32 {
        if index > 0 && self.supplies.len() - 1 - index > FAR_SIGHT {
            return self.supplies[index].ceiling;
        }
        // Sorting the gaps is most of the work, so those that cannot be paid for are left out.
        let prices = both(|axis| {
            let reach = self.supplies[index].into_lines[axis][0] as usize;
            let lines = ones(state.lines_within(self.size, axis, reach));
            Prices(smallest(self.size as u8, lines.map(|line| state.gaps[axis].as_ref()[line])))
        });
        self.bound(index, prices, 0)
    }
}

fn best_series(supplies: &[Supply], gaps: [[u8; LINES]; 2], spare: u32) -> i32 {
    let all = &supplies[0];
    let [Some(most_columns), Some(most_rows)] =
        gaps.map(|gaps| gaps.iter().position(|&gap| gap == TOO_DEAR))
    else {
        return all.ceiling;
    };
    let mut costs = [[0; LINES]; 2];
    for (costs, gaps) in costs.iter_mut().zip(gaps) {
        (1..LINES).for_each(|lines| costs[lines] = costs[lines - 1] + u32::from(gaps[lines - 1]));
    }
    // By the columns and rows cleared so far: the best bonus, and the most dots shared.
    let mut best = [[None::<(u8, u8)>; LINES]; LINES];
    best[0][0] = Some((0, 0));
    let mut bound = 0;
    for (block, later) in supplies.iter().zip(&supplies[1..]) {
        let paid = |axis: usize, lines: usize| {
            let supplied = |supply: &Supply| supply.into_lines[axis][lines - 1];
            lines == 0 || costs[axis][lines] <= spare + supplied(all) - supplied(later)
        };
        for columns in (0..most_columns + 1).rev().filter(|&lines| paid(COLUMNS, lines)) {
            for rows in (0..most_rows + 1).rev().filter(|&lines| paid(ROWS, lines)) {
                let cost = costs[COLUMNS][columns] + costs[ROWS][rows];
                let short = cost.saturating_sub(spare + all.dots - later.dots) as usize;
                if short > columns * rows {
                    continue;
                }
                let mut here = best[columns][rows];
                for c in 0..block.spans[COLUMNS].min(columns) + 1 {
                    for r in 0..block.spans[ROWS].min(rows) + 1 {
                        let Some((earned, shared)) = best[columns - c][rows - r] else { continue };
                        let (earned, shared) =
                            (earned + bonus(c + r) as u8, shared + (c * r) as u8);
                        if usize::from(shared) >= short {
                            let (most_earned, most_shared) = here.unwrap_or_default();
                            here = Some((earned.max(most_earned), shared.max(most_shared)));
                            bound = bound.max(earned);
                        }
                    }
                }
                best[columns][rows] = here;
            }
        }
    }
    bound.into()
}

/// The smallest of `values` and of endless copies of `padding`, in rising order.
fn smallest(padding: u8, values: impl Iterator<Item = u8>) -> [u8; LINES] {
    values.fold([padding; LINES], |sorted, value| {
        // An insertion without branches, which compiles to a few vector instructions.
        let below = (u64::from_le_bytes(sorted) << 8).to_le_bytes();
        std::array::from_fn(|i| sorted[i].min(below[i].max(value)))
    })
}
