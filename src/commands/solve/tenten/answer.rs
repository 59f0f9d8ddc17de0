//! Prints the result of a 1010 search, as text with a drawing of each drop, or as JSON.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use stickler_games::tenten::{Block, Outcome, Position};
use stickler_referee::interrupt;
use stickler_referee::tenten::{Question, Solution, Step, Task, draw};
use stickler_referee::text::counted;

use crate::console::{BAD, GOOD, WARN};

/// Drops are drawn until their boards add up to this many cells, and from then on only listed.
const DRAWN_CELLS: usize = 4_000_000;

/// Why a search was cut short.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Cause {
    Time,
    Memory,
    Interrupt,
}

pub(super) struct Answer {
    pub(super) question: Question,
    pub(super) solution: Solution,
    pub(super) cut_short: Option<Cause>,
}

#[derive(Serialize)]
struct Json {
    format: u32,
    score: Option<u64>,
    positions: Option<Vec<[i32; 2]>>,
    filled: Option<Vec<[i32; 2]>>,
    proven: bool,
    stopped: Option<Cause>,
    order: Option<Vec<usize>>,
}

impl Answer {
    /// The answer in one sentence.
    pub(super) fn verdict(&self) -> String {
        let stop = self.cut_short.map(|cause| match cause {
            Cause::Time => "the time limit was reached",
            Cause::Memory => "the memory cap was reached",
            Cause::Interrupt => "the search was interrupted",
        });
        let Solution { score, moves, .. } = &self.solution;
        match (self.question.task, score, stop) {
            (Task::Highest { .. }, Some(score), None) => format!("highest score: {score}"),
            (Task::Highest { .. }, Some(score), Some(stop)) => {
                format!("best score found: {score}, not proven best: {stop}")
            }
            (Task::Highest { .. }, None, Some(stop)) => {
                format!("no sequence found, but not proven impossible: {stop}")
            }
            (Task::Highest { start }, None, None) => {
                let size = self.question.board.size();
                let mut blocks = self.question.blocks.iter().zip(1..).skip(start);
                match blocks.find(|(block, _)| block.width().max(block.height()) > size) {
                    Some((_, n)) => format!("no solution: block {n} is too large for the board"),
                    None => "no solution: the blocks cannot all be dropped".to_owned(),
                }
            }
            (Task::Greedy, Some(score), _) => format!("greedy score: {score}"),
            (Task::Greedy, None, Some(stop)) => {
                format!("unfinished after {}: {stop}", counted(moves.len(), "block"))
            }
            (Task::Greedy, None, None) => {
                let group = format!("the group that starts with block {}", moves.len() + 1);
                format!("no solution: {group} cannot be dropped whole")
            }
        }
    }

    /// Printing stops early on Ctrl-C, unless that Ctrl-C is what stopped the search.
    pub(super) fn print_text(&self) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        let Solution { score, moves, board, .. } = &self.solution;
        let drawn = DRAWN_CELLS / board.size().pow(2);
        for (count, step) in self.question.steps(moves.iter().copied()).enumerate() {
            if interrupt::requested() && self.cut_short != Some(Cause::Interrupt) {
                return Ok(());
            }
            if count == drawn {
                writeln!(out, "(the drops after the first {drawn} are not drawn)")?;
            }
            let Step { number, block, position, before, outcome, total } = step;
            let points = points(block, outcome.expect("a search makes only legal drops"));
            writeln!(out, "block {number} at {position}: {points}, total {total}")?;
            if count < drawn {
                let drawings = [draw::drop(&before, block, position), draw::block(block)];
                writeln!(out, "{}\n", draw::side_by_side(&drawings))?;
            }
        }
        let title = if moves.is_empty() { "the board" } else { "the board afterwards" };
        let style = match (self.cut_short, score) {
            (Some(_), _) => WARN,
            (None, Some(_)) => GOOD,
            (None, None) => BAD,
        };
        writeln!(out, "{title}\n{}\n\n{style}{}{style:#}", draw::board(board), self.verdict())
    }

    pub(super) fn print_json(&self) -> io::Result<()> {
        let pair = |position: Position| [position.column, position.row];
        let Solution { score, ref moves, ref board, .. } = self.solution;
        let by_block = moves.iter().sorted_by_key(|made| made.block);
        let has_board = score.is_some() || self.question.task == Task::Greedy;
        let reordered = score.is_some() && self.question.any_order;
        let json = Json {
            format: 1,
            score,
            positions: score.map(|_| by_block.map(|made| pair(made.position)).collect()),
            filled: has_board.then(|| board.filled().map(pair).collect()),
            proven: self.cut_short.is_none(),
            stopped: self.cut_short,
            order: reordered.then(|| moves.iter().map(|made| made.block).collect()),
        };
        say!("{}", serde_json::to_string(&json)?)
    }
}

/// `13 points (3 dots, and 10 for row 4)`, or just `3 points`.
fn points(block: &Block, outcome: Outcome) -> String {
    let (dots, total) = (block.dots().len(), outcome.points() as usize);
    if outcome.lines() == 0 {
        return counted(total, "point");
    }
    let rows = outcome.rows().map(|row| format!("row {row}"));
    let lines = rows.chain(outcome.columns().map(|x| format!("column {x}"))).join(", ");
    format!("{total} points ({}, and {} for {lines})", counted(dots, "dot"), total - dots)
}
