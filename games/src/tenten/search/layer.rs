//! The boards that a sweep reaches with one block, each with the best way to it.

use std::cmp::{Ordering, Reverse};
use std::collections::hash_map::{Entry, HashMap};

use super::cells::Cells;
use super::memo::QuickHash;
use super::shape::Place;
use super::trail::Link;

/// A way to a board.
#[derive(Clone, Copy)]
pub(super) struct Arrival<C: Cells> {
    pub(super) gaps: [C::Bytes; 2],
    pub(super) bonus: i64,
    /// A guess at how well it will end, for comparing within a layer.
    pub(super) promise: i64,
    /// The drops before `place` while the layer is being made, and all of them afterwards.
    pub(super) link: Link,
    pub(super) place: Place,
    /// How its drops compare with as many of the rival's.
    pub(super) order: Ordering,
}

/// A layer that is being made. It holds up to twice its width before it chooses.
pub(super) struct Layer<C: Cells> {
    width: usize,
    boards: HashMap<C, Arrival<C>, QuickHash>,
    /// Boards that promise no more than this are left out.
    cutoff: Option<i64>,
}

impl<C: Cells> Layer<C> {
    /// The most memory that a board takes: its table may be half empty and doubling, and the layer
    /// before it still exists.
    pub(super) const BYTES_PER_BOARD: usize = 5 * size_of::<(C, Arrival<C>)>();

    pub(super) fn new(width: usize) -> Self {
        Layer { width, boards: HashMap::default(), cutoff: None }
    }

    pub(super) fn len(&self) -> usize {
        self.boards.len()
    }

    /// Ways must be offered in the order of the tie-break.
    pub(super) fn offer(&mut self, cells: C, arrival: Arrival<C>) {
        if self.cutoff.is_some_and(|cutoff| arrival.promise <= cutoff) {
            return;
        }
        match self.boards.entry(cells) {
            Entry::Occupied(known) if known.get().bonus >= arrival.bonus => {}
            entry => _ = entry.insert_entry(arrival),
        }
        if self.boards.len() / 2 >= self.width {
            self.narrow();
        }
    }

    /// Moves the boards to the empty `list`, in the order of the tie-break, and tells whether they
    /// are all that were offered.
    pub(super) fn finish(&mut self, list: &mut Vec<(C, Arrival<C>)>) -> bool {
        if self.boards.len() > self.width {
            self.narrow();
        }
        list.reserve_exact(self.boards.len());
        list.extend(self.boards.drain());
        list.sort_unstable_by_key(|(_, arrival)| (arrival.link, arrival.place));
        self.cutoff.take().is_none()
    }

    /// Keeps the most promising boards; of equals, the first.
    fn narrow(&mut self) {
        let rank = |arrival: &Arrival<C>| (Reverse(arrival.promise), arrival.link, arrival.place);
        let mut ranks: Vec<_> = self.boards.values().map(rank).collect();
        let last @ (Reverse(cutoff), ..) = *ranks.select_nth_unstable(self.width - 1).1;
        self.boards.retain(|_, arrival| rank(arrival) <= last);
        self.cutoff = Some(cutoff);
    }
}
