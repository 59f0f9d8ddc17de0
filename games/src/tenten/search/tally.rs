//! A count for every place on the board at once. Digit `k` of all the counts is one set of cells.

use super::cells::Cells;

pub(super) struct Tally<C> {
    /// Binary digits, lowest first.
    digits: Vec<C>,
}

impl<C: Cells> Tally<C> {
    /// A tally that can count up to `most`.
    pub(super) fn new(most: usize) -> Self {
        Tally { digits: vec![C::NONE; most.ilog2() as usize + 1] }
    }

    /// Counts afresh how many of `sets` hold each place.
    pub(super) fn count(&mut self, sets: impl Iterator<Item = C>) {
        self.digits.fill(C::NONE);
        for mut carry in sets {
            for digit in &mut self.digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
    }

    /// The highest count among `places`.
    pub(super) fn highest(&self, mut places: C) -> usize {
        self.digits.iter().rev().fold(0, |highest, &digit| {
            let higher = places & digit;
            let found = !higher.is_empty();
            if found {
                places = higher;
            }
            2 * highest + usize::from(found)
        })
    }

    /// Those of `places` whose count is at least `least`, which must be within the tally's range.
    pub(super) fn at_least(&self, places: C, least: usize) -> C {
        let compare = |enough: C, (k, &digit): (usize, &C)| {
            if least >> k & 1 == 1 { enough & digit } else { enough | digit }
        };
        places & self.digits.iter().enumerate().fold(places, compare)
    }
}
