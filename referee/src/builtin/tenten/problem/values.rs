//! The values that both formats spell alike: tasks, names of blocks, and numbers.

use std::fmt::Display;
use std::str::FromStr;

use stickler_games::tenten::{Block, Board, StandardBlock};

use super::Task;
use crate::io::text::quoted;

/// The most blocks in one file.
pub(super) const MAX_BLOCKS: usize = 2_000_000;

/// The task that a file's `task` and `start` ask for between them.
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
