//! Random problems that are small, mostly solvable, and rich in what solvers get wrong.
//!
//! The board is scattered cells, often with a row and a column that the first block completes at
//! once. The blocks are then dealt by playing: each is one that fits where the earlier ones left
//! room. A problem that would cost a plain solver too much is dealt again on a fuller board.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom};
use stickler_games::tenten::{
    Block, Board, Control, GROUP, Order, Position, StandardBlock, play_greedy_with,
};

use super::effort::is_small_search;
use super::{Case, Question};
use crate::builtin::tenten::{Function, Task, TenTen};
use crate::engine::random::Random;

/// Enough for a short group after two whole ones.
const GREEDY_BLOCKS: RangeInclusive<usize> = 1..=8;
/// Few enough to follow by hand, even where shrinking can take none away.
const HIGHEST_BLOCKS: RangeInclusive<usize> = 1..=4;

/// Deals before a problem is made small by dropping fewer blocks instead.
const DEALS: u32 = 12;
/// Blocks that are looked at to find one that fits.
const DRAWS: usize = 30;
/// The share of cells that the first deal fills at most, and that the last one fills.
const SPARSE: f64 = 0.5;
const DENSE: f64 = 0.85;

pub fn generate(game: &TenTen, random: &mut Random) -> Case {
    let drawn =
        if random.random_ratio(9, 20) { Function::PlayGreedy } else { Function::HighestScore };
    let greedy = game.only.unwrap_or(drawn) == Function::PlayGreedy;
    let blocks = game.blocks.clone().unwrap_or(if greedy { GREEDY_BLOCKS } else { HIGHEST_BLOCKS });
    let (size, count) = (pick(game.sizes.clone(), random), pick(blocks, random));
    let start = if random.random_ratio(1, 4) { pick(0..=count + 1, random) } else { 0 };
    let task = if greedy { Task::Greedy } else { Task::Highest { start } };
    let least = random.random_range(0.0..SPARSE);
    let density = |deal: u32| least + (DENSE - least) * f64::from(deal) / f64::from(DEALS);
    let fuller = (0..DEALS).map(|deal| (task, count, density(deal)));
    let shorter = (1..=count).map(|less| match game.only {
        Some(Function::PlayGreedy) => (Task::Greedy, count - less, DENSE),
        _ => (Task::Highest { start: less }, count, DENSE),
    });
    let question = fuller.chain(shorter).find_map(|(task, count, density)| {
        let (board, opener) = opening(size, density, random);
        let blocks = match task {
            Task::Highest { start } => deal_highest(&board, opener, count, start, random),
            Task::Greedy => deal_greedy(board.clone(), opener, count, game.order, random),
        };
        Some(Question { board, blocks: blocks?, task, any_order: game.reorders(task) })
    });
    Case::new(question.expect("with no block to drop there is nothing to search"))
}

/// The same number on 32-bit and 64-bit machines.
fn pick(range: RangeInclusive<usize>, random: &mut Random) -> usize {
    random.random_range(*range.start() as u32..=*range.end() as u32) as usize
}

fn deal_highest(
    board: &Board,
    opener: Block,
    count: usize,
    start: usize,
    random: &mut Random,
) -> Option<Vec<Block>> {
    let dropped = hand(board, opener, count.saturating_sub(start), Order::AsGiven, random)?;
    Some((dropped.len()..count).map(|_| any_block(random)).chain(dropped).collect())
}

fn deal_greedy(
    mut board: Board,
    mut opener: Block,
    count: usize,
    order: Order,
    random: &mut Random,
) -> Option<Vec<Block>> {
    let mut blocks = Vec::new();
    while blocks.len() < count {
        let group = hand(&board, opener, GROUP.min(count - blocks.len()), order, random)?;
        let is_stuck =
            play_greedy_with(&mut board, &group, order, Control::default()).score.is_none();
        blocks.extend(group);
        if is_stuck {
            blocks.resize_with(count, || any_block(random));
        }
        opener = fitting_block(&board, random);
    }
    Some(blocks)
}

/// The blocks of one search, if it is small. Now and then one is not chosen to fit.
fn hand(
    board: &Board,
    opener: Block,
    count: usize,
    order: Order,
    random: &mut Random,
) -> Option<Vec<Block>> {
    let (mut played, mut blocks) = (board.clone(), vec![opener]);
    for dealt in 1..count {
        drop_well(&mut played, &blocks[dealt - 1]);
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
    let cells = lines.clone().flat_map(|x| lines.clone().map(move |y| Position::new(x, y)));
    let mut filled: Vec<Position> = cells
        .filter(|cell| !room.contains(cell) && (in_cross(cell) || random.random_bool(density)))
        .collect();
    for line in lines {
        for axis in [|cell: &Position| cell.column, |cell: &Position| cell.row] {
            let members: Vec<usize> =
                (0..filled.len()).filter(|&index| axis(&filled[index]) == line).collect();
            if members.len() == size {
                filled.swap_remove(members[pick(0..=size - 1, random)]);
            }
        }
    }
    (Board::with_filled(size, filled).expect("the cells are on the board"), block)
}

/// A block that fits. A board with no full line has room for a single dot.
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

/// A shape grown dot by dot, half of the time from a dot away from its anchor.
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

/// Drops `block` where it scores most, if it fits anywhere.
fn drop_well(board: &mut Board, block: &Block) {
    let points = |&position: &Position| board.preview(block, position).map_or(0, |o| o.points());
    if let Some(position) = board.legal_positions(block).max_by_key(points) {
        board.drop_block(block, position).expect("the position is legal");
    }
}
