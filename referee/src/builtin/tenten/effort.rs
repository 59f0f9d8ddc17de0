//! Estimates the work of a plain recursive solver, which tries every legal drop of every block
//! and scans the whole board after each. Random and shrunk problems are kept cheap by this
//! count rather than by a clock, so that a seed gives the same problems on every machine.

use itertools::Itertools;
use stickler_games::tenten::{Block, Board, Control, GROUP, Order, play_greedy_with};

use super::problem::Task;
use super::question::Question;

/// The most cells that one search looks at: about a tenth of a second in Python.
const MOST_CELLS: usize = 80_000;
/// The cost of one drop's calls and copies, measured in cells scanned.
const CELLS_PER_DROP: usize = 60;

/// Whether a plain recursive solver answers `question` quickly.
pub(super) fn is_small(question: &Question) -> bool {
    if question.task != Task::Greedy {
        return is_small_search(&question.board, question.blocks_to_drop(), Order::AsGiven);
    }
    let (mut board, order) = (question.board.clone(), question.order());
    for group in question.blocks.chunks(GROUP) {
        if !is_small_search(&board, group, order) {
            return false;
        }
        if play_greedy_with(&mut board, group, order, Control::default()).score.is_none() {
            break;
        }
    }
    true
}

/// Whether a plain solver quickly finds the best way to drop `blocks`, in every allowed order.
pub(super) fn is_small_search(board: &Board, blocks: &[Block], order: Order) -> bool {
    let most_drops = MOST_CELLS / (CELLS_PER_DROP + board.size().pow(2));
    let is_small = |blocks: &[Block]| try_all(board, blocks, &mut most_drops.clone());
    match order {
        Order::AsGiven => is_small(blocks),
        Order::Any => blocks.iter().cloned().permutations(blocks.len()).all(|it| is_small(&it)),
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
