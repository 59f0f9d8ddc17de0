//! A reply of the protocol: a score or `none`, and then pairs of numbers.

use std::fmt;

use itertools::Itertools;
use stickler_games::tenten::{Board, Position};

use super::problem::Task;
use super::question::{Question, Step};
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::{counted, quoted};

/// A solver's answer, which may be wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// `None` for no solution.
    pub score: Option<u64>,
    /// For the highest score, each block's drop. For greedy play, the filled cells, sorted.
    pub positions: Vec<Position>,
}

impl Answer {
    /// Parses `line`, and checks that it has the form that `question` calls for.
    pub fn parse(line: &str, question: &Question) -> Result<Answer, Fault> {
        let mut words = line.split_ascii_whitespace();
        let score = words.next().unwrap_or_default();
        let score = (score != "none").then(|| score.parse()).transpose().map_err(|_| {
            let word = quoted(score);
            malformed("score-form", format!("the score is {word}; expected none or 0 and up"))
        })?;
        let numbers = words.map(coordinate).collect::<Result<Vec<_>, _>>()?;
        let (pairs, []) = numbers.as_chunks() else {
            let numbers = counted(numbers.len(), "number");
            let detail = format!("{numbers} after the score; expected pairs of column and row");
            return Err(malformed("pairs", detail));
        };
        let mut positions: Vec<Position> = pairs.iter().map(|&[x, y]| (x, y).into()).collect();
        if question.task == Task::Greedy {
            positions.sort_unstable();
            if let Some((twice, _)) = positions.iter().tuple_windows().find(|(a, b)| a == b) {
                return Err(malformed("cell-twice", format!("cell {twice} is listed twice")));
            }
        } else {
            check_drop_count(score, positions.len(), question)?;
        }
        Ok(Answer { score, positions })
    }

    /// Plays the answer's drops. An answer to greedy play has none.
    pub fn steps<'a>(&'a self, question: &'a Question) -> impl Iterator<Item = Step<'a>> {
        let positions = if question.task == Task::Greedy { &[] } else { &self.positions[..] };
        question.steps(question.drops(positions))
    }

    /// The index of the first drop that both answers make, but at different positions.
    pub fn first_difference(&self, other: &Answer) -> Option<usize> {
        self.positions.iter().zip(&other.positions).position(|(own, other)| own != other)
    }

    /// The board that the answer leads to. Listed cells that lie off the board are ignored.
    pub fn final_board(&self, question: &Question) -> Board {
        if question.task != Task::Greedy {
            return question.board_after(question.drops(&self.positions));
        }
        let cells = self.positions.iter().copied().filter(|&cell| question.board.contains(cell));
        Board::with_filled(question.board.size(), cells).expect("the cells are on the board")
    }

    /// The score as the protocol writes it.
    pub fn score_text(&self) -> String {
        self.score.map_or("none".to_owned(), |score| score.to_string())
    }
}

fn coordinate(word: &str) -> Result<i32, Fault> {
    word.parse().map_err(|_| {
        let word = quoted(word);
        malformed("number-form", format!("a column or row is {word}; expected a 32-bit integer"))
    })
}

fn check_drop_count(score: Option<u64>, given: usize, question: &Question) -> Result<(), Fault> {
    let (drops, due) = (counted(given, "drop"), question.blocks_to_drop().len());
    let detail = match (score, question.task) {
        (None, _) if given == 0 => return Ok(()),
        (None, _) => format!("{drops} after none; expected nothing more"),
        _ if given == due => return Ok(()),
        (_, Task::Highest { start: start @ 1.. }) => {
            format!("{drops} after the score; expected {due}, as start is {start}")
        }
        _ => format!("{drops} after the score; expected {due}, one for each block"),
    };
    Err(malformed("drop-count", detail))
}

fn malformed(rule: &'static str, detail: String) -> Fault {
    Fault::new(Verdict::Malformed, rule, detail)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.score_text())?;
        self.positions.iter().try_for_each(|Position { column, row }| write!(f, " {column} {row}"))
    }
}
