//! Random problems that are small, mostly solvable, and likely to expose a solver's mistakes.
//!
//! The board starts as scattered cells, often with a row and a column that the first block
//! completes together. Blocks are then dealt by playing: each fits in the room that the earlier
//! ones left. A problem that would take a plain solver too long is dealt again on a fuller board.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use rand::Rng;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use stickler_games::tenten::{
    Block, Board, Control, GROUP, Order, Position, StandardBlock, play_greedy_with,
};

use super::effort::is_small_search;
use super::problem::Task;
use super::question::Question;
use super::settings::{Function, TenTen};
use crate::engine::random::Random;

/// Enough blocks for two whole groups and a short one.
const GREEDY_BLOCKS: RangeInclusive<usize> = 1..=8;
/// Few enough blocks to follow by hand, even if shrinking removes none.
const HIGHEST_BLOCKS: RangeInclusive<usize> = 1..=4;

/// After this many deals that are too hard, the problem gets fewer blocks to drop instead.
const DEALS: u32 = 12;
/// How many random blocks are tried in the search for one that fits.
const DRAWS: usize = 30;
/// The fraction of cells filled: at most `SPARSE` in the first deal, and `DENSE` in the last.
const SPARSE: f64 = 0.5;
const DENSE: f64 = 0.85;

pub fn generate(game: &TenTen, random: &mut Random) -> Question {
    let drawn =
        if random.random_ratio(9, 20) { Function::PlayGreedy } else { Function::HighestScore };
    let greedy = game.only.unwrap_or(drawn) == Function::PlayGreedy;
    let blocks = game.blocks.clone().unwrap_or(if greedy { GREEDY_BLOCKS } else { HIGHEST_BLOCKS });
    let (size, count) = (pick(game.sizes.clone(), random), pick(blocks, random));
    let start = if random.random_ratio(1, 4) { pick(0..=count + 1, random) } else { 0 };
    let task = if greedy { Task::Greedy } else { Task::Highest { start } };
    let least = random.random_range(0.0..SPARSE);
    let density = |tries: u32| least + (DENSE - least) * f64::from(tries) / f64::from(DEALS);
    let fuller = (0..DEALS).map(|tries| (task, count, density(tries)));
    let shorter = (1..=count).map(|less| match game.only {
        Some(Function::PlayGreedy) => (Task::Greedy, count - less, DENSE),
        _ => (Task::Highest { start: less }, count, DENSE),
    });
    let question = fuller.chain(shorter).find_map(|(task, count, density)| {
        let (board, first_block) = opening(size, density, random);
        let empty = Question { board, blocks: Vec::new(), task, any_order: game.reorders(task) };
        Some(Question { blocks: deal(&empty, first_block, count, random)?, ..empty })
    });
    question.expect("with no block to drop there is nothing to search")
}

/// Draws a number from `range`, with the same result on 32-bit and 64-bit machines.
fn pick(range: RangeInclusive<usize>, random: &mut Random) -> usize {
    random.random_range(*range.start() as u32..=*range.end() as u32) as usize
}

/// Deals `count` blocks for the board and task of `to`, or `None` if they would be too hard.
fn deal(to: &Question, mut next: Block, count: usize, random: &mut Random) -> Option<Vec<Block>> {
    let (mut board, order) = (to.board.clone(), to.order());
    if let Task::Highest { start } = to.task {
        let dropped = hand(&board, next, count.saturating_sub(start), order, random)?;
        return Some((dropped.len()..count).map(|_| any_block(random)).chain(dropped).collect());
    }
    let mut blocks = Vec::new();
    while blocks.len() < count {
        let group = hand(&board, next, GROUP.min(count - blocks.len()), order, random)?;
        let is_stuck =
            play_greedy_with(&mut board, &group, order, Control::default()).score.is_none();
        blocks.extend(group);
        if is_stuck {
            blocks.resize_with(count, || any_block(random));
        }
        next = fitting_block(&board, random);
    }
    Some(blocks)
}

/// Deals the blocks of one search, or `None` if that search would be too large. One time in four,
/// a block is replaced by one that need not fit.
fn hand(
    board: &Board,
    first_block: Block,
    count: usize,
    order: Order,
    random: &mut Random,
) -> Option<Vec<Block>> {
    let (mut played, mut blocks) = (board.clone(), vec![first_block]);
    for dealt in 1..count {
        drop_for_most_points(&mut played, &blocks[dealt - 1]);
        blocks.push(fitting_block(&played, random));
    }
    blocks.truncate(count);
    if let Some(block) = blocks.choose_mut(random).filter(|_| random.random_ratio(1, 4)) {
        *block = any_block(random);
    }
    is_small_search(board, &blocks, order).then_some(blocks)
}

/// A board with no full line, and a block that fits on it.
fn opening(size: usize, density: f64, random: &mut Random) -> (Board, Block) {
    let empty = Board::new(size).expect("the size is within the limits");
    let block = fitting_block(&empty, random);
    let position = empty.legal_positions(&block).choose(random);
    let room: Vec<Position> = position.into_iter().flat_map(|at| block.cells_at(at)).collect();
    let crossing = room.choose(random).copied().filter(|_| random.random_ratio(2, 5));
    let in_cross = |cell: &Position| {
        crossing.is_some_and(|crossing| crossing.column == cell.column || crossing.row == cell.row)
    };
    let lines = 1..=size as i32;
    let cells = iproduct!(lines.clone(), lines.clone()).map(Position::from);
    let mut filled: Vec<Position> = cells
        .filter(|cell| !room.contains(cell) && (in_cross(cell) || random.random_bool(density)))
        .collect();
    for line in lines {
        for axis in [|cell: &Position| cell.column, |cell: &Position| cell.row] {
            let members = filled.iter().positions(|cell| axis(cell) == line).collect_vec();
            if members.len() == size {
                filled.swap_remove(members[pick(0..=size - 1, random)]);
            }
        }
    }
    (Board::with_filled(size, filled).expect("the cells are on the board"), block)
}

/// Draws a block that fits. The fallback is a single dot, which fits unless the board is full.
fn fitting_block(board: &Board, random: &mut Random) -> Block {
    let fits = |block: &Block| board.legal_positions(block).next().is_some();
    (0..DRAWS).map(|_| any_block(random)).find(fits).unwrap_or_else(|| grown_block(1, random))
}

/// One of the course's blocks with the course's anchor, or any small shape.
fn any_block(random: &mut Random) -> Block {
    match StandardBlock::ALL.choose(random) {
        Some(standard) if random.random_ratio(3, 5) => standard.block(),
        _ => grown_block(pick(1..=5, random), random),
    }
}

/// Grows a shape dot by dot. Half of the time, the first dot may lie away from the anchor.
fn grown_block(count: usize, random: &mut Random) -> Block {
    let reach = if random.random() { 2 } else { 0 };
    let mut dots = vec![(random.random_range(-reach..=reach), random.random_range(-reach..=reach))];
    while dots.len() < count {
        let (x, y) = dots[pick(0..=dots.len() - 1, random)];
        let next = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)][pick(0..=3, random)];
        if !dots.contains(&next) {
            dots.push(next);
        }
    }
    Block::new(dots).expect("each dot touches an earlier one")
}

/// A block that fits nowhere is not dropped.
fn drop_for_most_points(board: &mut Board, block: &Block) {
    let points = |&position: &Position| board.preview(block, position).map_or(0, |o| o.points());
    if let Some(position) = board.legal_positions(block).max_by_key(points) {
        board.drop_block(block, position).expect("the position is legal");
    }
}
