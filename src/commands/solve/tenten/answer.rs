//! What a 1010 search came to, as text with a drawing of each drop, or as JSON.

use std::io::{self, Write};

use serde::Serialize;
use stickler_games::tenten::{Block, Board, Move, Order, Outcome, Position};
use stickler_referee::interrupt;
use stickler_referee::tenten::{Problem, draw};
use stickler_referee::text::counted;

use super::Mode;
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

pub(super) struct Answer<'a> {
    pub(super) problem: &'a Problem,
    pub(super) mode: Mode,
    /// If every block was dropped.
    pub(super) score: Option<u64>,
    /// In the order made. Greedy play has some even without a score.
    pub(super) moves: Vec<Move>,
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

impl Answer<'_> {
    /// The answer in one sentence.
    pub(super) fn verdict(&self) -> String {
        let stop = self.cut_short.map(|cause| match cause {
            Cause::Time => "the time limit was reached",
            Cause::Memory => "the memory cap was reached",
            Cause::Interrupt => "the search was interrupted",
        });
        let played = counted(self.moves.len(), "block");
        match (self.mode, self.score, stop) {
            (Mode::Highest { .. }, Some(score), None) => format!("highest score: {score}"),
            (Mode::Highest { .. }, Some(score), Some(stop)) => {
                format!("best score found: {score}, not proven best: {stop}")
            }
            (Mode::Highest { .. }, None, Some(stop)) => {
                format!("no sequence found, but not proven impossible: {stop}")
            }
            (Mode::Highest { start }, None, None) => {
                format!("no solution: {}", self.obstacle(start))
            }
            (Mode::Greedy(_), Some(score), _) => format!("greedy score: {score}"),
            (Mode::Greedy(_), None, Some(stop)) => format!("unfinished after {played}: {stop}"),
            (Mode::Greedy(_), None, None) => {
                let first = self.moves.len() + 1;
                format!(
                    "no solution: the group that starts with block {first} cannot be dropped whole"
                )
            }
        }
    }

    fn obstacle(&self, start: usize) -> String {
        let size = self.problem.board.size();
        let mut blocks = self.problem.blocks.iter().zip(1..).skip(start);
        match blocks.find(|(block, _)| block.width().max(block.height()) > size) {
            Some((_, number)) => format!("block {number} is too large for the board"),
            None => "the blocks cannot all be dropped".to_owned(),
        }
    }

    /// Stops early on a Ctrl-C that did not already stop the search.
    pub(super) fn print_text(&self) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        let (mut board, mut total) = (self.problem.board.clone(), 0);
        let drawn = DRAWN_CELLS / board.size().pow(2);
        for (count, &Move { block: index, position }) in self.moves.iter().enumerate() {
            if interrupt::requested() && self.cut_short != Some(Cause::Interrupt) {
                return Ok(());
            }
            let block = &self.problem.blocks[index];
            let drawings =
                (count < drawn).then(|| [draw::drop(&board, block, position), draw::block(block)]);
            let outcome = play(&mut board, block, position);
            total += outcome.points();
            if count == drawn {
                writeln!(out, "(the drops after the first {drawn} are not drawn)")?;
            }
            writeln!(
                out,
                "block {} at {position}: {}, total {total}",
                index + 1,
                points(block, outcome)
            )?;
            if let Some(drawings) = drawings {
                writeln!(out, "{}\n", draw::side_by_side(&drawings))?;
            }
        }
        let title = if self.moves.is_empty() { "the board" } else { "the board afterwards" };
        let style = match (self.cut_short, self.score) {
            (Some(_), _) => WARN,
            (None, Some(_)) => GOOD,
            (None, None) => BAD,
        };
        writeln!(out, "{title}\n{}\n\n{style}{}{style:#}", draw::board(&board), self.verdict())
    }

    pub(super) fn print_json(&self) -> io::Result<()> {
        let pair = |position: Position| [position.column, position.row];
        let mut board = self.problem.board.clone();
        for made in &self.moves {
            play(&mut board, &self.problem.blocks[made.block], made.position);
        }
        let mut by_block = self.moves.clone();
        by_block.sort_by_key(|made| made.block);
        let has_board = self.score.is_some() || matches!(self.mode, Mode::Greedy(_));
        let reordered = self.score.is_some() && matches!(self.mode, Mode::Greedy(Order::Any));
        let json = Json {
            format: 1,
            score: self.score,
            positions: self
                .score
                .map(|_| by_block.iter().map(|made| pair(made.position)).collect()),
            filled: has_board.then(|| board.filled().map(pair).collect()),
            proven: self.cut_short.is_none(),
            stopped: self.cut_short,
            order: reordered.then(|| self.moves.iter().map(|made| made.block).collect()),
        };
        say!("{}", serde_json::to_string(&json)?)
    }
}

fn play(board: &mut Board, block: &Block, position: Position) -> Outcome {
    board.drop_block(block, position).expect("a search makes only legal drops")
}

/// `13 points (3 dots, and 10 for row 4)`, or just `3 points`.
fn points(block: &Block, outcome: Outcome) -> String {
    let (dots, total) = (block.dots().len(), outcome.points() as usize);
    if outcome.lines() == 0 {
        return counted(total, "point");
    }
    let rows = outcome.rows().map(|row| format!("row {row}"));
    let lines: Vec<_> = rows.chain(outcome.columns().map(|x| format!("column {x}"))).collect();
    format!(
        "{total} points ({}, and {} for {})",
        counted(dots, "dot"),
        total - dots,
        lines.join(", ")
    )
}
