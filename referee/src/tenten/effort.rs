//! What a question costs a plain recursive solver, which tries every legal drop of every block
//! and looks over the whole board after each. Random and shrunk problems are kept cheap by this
//! count and not by a clock, so that a seed means the same problems on every machine.

use stickler_games::tenten::{Block, Board, play_greedy};

use super::Task;
use super::case::{GROUP, Question};

/// The most cells that such a solver has to look at: a fraction of a second in Python.
const MOST_CELLS: usize = 150_000;

/// Whether a plain recursive solver answers `question` quickly.
pub(super) fn is_small(question: &Question) -> bool {
    let mut drops_left = MOST_CELLS / question.board.size().pow(2);
    if question.task != Task::Greedy {
        return try_all(&question.board, question.blocks_to_drop(), &mut drops_left);
    }
    let mut board = question.board.clone();
    for group in question.blocks.chunks(GROUP) {
        if !try_all(&board, group, &mut drops_left) {
            return false;
        }
        if play_greedy(&mut board, group).is_none() {
            break;
        }
    }
    true
}

/// Counts every drop of the search against `drops_left`, and returns whether that was enough.
fn try_all(board: &Board, blocks: &[Block], drops_left: &mut usize) -> bool {
    let Some((block, rest)) = blocks.split_first() else { return true };
    board.legal_positions(block).all(|position| {
        let Some(left) = drops_left.checked_sub(1) else { return false };
        *drops_left = left;
        rest.is_empty() || {
            let mut after = board.clone();
            after.drop_block(block, position).is_ok() && try_all(&after, rest, drops_left)
        }
    })
}
