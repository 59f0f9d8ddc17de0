//! Finishes a position by depth-first search for an exact cover.
//!
//! An *option* is a placement that fits the position. An *item* is a free edge or a remaining
//! piece, and a tiling covers each item once. A node of the search is little more than the set of
//! options that are still *live*, one bit each, and a step is:
//!
//! 1. Count the live options of every open item, all items at once. If one has none, this is a dead
//!    end. Otherwise branch on the item whose count, times its weight, is least (`chooser`).
//! 2. Make one child per live option of that item, by clearing the option's conflicts from the set.
//!
//! Most of the speed comes from a small tree, and that from `tables`: conflicts include pairs of
//! options that do not clash but strand an edge between them, and weights put awkward pieces first.

mod chooser;
mod options;
mod tables;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use self::chooser::Chooser;
use self::options::Options;
use self::tables::{Items, Tables};
use super::TILING_PIECES;
use super::moves::Move;
use super::placement::Placement;
use super::position::Position;

/// The moves that finish `position`, or `None` if nothing does.
pub fn solve(position: &Position) -> Option<Vec<Move>> {
    let solver = Solver::new(position);
    let tiling = solver.search(solver.root(position)?, |_| {}).next()?;
    Some(tiling.into_iter().map(Placement::to_move).collect())
}

/// A point in the search that is not yet known to be a dead end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    live: Options,
    open: Items,
    /// The options taken since the root are `path[..depth]`.
    path: [u16; TILING_PIECES],
    depth: u8,
    /// The item to branch on, if any is open.
    branch: u8,
}

impl Node {
    /// Whether every item is covered.
    pub(super) fn is_tiling(&self) -> bool {
        self.open == 0
    }
}

/// Searches one position, or any that follows from it.
#[derive(Debug)]
pub(super) struct Solver {
    tables: Tables,
    chooser: Chooser,
}

impl Solver {
    pub(super) fn new(position: &Position) -> Solver {
        let tables = Tables::new(position);
        Solver { chooser: Chooser::fastest(&tables), tables }
    }

    /// The start of a search of `position`, which is the solver's own or follows from it.
    /// `None` if it plainly has no tiling.
    pub(super) fn root(&self, position: &Position) -> Option<Node> {
        if position.moves().len() + position.remaining().len() != TILING_PIECES {
            return None;
        }
        let (live, open) = self.tables.left_in(position);
        let branch = chooser::choose(&self.tables, &live, open)?;
        Some(Node { live, open, path: [0; TILING_PIECES], depth: 0, branch })
    }

    /// The tilings below `start`, each as the placements made since the root.
    /// `arrange` may reorder each family of children; the last is searched first.
    pub(super) fn search<'a>(
        &'a self,
        start: Node,
        mut arrange: impl FnMut(&mut [Node]) + 'a,
    ) -> impl Iterator<Item = Vec<Placement>> + 'a {
        let mut stack = vec![start];
        std::iter::from_fn(move || {
            while !stack.last()?.is_tiling() {
                let first_child = stack.len() - 1;
                self.expand(&mut stack);
                arrange(&mut stack[first_child..]);
            }
            let Node { path, depth, .. } = stack.pop()?;
            let placement = |&option| self.tables.placements()[usize::from(option)];
            Some(path[..depth.into()].iter().map(placement).collect())
        })
    }

    /// Replaces the top node, which must not be a tiling, with those of its children that are no
    /// dead end.
    pub(super) fn expand(&self, stack: &mut Vec<Node>) {
        match &self.chooser {
            Chooser::Portable => {
                expand(&self.tables, stack, |live, open| chooser::choose(&self.tables, live, open))
            }
            #[cfg(target_arch = "x86_64")]
            Chooser::Vector(vector) => vector.expand(&self.tables, stack),
        }
    }
}

/// The body of [`Solver::expand`], inlined so that it is compiled for the instructions that
/// `choose` uses.
#[inline(always)]
fn expand(tables: &Tables, stack: &mut Vec<Node>, choose: impl Fn(&Options, Items) -> Option<u8>) {
    let Some(parent) = stack.pop() else { return };
    for option in parent.live.and(tables.covering(parent.branch.into())).iter() {
        let slot = stack.len();
        stack.push(parent);
        let child = &mut stack[slot];
        child.live = parent.live.minus(tables.conflicts(option));
        child.open &= !tables.items(option);
        child.path[usize::from(parent.depth)] = option as u16;
        child.depth += 1;
        let branch = choose(&child.live, child.open);
        child.branch = branch.unwrap_or(0);
        // About half of all children are dead ends, so an `if` here would often be mispredicted.
        stack.truncate(slot + usize::from(branch.is_some()));
    }
}
