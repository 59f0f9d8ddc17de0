//! A round as terminal text: the question, then the bot's answer above the right one.
//!
//! Each part is a heading over labelled drawings, which wrap like words. Long lists are cut down
//! to the drops around the first one on which the two answers differ.

use anstream::adapter::strip_str;

use super::answer::Answer;
use super::case::Case;
use super::draw;
use super::problem::Task;
use super::question::{Question, Step};
use crate::io::text::counted;

/// The most blocks, or drops, in one part.
const SHOWN: usize = 12;
/// This width fits an 80-column terminal after a report's indent.
const WIDTH: usize = 72;

pub(super) fn scene(case: &Case, given: Option<&Answer>) -> String {
    let question = &case.question;
    let mut parts = vec![problem(question)];
    match (given, question.task) {
        (None, _) => {}
        (Some(given), Task::Highest { .. }) => {
            let mut skipped = 0;
            if given != &case.right {
                let illegal = given.steps(question).position(|step| step.outcome.is_err());
                let wrong_drop = illegal.or(given.first_difference(&case.right));
                let end = wrong_drop.map_or(given.positions.len(), |index| index + 1);
                skipped = end.saturating_sub(SHOWN);
                parts.push(drops("the bot's drops", given.steps(question), skipped));
            }
            parts.push(drops("the right drops", case.right_steps(), skipped));
        }
        (Some(given), Task::Greedy) => {
            parts.push(drops("the right drops", case.right_steps(), 0));
            let boards = [
                format!("the bot's\n{}", draw::board(&given.final_board(question))),
                format!("the right one\n{}", draw::board(&case.solution.board)),
            ];
            parts.push(part("the board afterwards", boards.into_iter()));
        }
    }
    parts.join("\n\n")
}

fn problem(question: &Question) -> String {
    let heading = match question.task {
        Task::Highest { start: 0 } => "highest score".to_owned(),
        Task::Highest { start } => format!("highest score, skipping {}", counted(start, "block")),
        Task::Greedy if question.any_order => "greedy play, each group in any order".to_owned(),
        Task::Greedy => "greedy play".to_owned(),
    };
    let blocks = question.blocks_to_drop().iter().zip(question.first() + 1..);
    let blocks = cut(blocks, |(block, number)| format!("block {number}\n{}", draw::block(block)));
    part(&heading, [format!("board\n{}", draw::board(&question.board))].into_iter().chain(blocks))
}

fn drops<'a>(heading: &str, steps: impl Iterator<Item = Step<'a>>, skipped: usize) -> String {
    let drawings = cut(steps.skip(skipped), |step| {
        let Step { number, block, position, before, outcome, .. } = step;
        let result = match outcome {
            Ok(outcome) if outcome.lines() == 0 => format!("+{}", outcome.points()),
            Ok(outcome) => format!("+{}, {}", outcome.points(), counted(outcome.lines(), "line")),
            Err(_) => "illegal".to_owned(),
        };
        format!("block {number} at {position}\n{result}\n{}", draw::drop(&before, block, position))
    });
    part(heading, drawings.into_iter())
}

/// Drawings of the first few items, and a count of the rest.
fn cut<T>(mut items: impl Iterator<Item = T>, draw: impl Fn(T) -> String) -> Vec<String> {
    let mut drawings: Vec<String> = items.by_ref().take(SHOWN).map(draw).collect();
    drawings.extend(Some(items.count()).filter(|&rest| rest > 0).map(|n| format!("and {n} more")));
    drawings
}

fn part(heading: &str, drawings: impl Iterator<Item = String>) -> String {
    let fits = |row: &str| strip_str(row).to_string().lines().all(|line| line.len() <= WIDTH);
    let mut rows: Vec<String> = Vec::new();
    for drawing in drawings {
        let longer = rows.last().map(|row| draw::side_by_side(&[row, &drawing]));
        match (rows.last_mut(), longer.filter(|row| fits(row))) {
            (Some(row), Some(longer)) => *row = longer,
            _ => rows.push(drawing),
        }
    }
    if rows.is_empty() {
        return format!("{heading}: none");
    }
    format!("{heading}:\n{}", rows.join("\n\n"))
}
