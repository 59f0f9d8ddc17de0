//! The drops that led to each board of a sweep, as a tree of links back towards the start.
//!
//! Most branches die out within a few blocks. Pruning them keeps the tree near the size of a few
//! layers, however long the list.

use super::shape::Place;

/// The end of a sequence of drops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link(u32);

pub(super) struct Trail {
    /// Each drop, after the drop before it. The first entry stands for the start.
    drops: Vec<(Link, Place)>,
    /// How many were left by the last pruning.
    kept: usize,
}

impl Trail {
    pub(super) const START: Link = Link(0);

    /// The most memory that a trail of `len` drops takes: a vector that may be doubling, and a
    /// number for each while it is pruned.
    pub(super) fn bytes(len: usize) -> usize {
        len * (3 * size_of::<(Link, Place)>() + size_of::<Link>())
    }

    pub(super) fn new() -> Trail {
        Trail { drops: vec![(Trail::START, Place::default())], kept: 1 }
    }

    pub(super) fn len(&self) -> usize {
        self.drops.len()
    }

    /// Links compare in the order in which they were made.
    pub(super) fn extend(&mut self, before: Link, place: Place) -> Link {
        self.drops.push((before, place));
        Link(self.drops.len() as u32 - 1)
    }

    pub(super) fn places(&self, mut end: Link) -> Vec<Place> {
        let mut places = Vec::new();
        while end != Trail::START {
            let (before, place) = self.drops[end.0 as usize];
            places.push(place);
            end = before;
        }
        places.reverse();
        places
    }

    /// Whether enough has been added for a pruning to be worth its time.
    pub(super) fn is_overgrown(&self) -> bool {
        self.drops.len() > 4 * self.kept
    }

    /// Forgets the drops that lead to none of `ends`, and updates those.
    pub(super) fn prune(&mut self, ends: Vec<&mut Link>) {
        // First whether each drop is needed, and then its new number.
        let mut numbers = vec![0; self.drops.len()];
        ends.iter().for_each(|end| numbers[end.0 as usize] = 1);
        for (at, &(before, _)) in self.drops.iter().enumerate().rev() {
            numbers[before.0 as usize] |= numbers[at];
        }
        numbers[0] = 0;
        self.kept = 1;
        for at in 1..self.drops.len() {
            if numbers[at] == 1 {
                let (before, place) = self.drops[at];
                self.drops[self.kept] = (Link(numbers[before.0 as usize]), place);
                numbers[at] = self.kept as u32;
                self.kept += 1;
            }
        }
        self.drops.truncate(self.kept);
        ends.into_iter().for_each(|end| end.0 = numbers[end.0 as usize]);
    }
}
