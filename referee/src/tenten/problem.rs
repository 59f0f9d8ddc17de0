//! A 1010 problem, and what its two file formats have in common. `docs/1010.md` describes them.

use std::str::FromStr;

use serde_json::json;
use stickler_games::tenten::{Block, Board, StandardBlock};

use super::{problem_json, problem_text};
use crate::source::{InputError, Source};
use crate::stored;
use crate::text::quoted;

/// The version of the JSON that is written, and the newest that is read.
pub(super) const FORMAT: u64 = 1;
/// The most blocks in one file.
pub(super) const MAX_BLOCKS: usize = 2_000_000;

/// A board and the blocks to drop on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// What the file calls it.
    pub name: Option<String>,
    /// The board before the first drop.
    pub board: Board,
    /// In the order of dropping.
    pub blocks: Vec<Block>,
    /// What to do with them, if the file says. A `start` alone asks for the highest score.
    pub task: Option<Task>,
}

/// What a problem asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    /// The best way to drop the blocks.
    Highest {
        /// The index of the first block to drop; it may be past the end.
        start: usize,
    },
    /// Greedy play, three blocks at a time.
    Greedy,
}

impl Problem {
    /// The problems of a file, at least one: typed text, a JSON object, or many JSON objects.
    pub fn read_all(source: &Source) -> Result<Vec<Problem>, InputError> {
        Ok(Problem::with_lines(source)?.into_iter().map(|(_, problem)| problem).collect())
    }

    /// The only problem of a file.
    pub fn read(source: &Source) -> Result<Problem, InputError> {
        let mut problems = Problem::with_lines(source)?;
        match problems.get(1) {
            Some(&(line, _)) => Err(source.error(line, "a second problem starts; expected one")),
            None => Ok(problems.swap_remove(0).1),
        }
    }

    pub(super) fn with_lines(source: &Source) -> Result<Vec<(usize, Problem)>, InputError> {
        stored::check_case_file(source)?;
        if source.looks_like_json() {
            problem_json::problems(source)
        } else {
            Ok(vec![(1, problem_text::problem(source)?)])
        }
    }

    /// The problem as one line of JSON, without a line ending.
    pub fn to_json(&self) -> String {
        let filled: Vec<_> = self.board.filled().map(|cell| [cell.column, cell.row]).collect();
        let dots = |block: &Block| block.dots().iter().map(|dot| [dot.right, dot.up]).collect();
        let blocks: Vec<Vec<_>> = self.blocks.iter().map(dots).collect();
        let name = self.name.as_ref().map(|name| format!(r#""name":{},"#, json!(name)));
        let task = self.task.map(|task| match task {
            Task::Highest { start } => format!(r#""task":"highest","start":{start},"#),
            Task::Greedy => r#""task":"greedy","#.to_owned(),
        });
        format!(
            r#"{{"format":{FORMAT},{}{}"size":{},"filled":{},"blocks":{}}}"#,
            name.unwrap_or_default(),
            task.unwrap_or_default(),
            self.board.size(),
            json!(filled),
            json!(blocks),
        )
    }
}

/// The blocks of a file: a JSON list of blocks, or a problem, which may leave out its board.
pub fn read_blocks(source: &Source) -> Result<Vec<Block>, InputError> {
    if source.lines().next().is_some_and(|line| line.text.starts_with('[')) {
        problem_json::blocks(source)
    } else {
        Ok(Problem::read(source)?.blocks)
    }
}

impl Task {
    /// The task that a file's `task` and `start` ask for between them.
    pub(super) fn of(word: Option<&str>, start: Option<usize>) -> Result<Option<Task>, String> {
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

fn number<T: FromStr>(
    text: &str,
    what: &str,
    expected: impl std::fmt::Display,
) -> Result<T, String> {
    // Programs that keep numbers as floats write 5 as 5.0.
    let whole = text.strip_suffix(".0").unwrap_or(text);
    whole.parse().map_err(|_| format!("{what} is {}; expected {expected}", quoted(text)))
}
