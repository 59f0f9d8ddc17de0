//! Simpler versions of a problem: fewer blocks first, then a smaller board, smaller blocks, fewer
//! filled cells, and anchors on their blocks.
//!
//! A mistake often needs the board that earlier drops leave, so leading blocks are not only
//! removed but also played, as the right answer plays them.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use stickler_games::tenten::{Block, Board, GROUP, Position};

use super::case::Case;
use super::effort::is_small;
use super::problem::Task;
use super::question::Question;

/// Every version is small enough for a plain solver, and has a lower [`weight`] so shrinking ends.
pub fn simpler(case: &Case) -> Vec<Arc<Case>> {
    let question = &case.question;
    let all =
        [fewer_blocks(case), smaller_boards(case), fewer_cells(question), plainer_blocks(question)];
    let is_simpler = |it: &Question| weight(it) < weight(question) && !has_full_line(&it.board);
    all.into_iter().flatten().filter(is_simpler).unique().filter(is_small).map(Case::new).collect()
}

/// Lists each anchor that is off its block, and a start past the end, with a copy that corrects it.
pub fn oddities(question: &Question) -> Vec<(String, Arc<Case>)> {
    let mut oddities = Vec::new();
    if matches!(question.task, Task::Highest { start } if start > question.first()) {
        let task = Task::Highest { start: question.first() };
        let what = "a start beyond the number of blocks".to_owned();
        oddities.push((what, Question { task, ..question.clone() }));
    }
    if is_small(question) {
        let blocks = question.blocks.iter().enumerate();
        for (index, block) in blocks.filter(|(_, block)| **block != block.anchored_on_dot()) {
            let mut plainer = question.clone();
            plainer.blocks[index] = block.anchored_on_dot();
            oddities.push((format!("the anchor of block {} off its dots", index + 1), plainer));
        }
    }
    oddities.into_iter().map(|(what, plainer)| (what, Case::new(plainer))).collect()
}

fn weight(question: &Question) -> impl Ord + use<> {
    let Question { board, blocks, task, .. } = question;
    let start = if let Task::Highest { start } = *task { start } else { 0 };
    let dots: usize = blocks.iter().map(|block| block.dots().len()).sum();
    let off_anchors = blocks.iter().filter(|block| **block != block.anchored_on_dot()).count();
    (blocks.len(), start, board.size(), dots, board.filled().count(), off_anchors)
}

/// Real play never leaves a full line on the board, so one would make a puzzling example.
fn has_full_line(board: &Board) -> bool {
    let lines = || 1..=board.size() as i32;
    let is_filled = |column, row| board.is_filled(Position::new(column, row));
    lines().any(|a| lines().all(|b| is_filled(a, b)) || lines().all(|b| is_filled(b, a)))
}

fn fewer_blocks(case: &Case) -> Vec<Question> {
    let question = &case.question;
    let starting = |start| match question.task {
        Task::Highest { .. } => Task::Highest { start },
        Task::Greedy => Task::Greedy,
    };
    let (first, to_drop) = (question.first(), question.blocks_to_drop());
    let mut boards: Vec<Board> = case.right_steps().map(|step| step.before).collect();
    // The board on which greedy play fails, or on which nothing can be dropped.
    boards.extend(case.right.score.is_none().then(|| case.solution.board.clone()));
    let stretch = |from: usize, length: usize| {
        let blocks = to_drop.iter().skip(from).take(length).cloned().collect();
        Some(Question { board: boards.get(from)?.clone(), blocks, task: starting(0), ..*question })
    };
    let stride = if question.task == Task::Greedy { GROUP } else { 1 };
    let groups = (0..boards.len()).step_by(stride).map(|from| stretch(from, stride));
    let pairs = (0..boards.len()).map(|from| stretch(from, 2));
    let tails = [0, stride, 1].map(|from| stretch(from, to_drop.len()));
    let without = (0..question.blocks.len()).rev().map(|index| {
        let mut blocks = question.blocks.clone();
        blocks.remove(index);
        let task = match question.task {
            Task::Highest { start } if index < start => starting(start - 1),
            task => task,
        };
        Question { board: question.board.clone(), blocks, task, ..*question }
    });
    let not_past_the_end = Question { task: starting(first), ..question.clone() };
    groups.chain(pairs).chain(tails).flatten().chain(without).chain([not_past_the_end]).collect()
}

/// Boards with a column and a row taken out: at an edge, or where no right drop lands.
fn smaller_boards(case: &Case) -> Vec<Question> {
    let question = &case.question;
    let size = question.board.size();
    let used: Vec<Position> =
        case.right_steps().flat_map(|step| step.block.cells_at(step.position)).collect();
    let choices = |axis: fn(&Position) -> i32| {
        let unused = (1..=size as i32).rfind(|&line| used.iter().all(|cell| axis(cell) != line));
        unused.into_iter().chain([size as i32, 1])
    };
    let without = |(x, y)| {
        let kept = question.board.filled().filter(|cell| cell.column != x && cell.row != y);
        let closed = |line: i32, cut: i32| line - i32::from(line > cut);
        let moved = kept.map(|cell| (closed(cell.column, x), closed(cell.row, y)));
        Some(Question { board: Board::with_filled(size - 1, moved).ok()?, ..question.clone() })
    };
    iproduct!(choices(|cell| cell.column), choices(|cell| cell.row)).filter_map(without).collect()
}

/// Boards with filled cells removed: all of them, then each half, each quarter, and so on.
fn fewer_cells(question: &Question) -> Vec<Question> {
    let cells: Vec<Position> = question.board.filled().collect();
    let lengths = std::iter::successors(Some(cells.len()), |length| Some(length / 2));
    let runs = lengths.take_while(|&length| length > 0).flat_map(|length| cells.chunks(length));
    runs.filter_map(|run| {
        let kept = cells.iter().copied().filter(|cell| !run.contains(cell));
        let board = Board::with_filled(question.board.size(), kept).ok()?;
        Some(Question { board, ..question.clone() })
    })
    .collect()
}

/// Versions in which one block becomes a single dot, loses a dot, or gets its anchor on a dot.
fn plainer_blocks(question: &Question) -> Vec<Question> {
    let mut versions = Vec::new();
    for (index, block) in question.blocks.iter().enumerate() {
        let dots = || block.dots().iter().copied();
        let less_one = dots().map(|gone| Block::new(dots().filter(|&dot| dot != gone)));
        let smaller = [Block::new([(0, 0)])].into_iter().chain(less_one).flatten();
        for plainer in smaller.chain([block.anchored_on_dot()]) {
            let mut version = question.clone();
            version.blocks[index] = plainer;
            versions.push(version);
        }
    }
    versions
}
