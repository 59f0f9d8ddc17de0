//! A 1010 problem, and its two file formats. `docs/games/1010.md` describes them.

mod drawing;
mod json;
mod text;
mod values;

use serde_json::json;
use stickler_games::tenten::{Block, Board};

use crate::io::source::{InputError, Source};
use crate::record::stored;

/// The version of the JSON that is written, and the newest that is read.
const FORMAT: u64 = 1;

/// A board and the blocks to drop on it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
    /// A problem with no name and no task.
    pub fn new(board: Board, blocks: Vec<Block>) -> Problem {
        Problem { name: None, board, blocks, task: None }
    }

    /// The only problem of a file.
    pub fn read(source: &Source) -> Result<Problem, InputError> {
        let mut problems = Problem::with_lines(source)?;
        match problems.get(1) {
            Some(&(line, _)) => Err(source.error(line, "a second problem starts; expected one")),
            None => Ok(problems.swap_remove(0).1),
        }
    }

    /// The problems of a file, at least one, each with the line where it starts.
    pub(super) fn with_lines(source: &Source) -> Result<Vec<(usize, Problem)>, InputError> {
        stored::check_case_file(source)?;
        if source.looks_like_json() {
            return json::problems(source);
        }
        let problem = text::problem(source).map_err(|(line, cause)| source.error(line, cause))?;
        Ok(vec![(1, problem)])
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
        json::blocks(source)
    } else {
        Ok(Problem::read(source)?.blocks)
    }
}
