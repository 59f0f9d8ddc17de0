//! A problem, and the values that both of its formats spell alike: tasks, blocks and numbers.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::json;
use stickler_games::tenten::{Block, Board, StandardBlock};

use crate::io::text::quoted;

/// The version of the JSON that is written, and the newest that is read.
pub(super) const FORMAT: u64 = 1;

/// The most blocks in one file.
pub(super) const MAX_BLOCKS: usize = 2_000_000;

/// A board and the blocks to drop on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub name: Option<String>,
    pub board: Board,
    pub blocks: Vec<Block>,
    /// `None` if the file names no task. A `start` alone asks for the highest score.
    pub task: Option<Task>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    /// The best way to drop the blocks from index `start` on. The index may be past the end.
    Highest { start: usize },
    /// Greedy play, three blocks at a time.
    Greedy,
}

impl Problem {
    /// The problem as one line of JSON, without a line ending.
    pub fn to_json(&self) -> String {
        let filled: Vec<_> = self.board.filled().map(|cell| [cell.column, cell.row]).collect();
        let dots = |block: &Block| block.dots().iter().map(|dot| [dot.right, dot.up]).collect();
        let blocks: Vec<Vec<_>> = self.blocks.iter().map(dots).collect();
        let name =
            self.name.as_ref().map_or(String::new(), |it| format!(r#""name":{},"#, json!(it)));
        let task = match self.task {
            Some(Task::Highest { start }) => format!(r#""task":"highest","start":{start},"#),
            Some(Task::Greedy) => r#""task":"greedy","#.to_owned(),
            None => String::new(),
        };
        let (size, filled, blocks) = (self.board.size(), json!(filled), json!(blocks));
        let position = format!(r#""size":{size},"filled":{filled},"blocks":{blocks}"#);
        format!(r#"{{"format":{FORMAT},{name}{task}{position}}}"#)
    }
}

/// Combines a file's `task` and `start` fields into one task.
pub(super) fn task(word: Option<&str>, start: Option<usize>) -> Result<Option<Task>, String> {
    match (word.map(str::to_ascii_lowercase).as_deref(), start) {
        (None, None) => Ok(None),
        (None | Some("highest"), _) => Ok(Some(Task::Highest { start: start.unwrap_or(0) })),
        (Some("greedy"), None | Some(0)) => Ok(Some(Task::Greedy)),
        (Some("greedy"), _) => Err("the greedy task takes no start".to_owned()),
        (Some(other), _) => {
            Err(format!(r#"the task is {}; expected "highest" or "greedy""#, quoted(other)))
        }
    }
}

/// The standard block called `name`, with its anchor on a dot.
pub(super) fn named_block(name: &str) -> Result<Block, String> {
    let standard = StandardBlock::named(name).ok_or_else(|| {
        let names = StandardBlock::ALL.map(StandardBlock::name).join(", ");
        format!("no block is called {}; expected one of {names}", quoted(name))
    })?;
    Ok(standard.block().anchored_on_dot())
}

pub(super) fn empty_board(size: &str) -> Result<Board, String> {
    let size = number(size, "the board's size", format_args!("1 to {}", Board::MAX_SIZE))?;
    Board::new(size).map_err(|e| e.to_string())
}

pub(super) fn start_index(text: &str) -> Result<usize, String> {
    number(text, "start", "a block's index, counted from 0")
}

/// One number of a cell or of a dot's offset.
pub(super) fn coordinate(text: &str) -> Result<i32, String> {
    let most = Block::MAX_OFFSET;
    number(text, "a coordinate", format_args!("a whole number from -{most} to {most}"))
}

pub(super) fn too_many_blocks() -> String {
    format!("the file has more than the limit of {MAX_BLOCKS} blocks")
}

fn number<T: FromStr>(text: &str, what: &str, expected: impl Display) -> Result<T, String> {
    // Programs that keep numbers as floats write 5 as 5.0.
    let whole = text.strip_suffix(".0").unwrap_or(text);
    whole.parse().map_err(|_| format!("{what} is {}; expected {expected}", quoted(text)))
}
