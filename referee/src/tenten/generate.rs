//! Random problems that are small, mostly solvable, and rich in what solvers get wrong.
//!
//! The board is scattered cells, often with a row and a column that the first block completes at
//! once. The blocks are then dealt by playing: each is one that fits where the earlier ones left
//! room. A problem that would cost a plain solver too much is dealt again on a fuller board.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use stickler_games::tenten::{Block, Board, Position, StandardBlock, play_greedy};

use super::Task;
use super::case::{Case, GROUP, Question};
use super::effort::is_small;
use crate::random::Random;

/// Deals before a problem is made small by skipping its first blocks instead.
const DEALS: u32 = 12;
/// Blocks that are looked at to find one that fits.
const DRAWS: usize = 30;
/// The share of cells that the first deal fills at most, and that the last one fills.
const SPARSE: f64 = 0.5;
const DENSE: f64 = 0.85;

pub(super) fn generate(
    sizes: RangeInclusive<usize>,
    blocks: RangeInclusive<usize>,
    random: &mut Random,
) -> Case {
    let (size, count) = (pick(sizes, random), pick(blocks, random));
    let task = match random.random_range(0..20u8) {
        0..9 => Task::Greedy,
        9..17 => Task::Highest { start: 0 },
        _ => Task::Highest { start: pick(0..=count + 1, random) },
    };
    let least = random.random_range(0.0..SPARSE);
    let mut deal_number = |number: u32| {
        let density = least + (DENSE - least) * f64::from(number) / f64::from(DEALS);
        deal(size, count, task, density, random)
    };
    if let Some(question) = (0..DEALS).map(&mut deal_number).find(is_small) {
        return Case::new(question);
    }
    let mut deals =
        (1..=count).map(|start| deal(size, count, Task::Highest { start }, DENSE, random));
    Case::new(deals.find(is_small).expect("with every block skipped there is nothing to search"))
}

/// The same number on 32-bit and 64-bit machines.
fn pick(range: RangeInclusive<usize>, random: &mut Random) -> usize {
    random.random_range(*range.start() as u32..=*range.end() as u32) as usize
}

fn deal(size: usize, count: usize, task: Task, density: f64, random: &mut Random) -> Question {
    let (board, opener) = opening(size, density, random);
    let mut question = Question { board: board.clone(), blocks: vec![opener; count], task };
    let first = question.first();
    // One problem in six has a block that was not chosen to fit.
    let blind = random.random_ratio(1, 6).then(|| pick(first..=count.max(first + 1) - 1, random));
    let (mut board, mut before_group) = (board.clone(), board);
    for index in 0..count {
        if index < first || blind == Some(index) {
            question.blocks[index] = any_block(random);
        } else if index > first {
            question.blocks[index] = fitting_block(&board, random);
        }
        if index >= first {
            drop_well(&mut board, &question.blocks[index]);
        }
        if task == Task::Greedy && (index + 1) % GROUP == 0 {
            play_greedy(&mut before_group, &question.blocks[index + 1 - GROUP..=index]);
            board = before_group.clone();
        }
    }
    question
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
