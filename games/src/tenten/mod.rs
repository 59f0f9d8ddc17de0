//! The game 1010: drop blocks on a square board, and clear full rows and columns for points.
//!
//! [`Board`] and [`Block`] hold the rules. [`highest_score`] finds the best way to drop a list of
//! blocks, and [`play_greedy`] plays a list three blocks at a time. Each has a form that takes a
//! [`Control`], to report progress, be stopped, and keep under a memory cap.
//!
//! ```
//! use stickler_games::tenten::{highest_score, Block, Board, Position};
//!
//! let mut board = Board::with_filled(4, [(1, 1), (4, 4)])?;
//! let blocks = [Block::new([(0, 0), (1, 0), (2, 0)])?];
//!
//! let best = highest_score(&board, &blocks, 0).expect("the block fits");
//! assert_eq!((best.score, &best.positions[..]), (13, &[Position::new(1, 4)][..]));
//!
//! let outcome = board.drop_block(&blocks[0], best.positions[0])?;
//! assert!(outcome.rows().eq([4]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod board;
mod control;
mod greedy;
mod position;
mod search;
mod standard;

pub use block::{Block, BlockError};
pub use board::{Board, BoardError, IllegalDrop, Outcome};
pub use control::{Control, Ending, Progress};
pub use greedy::{GROUP, Move, Order, Play, play_greedy, play_greedy_any_order, play_greedy_with};
pub use position::{Offset, Position};
pub use search::{Search, Solution, highest_score, highest_score_with};
pub use standard::StandardBlock;

/// The indices of the set bits, lowest first.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}

/// A word with its lowest `count` bits set, for `count` from 1 to 64.
fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}
