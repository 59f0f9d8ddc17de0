//! A case in the statement's own terms: the Python that makes the call, and the value that it must
//! return.
//!
//! ```text
//! board = Board.make_board(4, {(1, 1), (4, 4)})
//! blocks = [Block.make_block(dots) for dots in [{(0, 0), (1, 0), (2, 0)}]]
//! Game.highest_score(board, blocks, 0)
//! ```

use stickler_games::tenten::{Block, Position};

use super::answer::Answer;
use super::case::Case;
use super::problem::Task;
use super::question::Question;
use crate::engine::ruling::Exhibit;

/// Wide enough that a random problem of the default size is shown whole.
const WIDTH: usize = 110;
/// Lists are cut off after this many items, which is already more than a report shows.
const MOST_ITEMS: usize = 200;

pub(super) fn exhibits(case: &Case, given: Option<&Answer>) -> Vec<Exhibit> {
    let question = &case.question;
    let mut values = wrapped(&format!("expected {}", value(question, &case.right)));
    values.extend(given.map(|given| wrapped(&format!("returned {}", value(question, given)))));
    vec![Exhibit::new("the call in Python", call(question)), Exhibit::new("its value", values)]
}

fn call(Question { board, blocks, task, .. }: &Question) -> String {
    let dots = |block: &Block| set(block.dots().iter().map(|dot| Position::new(dot.right, dot.up)));
    let blocks = items(blocks.iter().map(dots));
    let lines = [
        format!("board = Board.make_board({}, {})", board.size(), set(board.filled())),
        format!("blocks = [Block.make_block(dots) for dots in [{blocks}]]"),
        match task {
            Task::Highest { start } => format!("Game.highest_score(board, blocks, {start})"),
            Task::Greedy => "Game.play_greedy(board, blocks)".to_owned(),
        },
    ];
    lines.map(|line| wrapped(&line)).concat()
}

fn value(question: &Question, answer: &Answer) -> String {
    let positions = answer.positions.iter().copied();
    match (question.task, answer.score) {
        (Task::Highest { .. }, None) => "(None, None)".to_owned(),
        (Task::Highest { .. }, Some(score)) => format!("({score}, [{}])", items(positions)),
        (Task::Greedy, score) => {
            let score = score.map_or("None".to_owned(), |score| score.to_string());
            format!("{score}, leaving {} filled", set(positions))
        }
    }
}

fn set(cells: impl Iterator<Item = Position>) -> String {
    match items(cells).as_str() {
        "" => "set()".to_owned(),
        cells => format!("{{{cells}}}"),
    }
}

fn items(mut all: impl Iterator<Item = impl ToString>) -> String {
    let mut shown: Vec<String> =
        all.by_ref().take(MOST_ITEMS).map(|item| item.to_string()).collect();
    shown.extend(all.next().map(|_| "...".to_owned()));
    shown.join(", ")
}

/// Wraps `line`, breaking it only between the items of its lists, where Python allows a break.
fn wrapped(line: &str) -> String {
    let parts = line.split_inclusive("), ").flat_map(|part| part.split_inclusive("}, "));
    let (mut text, mut start) = (String::new(), 0);
    for part in parts {
        if text.len() > start && text.len() - start + part.len() > WIDTH {
            text.pop();
            start = text.len() + 1;
            text += "\n    ";
        }
        text += part;
    }
    text + "\n"
}
