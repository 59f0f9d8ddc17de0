//! The 1010 bot: reads problem after problem, and answers each in one line.
//!
//! ```text
//! highest 0          the task: `highest START` or `greedy`
//! 4                  the board's size
//! 2 1 1 4 4          the number of filled cells, then each one's column and row
//! 1                  the number of blocks
//! 3 0 0 1 0 2 0      for each block: the number of dots, then each one's offsets
//! ```
//!
//! The reply is the score or `none`, then the drops for `highest` or the filled cells for `greedy`.

use std::io::{BufRead, Write};

use stickler_games::tenten::{
    Block, Board, Control, Ending, Position, highest_score_with, play_greedy, play_greedy_any_order,
};

use crate::Error;
use crate::input::Input;

/// The most blocks in one problem.
const MAX_BLOCKS: usize = 2_000_000;
/// Room for the largest block: a count, then dots as long as ` -100000 -100000`.
const MAX_LINE: usize = 16 * (1 + Block::MAX_DOTS);
/// The search's memory, well inside a judge's usual 768 MB.
const MEMORY: usize = 512 << 20;

enum Task {
    Highest { start: usize },
    Greedy,
}

/// Answers problems until `end`, or the end of the input.
pub fn play(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    answer(input, output, play_greedy)
}

/// Like [`play`], where greedy play may reorder each group.
pub fn play_any_order(input: impl BufRead, output: impl Write) -> Result<(), Error> {
    answer(input, output, play_greedy_any_order)
}

fn answer(
    input: impl BufRead,
    mut output: impl Write,
    greedy: fn(&mut Board, &[Block]) -> Option<u64>,
) -> Result<(), Error> {
    let mut input = Input::with_max_line(input, MAX_LINE);
    while let Some(task) = read_task(&mut input)? {
        let size = input.number("the board's size", 1..=Board::MAX_SIZE)?;
        let filled = read_pairs(&mut input, "the filled cells")?;
        let mut board = Board::with_filled(size, filled).map_err(|e| input.error(e))?;
        let count = input.number("the number of blocks", 0..=MAX_BLOCKS)?;
        let blocks = (0..count).map(|_| read_block(&mut input)).collect::<Result<Vec<_>, _>>()?;

        let (score, positions) = match task {
            Task::Highest { start } => {
                let control = Control::default().with_memory(MEMORY);
                let search = highest_score_with(&board, &blocks, start, control);
                if search.ending != Ending::Proven {
                    return Err(input.error("the search for the highest score ran out of memory"));
                }
                search.best.map_or((None, Vec::new()), |best| (Some(best.score), best.positions))
            }
            Task::Greedy => (greedy(&mut board, &blocks), board.filled().collect()),
        };
        let mut reply = score.map_or_else(|| "none".to_owned(), |score| score.to_string());
        reply.extend(positions.iter().map(|Position { column, row }| format!(" {column} {row}")));
        writeln!(output, "{reply}")?;
        output.flush()?;
    }
    Ok(())
}

fn read_task(input: &mut Input<impl BufRead>) -> Result<Option<Task>, Error> {
    if !input.has_turn()? {
        return Ok(None);
    }
    let line = input.line("a task")?;
    let task = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["end"] => return Ok(None),
        ["greedy"] => Some(Task::Greedy),
        ["highest", start] => start.parse().ok().map(|start| Task::Highest { start }),
        _ => None,
    };
    task.map(Some).ok_or_else(|| input.error("expected `highest START`, `greedy` or `end`"))
}

fn read_block(input: &mut Input<impl BufRead>) -> Result<Block, Error> {
    Block::new(read_pairs(input, "a block's dots")?).map_err(|e| input.error(e))
}

/// A line with a count, and then that many pairs of numbers.
fn read_pairs(input: &mut Input<impl BufRead>, what: &str) -> Result<Vec<(i32, i32)>, Error> {
    let line = input.line(what)?;
    let numbers: Result<Vec<i32>, _> = line.split_whitespace().map(str::parse).collect();
    match numbers.as_deref() {
        Ok([count, rest @ ..]) if 2 * i64::from(*count) == rest.len() as i64 => {
            Ok(rest.chunks(2).map(|pair| (pair[0], pair[1])).collect())
        }
        _ => Err(input.error(format_args!("expected {what}: a count, then that many pairs"))),
    }
}
