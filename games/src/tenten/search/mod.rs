//! The best way to drop a list of blocks.
//!
//! The dots score the same wherever they land, so the search counts only the *bonus* for lines, in
//! tens of points. Three exact searches share the work, as [`driver`] sees fit:
//!
//! | Search | Suits | Idea | Prunes with |
//! |---|---|---|---|
//! | [`timetable`] | Short lists, roomy boards | Choose the clears, then [`cover`] their cells | [`budget`] |
//! | [`descent`] | Short lists; small or crowded boards, or large blocks | Recurse drop by drop, with a [`memo`] | [`shadow`], [`outline`] or [`budget`] |
//! | [`sweep`] | Long lists, and early answers | Keep a [`layer`] of boards for each block | [`shadow`] |
//!
//! Each is compiled once for each kind of [`cells`].

mod budget;
mod cells;
mod cover;
mod descent;
mod driver;
mod layer;
mod lines;
mod memo;
mod outline;
mod shadow;
mod shape;
mod state;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod timetable;
mod trail;
mod turn;

use self::cells::Wide;
use self::shape::Place;
use self::turn::Way;
use super::board::LINE_POINTS;
use super::{Block, Board, Control, Ending, Position};

/// A way to drop a list of blocks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    /// The points of all the drops.
    pub score: u64,
    /// Where each block's anchor goes.
    pub positions: Vec<Position>,
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Search {
    /// The best whole sequence that was found.
    pub best: Option<Solution>,
    /// If this is not [`Ending::Proven`], there may be a better one.
    pub ending: Ending,
}

/// The best way to drop all of `blocks[start..]` in order, or `None` if there is no way.
///
/// Of the sequences with the best score it gives the least, comparing the first drop's column, then
/// its row, and then the second drop's. With no block left the score is 0.
///
/// The problem is exponential. [`highest_score_with`] can limit its time and memory.
///
/// ```
/// use stickler_games::tenten::{highest_score, Block, Board, Position};
///
/// let board = Board::new(2)?;
/// let blocks = vec![Block::new([(0, 0)])?; 3];
/// let best = highest_score(&board, &blocks, 0).expect("dots always fit");
/// assert_eq!(best.score, 33);
/// assert_eq!(best.positions, [(1, 1), (2, 2), (1, 2)].map(Position::from));
///
/// assert_eq!(highest_score(&board, &blocks, 7).map(|best| best.score), Some(0));
/// assert_eq!(highest_score(&board, &[Block::new([(0, 0), (1, 0), (2, 0)])?], 0), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn highest_score(board: &Board, blocks: &[Block], start: usize) -> Option<Solution> {
    highest_score_with(board, blocks, start, Control::default()).best
}

/// Like [`highest_score`], but obeys a [`Control`], and gives the best found if that ends it.
pub fn highest_score_with(
    board: &Board,
    blocks: &[Block],
    start: usize,
    mut control: Control<'_>,
) -> Search {
    best_above(board, blocks.get(start..).unwrap_or_default(), None, &mut control)
}

/// The best way to drop `blocks`, if it scores more than `rival`, the score of another way to drop
/// the same blocks.
pub(super) fn best_above(
    board: &Board,
    blocks: &[Block],
    rival: Option<u64>,
    control: &mut Control<'_>,
) -> Search {
    let floor = rival.map_or(0, |score| ((score - points(blocks, 0)) / LINE_POINTS) as i32 + 1);
    let too_large = |block: &Block| block.width().max(block.height()) > board.size();
    let (way, ending) = match board.size() {
        _ if blocks.is_empty() => (Some(Way { bonus: 0, places: Vec::new() }), Ending::Proven),
        _ if blocks.iter().any(too_large) => (None, Ending::Proven),
        ..=8 => driver::search::<u64>(board, blocks, floor, control),
        9..=11 => driver::search::<u128>(board, blocks, floor, control),
        12..=24 => driver::search::<Wide<24>>(board, blocks, floor, control),
        25.. => driver::search::<Wide<64>>(board, blocks, floor, control),
    };
    Search { best: way.map(|way| solution(blocks, way)), ending }
}

fn solution(blocks: &[Block], way: Way) -> Solution {
    let position =
        |(block, [x, y]): (&Block, Place)| block.position_with_corner_at(x.into(), y.into());
    let positions = blocks.iter().zip(way.places).map(position).collect();
    Solution { score: points(blocks, way.bonus), positions }
}

/// The score for dropping `blocks` with `bonus`.
fn points(blocks: &[Block], bonus: i64) -> u64 {
    blocks.iter().map(|block| block.dots().len() as u64).sum::<u64>() + LINE_POINTS * bonus as u64
}
