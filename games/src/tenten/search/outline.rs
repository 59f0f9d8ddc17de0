//! A bound for large blocks: the game of [`shadow`](super::shadow), played out only when asked.
//!
//! A large block can clear more lines than a [`Budget`] counts, and a large
//! board has too many shadows for a table. But a block has only as many drops in a shadow as the
//! board has lines, so the last few blocks can simply be tried.

use super::budget::Budget;
use super::cells::Cells;
use super::descent::Bound;
use super::lines::{COLUMNS, ROWS, both};
use super::memo::Memo;
use super::shape::Shape;
use super::state::State;
use super::turn::LOST;
use crate::tenten::Board;
use crate::tenten::board::bonus;

/// How many blocks are played out. One more would take some hundred times as long, with no pause.
const SIGHT: usize = 2;

/// The gap of each line of one axis, then zeros.
type Gaps = [u8; Board::MAX_SIZE];

pub(super) struct Outlines<'a, C> {
    shapes: &'a [Shape<'a, C>],
    /// By index: the bound while the end is out of sight.
    ceilings: Vec<i32>,
    /// By axis.
    known: [Memo<Gaps>; 2],
    /// The drops in a shadow that have not yet been counted as steps.
    tried: usize,
}

impl<'a, C: Cells> Outlines<'a, C> {
    pub(super) fn new(shapes: &'a [Shape<'a, C>], budget: &Budget, memory: usize) -> Self {
        let known = both(|_| Memo::new(memory / 2));
        Outlines { shapes, ceilings: budget.ceilings(), known, tried: 0 }
    }

    /// The best bonus of the blocks from `index` on, in the shadow on `axis`.
    fn value(&mut self, axis: usize, index: usize, gaps: &Gaps) -> i32 {
        let Some(shape) = self.shapes.get(index) else { return 0 };
        if let Some(value) = self.known[axis].get(gaps, index) {
            return value;
        }
        let (size, profile, mut best) = (shape.size() as u8, shape.profile(axis), LOST);
        for offset in 0..=shape.size() - profile.len() {
            if gaps[offset..].iter().zip(profile).any(|(gap, dots)| gap < dots) {
                continue;
            }
            let mut dropped = *gaps;
            dropped[offset..].iter_mut().zip(profile).for_each(|(gap, dots)| *gap -= dots);
            let dropped = &dropped[..size.into()];
            let full = dropped.iter().filter(|&&gap| gap == 0).count();
            let widest = dropped.iter().copied().fold(0, u8::max);
            let most = (size - widest).min(shape.span(1 - axis) as u8);
            // The last block loses nothing by clearing all that it can.
            for crossed in if index + 1 == self.shapes.len() { most } else { 0 }..=most {
                self.tried += 1;
                let mut next = [0; Board::MAX_SIZE];
                for (next, &gap) in next.iter_mut().zip(dropped) {
                    *next = if gap == 0 { size } else { gap + crossed };
                }
                let rest = self.value(axis, index + 1, &next);
                best = best.max(bonus(full + usize::from(crossed)) + rest);
            }
        }
        self.known[axis].set(*gaps, index, best);
        best
    }
}

impl<S: Cells> Bound for Outlines<'_, S> {
    fn steps(&mut self) -> usize {
        2 + std::mem::take(&mut self.tried)
    }

    fn most<C: Cells>(&mut self, index: usize, state: &State<C>) -> i32 {
        let left = &self.shapes[index..];
        if !(1..=SIGHT).contains(&left.len()) {
            return self.ceilings[index];
        }
        let mut value = |axis: usize| {
            let (size, mut gaps) = (left[0].size(), [0; Board::MAX_SIZE]);
            gaps[..size].copy_from_slice(&state.gaps[axis].as_ref()[..size]);
            self.value(axis, index, &gaps)
        };
        value(COLUMNS).min(value(ROWS))
    }
}
