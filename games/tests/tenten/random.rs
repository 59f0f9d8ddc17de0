//! Seeded random boards and blocks. The benchmark uses this file too.

use rand::Rng;
use rand::seq::IndexedRandom;
use stickler_games::tenten::{Block, Board, StandardBlock};

/// A board on which each cell is filled with probability `fill`.
pub fn board(rng: &mut impl Rng, size: usize, fill: f64) -> Board {
    let lines = 1..=size as i32;
    let cells = lines.clone().flat_map(|x| lines.clone().map(move |y| (x, y)));
    Board::with_filled(size, cells.filter(|_| rng.random_bool(fill))).unwrap()
}

/// Standard blocks of at most `most_dots` dots.
pub fn standard_blocks(rng: &mut impl Rng, count: usize, most_dots: usize) -> Vec<Block> {
    let mut kinds = StandardBlock::ALL.map(StandardBlock::block).to_vec();
    kinds.retain(|block| block.dots().len() <= most_dots);
    (0..count).map(|_| kinds.choose(rng).unwrap().clone()).collect()
}
