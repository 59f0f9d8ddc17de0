//! A tiling picked by a seed, for making test boards.

use super::moves::Move;
use super::position::Position;
use super::search::Problem;

/// Like [`solve`](super::solve), but `seed` decides which tiling is found. Any of them can be.
pub fn solve(position: &Position, seed: u64) -> Option<Vec<Move>> {
    let mut problem = Problem::new(position)?;
    problem.options.sort_by_cached_key(|option| mix(mix(seed) ^ option.edges().bits()));
    problem.first()
}

/// The output function of SplitMix64: every bit of the input affects every bit of the result.
fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
