//! A tiling picked by a seed, for making test boards: the same search, with each node's children
//! shuffled.

use std::sync::LazyLock;

use super::moves::Move;
use super::piece::Pieces;
use super::placement::Placement;
use super::position::Position;
use super::solver::Solver;

/// Making a solver takes longer than finding one tiling, so all calls share one that suits every
/// position.
static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::new(&Position::new(Pieces::ALL)));

/// Like [`solve`](super::solve), but `seed` decides which tiling is found, alike on every
/// processor. Any tiling can be the one, though not all are equally likely.
pub fn solve(position: &Position, seed: u64) -> Option<Vec<Move>> {
    let mut generator = SplitMix(seed);
    let tiling =
        SOLVER.search(SOLVER.root(position)?, |children| generator.shuffle(children)).next()?;
    Some(tiling.into_iter().map(Placement::to_move).collect())
}

/// The SplitMix64 generator of Steele, Lea and Flood.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }

    fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, (self.next() % (last as u64 + 1)) as usize);
        }
    }
}
