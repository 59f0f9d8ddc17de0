//! What a question costs a plain recursive solver, which tries every legal drop of every block
//! and looks over the whole board after each. Random and shrunk problems are kept cheap by this
//! count and not by a clock, so that a seed means the same problems on every machine.

use stickler_games::tenten::{Block, Board, Control, GROUP, Order, play_greedy_with};

use super::Question;
use crate::builtin::tenten::Task;

/// The most cells that one search looks at: about a tenth of a second in Python.
const MOST_CELLS: usize = 80_000;
/// What the calls and copies of one drop cost beside the look over the board, in the same unit.
const CELLS_PER_DROP: usize = 60;

/// Whether a plain recursive solver answers `question` quickly.
pub(super) fn is_small(question: &Question) -> bool {
    if question.task != Task::Greedy {
        return is_small_search(&question.board, question.blocks_to_drop(), Order::AsGiven);
    }
    let mut board = question.board.clone();
    for group in question.blocks.chunks(GROUP) {
        if !is_small_search(&board, group, question.order()) {
            return false;
        }
        if play_greedy_with(&mut board, group, question.order(), Control::default()).score.is_none()
        {
            break;
        }
    }
    true
}

/// Whether such a solver quickly finds the best way to drop `blocks`, in each order that it must try.
pub(super) fn is_small_search(board: &Board, blocks: &[Block], order: Order) -> bool {
    let most_drops = MOST_CELLS / (CELLS_PER_DROP + board.size().pow(2));
    let is_small = |blocks: &[Block]| try_all(board, blocks, &mut most_drops.clone());
    // The rotations of a group, forwards and backwards, are all its orders.
    let is_small_from = |first| {
        let mut turned = blocks.to_vec();
        turned.rotate_left(first);
        is_small(&turned) && is_small(&Vec::from_iter(turned.into_iter().rev()))
    };
    match order {
        Order::AsGiven => is_small(blocks),
        Order::Any => (0..blocks.len()).all(is_small_from),
    }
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
