//! Counts and lists all the tilings of a position, in parts that any thread can take.
//!
//! A position's symmetries are those that map each piece on the board onto itself. No tiling has one but
//! the identity, because it holds F or R or both and neither is symmetric. So tilings come in classes of
//! exactly one per symmetry, and the parts search for one tiling of each class.

use std::iter::Sum;
use std::ops::{Add, ControlFlow};

use super::moves::Move;
use super::piece::Piece;
use super::placement::Placement;
use super::position::Position;
use super::search::Problem;
use super::symmetry::Symmetry;

/// A number of tilings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Every tiling.
    pub all: u64,
    /// Those that the position's symmetries map onto each other, counted once.
    pub distinct: u64,
}

impl Add for Count {
    type Output = Count;

    fn add(self, other: Count) -> Count {
        Count { all: self.all + other.all, distinct: self.distinct + other.distinct }
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        counts.fold(Count::default(), Count::add)
    }
}

/// A share of a position's tilings.
#[derive(Clone, Debug)]
pub struct Part {
    problem: Problem,
    symmetries: Vec<Symmetry>,
}

/// Splits the tilings of `position` into parts that have none in common, always in the same order.
/// There may be no parts if there are no tilings.
pub fn split(position: &Position) -> Vec<Part> {
    let symmetries = Symmetry::fixing(position.placements());
    let mut pending = Vec::from_iter(Problem::new(position));
    let mut parts = Vec::new();
    while let Some(problem) = pending.pop() {
        let placed = [position.placements(), &problem.placed].concat();
        let left = Symmetry::fixing(&placed);
        if left.len() > 1 {
            let unplaced =
                |piece: &Piece| placed.iter().all(|placement| placement.piece() != *piece);
            let pivot = [Piece::X, Piece::I]
                .into_iter()
                .chain(position.remaining().iter())
                .filter(|&piece| position.remaining().contains(piece))
                .find(unplaced);
            let leads = |option: &&Placement| {
                Some(option.piece()) == pivot
                    && left.iter().all(|symmetry| symmetry.image(**option) >= **option)
            };
            pending
                .extend(problem.options.iter().filter(leads).map(|&option| problem.after(option)));
        } else if placed.len() < 3 {
            pending.extend(
                problem.branches().into_iter().flatten().map(|option| problem.after(option)),
            );
        } else {
            parts.push(Part { problem, symmetries: symmetries.clone() });
        }
    }
    parts
}

impl Part {
    /// Searches the part and counts its tilings.
    pub fn count(&self) -> Count {
        let mut distinct = 0;
        self.for_each(|_| distinct += 1);
        Count { all: distinct * self.symmetries.len() as u64, distinct }
    }

    /// Searches the part and lists all its tilings, each as the moves that finish the position, in order of piece.
    /// Tilings that the position's symmetries map onto each other share an inner list.
    pub fn classes(&self) -> Vec<Vec<Vec<Move>>> {
        let mut classes = Vec::new();
        self.for_each(|tiling| {
            let mut tiling = tiling.to_vec();
            tiling.sort_unstable();
            let image = |symmetry: &Symmetry| {
                tiling.iter().map(|&placed| symmetry.image(placed).to_move()).collect()
            };
            classes.push(self.symmetries.iter().map(image).collect());
        });
        classes
    }

    /// Like [`classes`](Self::classes), in one flat list.
    pub fn tilings(&self) -> Vec<Vec<Move>> {
        self.classes().into_iter().flatten().collect()
    }

    fn for_each(&self, mut found: impl FnMut(&[Placement])) {
        let _: ControlFlow<()> = self.problem.search(&mut |tiling| {
            found(tiling);
            ControlFlow::Continue(())
        });
    }
}
