//! Exact cover by filtering a list of placements, branching on the item with the fewest of them.

use std::ops::ControlFlow;

use super::TILING_PIECES;
use super::grid::{Edges, ones};
use super::moves::Move;
use super::placement::Placement;
use super::position::Position;

/// The moves that finish `position`, or `None` if nothing does.
pub fn solve(position: &Position) -> Option<Vec<Move>> {
    Problem::new(position)?.first()
}

/// What is left to do in a position.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) placed: Vec<Placement>,
    pub(super) options: Vec<Placement>,
    open: u128,
}

fn items(placement: Placement) -> u128 {
    let edges = placement.edges();
    u128::from(edges.bits())
        | 1 << (64 + placement.piece() as u32)
        | u128::from(edges.passes()) << 80
}

impl Problem {
    pub(super) fn new(position: &Position) -> Option<Problem> {
        if position.remaining().len() + position.moves().len() != TILING_PIECES {
            return None;
        }
        let taken = position.placements().iter().fold(0, |taken, &placed| taken | items(placed));
        let fits = |option: &Placement| {
            position.remaining().contains(option.piece()) && items(*option) & taken == 0
        };
        let pieces =
            position.remaining().iter().fold(0, |pieces, piece| pieces | 1 << (64 + piece as u32));
        let options = Placement::all().iter().copied().filter(fits).collect();
        Some(Problem {
            placed: Vec::new(),
            options,
            open: u128::from(Edges::ALL.bits()) & !taken | pieces,
        })
    }

    pub(super) fn after(&self, placement: Placement) -> Problem {
        let taken = items(placement);
        let options =
            self.options.iter().copied().filter(|&option| items(option) & taken == 0).collect();
        Problem {
            placed: [&self.placed[..], &[placement]].concat(),
            options,
            open: self.open & !taken,
        }
    }

    pub(super) fn branches(&self) -> Option<Vec<Placement>> {
        let mut counts = [0; 80];
        for option in &self.options {
            ones(option.edges().bits()).for_each(|edge| counts[edge] += 1);
            counts[64 + option.piece() as usize] += 1;
        }
        let item =
            (0..80).filter(|item| self.open >> item & 1 == 1).min_by_key(|&item| counts[item])?;
        Some(
            self.options.iter().copied().filter(|&option| items(option) >> item & 1 == 1).collect(),
        )
    }

    pub(super) fn first(&self) -> Option<Vec<Move>> {
        self.search(&mut |tiling| {
            ControlFlow::Break(tiling.iter().map(|placed| placed.to_move()).collect())
        })
        .break_value()
    }

    pub(super) fn search<T>(
        &self,
        found: &mut impl FnMut(&[Placement]) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        match self.branches() {
            None => found(&self.placed),
            Some(branches) => {
                branches.into_iter().try_for_each(|branch| self.after(branch).search(found))
            }
        }
    }
}
