//! The rule that a wrong answer most likely overlooks. A hint is given only where the answer shows
//! signs of that very mistake, because a false lead costs more than none.

use stickler_games::tenten::{GROUP, Outcome, Position};

use super::diagnose::failing_group;
use crate::builtin::tenten::Task;
use crate::builtin::tenten::case::{Answer, Case, Step};
use crate::io::text::counted;

/// At most one line about `given`, which is not the right answer.
pub(super) fn hint(case: &Case, given: &Answer) -> Option<String> {
    match case.question().task {
        Task::Highest { .. } => for_highest(case, given),
        Task::Greedy => other_order(case, given).or_else(|| for_greedy(case, given)),
    }
}

fn for_highest(case: &Case, given: &Answer) -> Option<String> {
    let own: Vec<Step> = given.steps(case.question()).collect();
    let right: Vec<Step> = case.right_steps().collect();
    if own.iter().any(|step| step.outcome.is_err()) {
        return None;
    }
    if let Some(claimed) = given.score.filter(|&claimed| claimed != points(&own)) {
        return scoring(&own, claimed);
    }
    let tie = || {
        let index = given.first_difference(case.right())?;
        let by_row = |step: &Step| (step.position.row, step.position.column);
        Some(if by_row(&own[index]) < by_row(&right[index]) {
            "in a tie the lower column wins, and the row counts only within a column".to_owned()
        } else {
            "in a tie the first drop that differs decides: lower column, then lower row".to_owned()
        })
    };
    let anchor = off_board_anchor(&right).filter(|_| off_board_anchor(&own).is_none());
    anchor.or_else(|| tie().filter(|_| given.score == case.right().score))
}

/// The course's editions differ on whether a group may be reordered.
fn other_order(case: &Case, given: &Answer) -> Option<String> {
    let hint = if case.question().any_order {
        "this fits play with each group in the order given, but --any-order asks for its best order"
    } else {
        "this fits play that reorders each group of three: if your edition of the course \
         asks for that, add --any-order"
    };
    // A score that only the other rule gives is sign enough, even if a tie then went another way.
    let other = case.reordered()?;
    let by_score = given.score.is_some() && given.score != case.right().score;
    let matches = other.right() == given || by_score && other.right().score == given.score;
    matches.then(|| hint.to_owned())
}

fn for_greedy(case: &Case, given: &Answer) -> Option<String> {
    let right: Vec<Step> = case.right_steps().collect();
    let count = case.question().blocks.len();
    let (in_whole_groups, short) = (count - count % GROUP, count % GROUP);
    if short > 0 && right.get(..in_whole_groups).is_some_and(|s| given.score == Some(points(s))) {
        return Some(format!("the last group, of {}, is played too", counted(short, "block")));
    }
    match (given.score, case.right().score) {
        (None, None) => {
            let is_kept = |cell: &Position| given.positions.binary_search(cell).is_ok();
            let group = failing_group(case);
            let rule = format!("play stops at {group}, and drops nothing of a group that fails");
            case.right().positions.iter().all(is_kept).then_some(rule)
        }
        (None, Some(_)) => off_board_anchor(&right),
        (Some(claimed), Some(_)) => scoring(&right, claimed),
        (Some(_), None) => None,
    }
}

/// Why `steps` may have been counted as `claimed`.
fn scoring(steps: &[Step], claimed: u64) -> Option<String> {
    let outcomes = || steps.iter().filter_map(|step| step.outcome.ok());
    let dots: usize = steps.iter().map(|step| step.block.dots().len()).sum();
    let without_bonus = dots + 10 * outcomes().map(Outcome::lines).sum::<usize>();
    let crosses = |outcome: Outcome| outcome.rows().next().and(outcome.columns().next()).is_some();
    if claimed >= points(steps) {
        None
    } else if claimed == without_bonus as u64 {
        Some("the lines of one drop score 10 + 20 + 30 and so on, not 10 each".to_owned())
    } else {
        let number = steps.iter().find(|step| step.outcome.is_ok_and(crosses))?.number;
        Some(format!("block {number} fills a row and a column: find both before clearing either"))
    }
}

fn off_board_anchor(steps: &[Step]) -> Option<String> {
    let Step { number, position, .. } = steps.iter().find(|s| !s.before.contains(s.position))?;
    Some(format!("block {number} belongs at {position}: an anchor may lie off the board"))
}

fn points(steps: &[Step]) -> u64 {
    steps.last().map_or(0, |step| step.total)
}
