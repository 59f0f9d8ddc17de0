//! Counts and lists all the tilings of a position, in parts that any thread can take.
//!
//! A position's symmetries are those that map each piece on the board onto itself. No placement of
//! I or F has any but the identity, and every tiling holds one of the two: the *pivot*. So tilings
//! come in classes of exactly one per symmetry, and holding the pivot to the least of its images
//! finds each class once.
//!
//! ```
//! use stickler_games::tetrasticks::count::{Count, Part, split};
//! use stickler_games::tetrasticks::{Piece, Pieces, Position};
//!
//! let parts = split(&Position::new(Pieces::ALL.without(Piece::H)));
//! assert_eq!(parts.iter().map(Part::count).sum::<Count>(), Count { all: 576, distinct: 72 });
//! ```

use std::iter::Sum;
use std::ops::Add;
use std::sync::{Arc, OnceLock};

use super::solver::{Node, Solver};
use super::symmetry::Symmetry;
use super::{Move, Piece, Placement, Position};

/// How many parts share a tree.
const PARTS: usize = 64;

/// A tree is cut where it is this wide. Subtrees differ a lot in size, so each part takes several.
const MIN_SUBTREES: usize = 4 * PARTS;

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

/// A share of a position's tilings. None takes more than a few milliseconds to search.
#[derive(Clone, Debug)]
pub struct Part {
    tree: Arc<Tree>,
    index: usize,
}

/// The search below one placement of the pivot, or the whole search if the position is not
/// symmetric.
#[derive(Debug)]
struct Tree {
    /// Includes the pivot.
    position: Position,
    pivot: Option<Placement>,
    symmetries: Vec<Symmetry>,
    /// Left to the first part that needs it, so that threads share this work too.
    subtrees: OnceLock<(Solver, Vec<Node>)>,
}

/// Splits the tilings of `position` into parts that have none in common, always in the same order.
pub fn split(position: &Position) -> Vec<Part> {
    let symmetries = Symmetry::fixing(position.placements());
    let mut parts = Vec::new();
    for pivot in pivots(position, &symmetries) {
        let mut position = position.clone();
        if pivot.is_none_or(|pivot| position.play(pivot.to_move()).is_ok()) {
            let tree = Arc::new(Tree {
                position,
                pivot,
                symmetries: symmetries.clone(),
                subtrees: OnceLock::new(),
            });
            parts.extend((0..PARTS).map(|index| Part { tree: Arc::clone(&tree), index }));
        }
    }
    // Threads that take parts in order then prepare different trees, rather than wait for the same
    // one.
    parts.sort_by_key(|part| part.index != 0);
    parts
}

fn pivots(position: &Position, symmetries: &[Symmetry]) -> Vec<Option<Placement>> {
    if symmetries.len() == 1 {
        return vec![None];
    }
    let piece = if position.remaining().contains(Piece::I) { Piece::I } else { Piece::F };
    let is_least = |&placement: &Placement| {
        symmetries.iter().all(|symmetry| symmetry.image(placement) >= placement)
    };
    Placement::all()
        .iter()
        .copied()
        .filter(|placement| placement.piece() == piece)
        .filter(is_least)
        .map(Some)
        .collect()
}

impl Part {
    /// Searches the part and counts its tilings.
    pub fn count(&self) -> Count {
        let distinct = self.representatives().count() as u64;
        Count { all: distinct * self.tree.symmetries.len() as u64, distinct }
    }

    /// Searches the part and lists all its tilings, each as the moves that finish the position, in
    /// order of piece. Tilings that the position's symmetries map onto each other share an inner
    /// list.
    pub fn classes(&self) -> Vec<Vec<Vec<Move>>> {
        let class = |mut tiling: Vec<Placement>| {
            tiling.extend(self.tree.pivot);
            tiling.sort_unstable();
            let image = |symmetry: &Symmetry| {
                tiling.iter().map(|&placed| symmetry.image(placed).to_move()).collect()
            };
            self.tree.symmetries.iter().map(image).collect()
        };
        self.representatives().map(class).collect()
    }

    /// One tiling of each class, without its pivot.
    fn representatives(&self) -> impl Iterator<Item = Vec<Placement>> + '_ {
        let (solver, subtrees) = self.tree.subtrees.get_or_init(|| cut(&self.tree.position));
        subtrees
            .iter()
            .skip(self.index)
            .step_by(PARTS)
            .flat_map(|&start| solver.search(start, |_| {}))
    }
}

/// Searches level by level until the tree is wide enough or ends. Each level places one more piece.
fn cut(position: &Position) -> (Solver, Vec<Node>) {
    let solver = Solver::new(position);
    let mut level = Vec::from_iter(solver.root(position));
    while level.len() < MIN_SUBTREES && level.first().is_some_and(|node| !node.is_tiling()) {
        for node in std::mem::take(&mut level) {
            level.push(node);
            solver.expand(&mut level);
        }
    }
    (solver, level)
}
