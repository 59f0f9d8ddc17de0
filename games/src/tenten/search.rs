//! The best way to drop a list of blocks, by a sweep over the boards that each block can leave.

use std::collections::HashMap;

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
pub fn highest_score(board: &Board, blocks: &[Block], start: usize) -> Option<Solution> {
    highest_score_with(board, blocks, start, Control::default()).best
}

/// Like [`highest_score`], but obeys a [`Control`].
pub fn highest_score_with(
    board: &Board,
    blocks: &[Block],
    start: usize,
    mut control: Control<'_>,
) -> Search {
    match best_of(board, blocks.get(start..).unwrap_or_default(), &mut control) {
        Ok(best) => Search { best, ending: Ending::Proven },
        Err(ending) => Search { best: None, ending },
    }
}

pub(super) fn best_of(
    board: &Board,
    blocks: &[Block],
    control: &mut Control<'_>,
) -> Result<Option<Solution>, Ending> {
    let better = |a: &Solution, b: &Solution| {
        b.score.cmp(&a.score).then_with(|| a.positions.cmp(&b.positions))
    };
    let mut layer = HashMap::from([(board.clone(), Solution { score: 0, positions: vec![] })]);
    for block in blocks {
        let mut next = HashMap::new();
        for (board, way) in &layer {
            for position in board.legal_positions(block) {
                control.spend(8)?;
                let (mut board, mut way) = (board.clone(), way.clone());
                way.score += board.drop_block(block, position).expect("it is legal").points();
                way.positions.push(position);
                if next.get(&board).is_none_or(|known| better(&way, known).is_lt()) {
                    next.insert(board, way);
                }
            }
            if next.len() * (256 + 8 * (board.size() + blocks.len())) > control.memory() {
                return Err(Ending::OutOfMemory);
            }
        }
        layer = next;
    }
    Ok(layer.into_values().min_by(better))
}
