//! Says what is wrong with a well-formed answer, starting from the most basic mistake: drops must
//! be legal, then add up to their score, then be the best, and then be the first of the best.

use stickler_games::tenten::{GROUP, IllegalDrop, Position};

use crate::builtin::tenten::Task;
use crate::builtin::tenten::case::{Answer, Case};
use crate::engine::verdict::{Fault, Verdict};

/// The most cells that a message lists.
const LISTED_CELLS: usize = 4;

/// Passes only the right answer.
pub(super) fn diagnose(case: &Case, given: &Answer) -> Result<(), Fault> {
    let mistake = match case.question().task {
        Task::Highest { .. } => in_highest(case, given),
        Task::Greedy => in_greedy(case, given),
    };
    mistake.map_or(Ok(()), |(rule, detail)| Err(Fault::new(Verdict::WrongAnswer, rule, detail)))
}

/// A rule, and how it was broken.
type Mistake = (&'static str, String);

fn in_highest(case: &Case, given: &Answer) -> Option<Mistake> {
    let right = case.right();
    let Some(claimed) = given.score else {
        return Some(("missed-solution", missed(right.score?)));
    };
    let mut total = 0;
    for step in given.steps(case.question()) {
        if let Err(why) = step.outcome {
            let off_board = matches!(why, IllegalDrop::OffBoard { .. });
            let detail =
                format!("illegal drop of block {} at {}: {why}", step.number, step.position);
            return Some((if off_board { "drop-off-board" } else { "drop-on-filled" }, detail));
        }
        total = step.total;
    }
    if claimed != total {
        let detail = format!("the score is given as {claimed}, but its own drops score {total}");
        return Some(("miscounted", detail));
    }
    if let Some(best) = right.score.filter(|&best| best != total) {
        let detail = format!("the drops are legal and score {total}, but the best score is {best}");
        return Some(("not-best", detail));
    }
    let index = given.first_difference(right)?;
    let number = case.question().first() + index + 1;
    let (due, other) = (right.positions[index], given.positions[index]);
    let detail = format!(
        "{total} is the best score, but the tie-break puts block {number} at {due}, not at {other}"
    );
    Some(("tie-break", detail))
}

/// A wrong board names the rule even if the score is wrong too. A misplaced group can spoil a later
/// group's score, and this way it still breaks the same rule when shrinking leaves it alone.
fn in_greedy(case: &Case, given: &Answer) -> Option<Mistake> {
    let score = match (given.score, case.right().score) {
        (given, right) if given == right => None,
        (Some(claimed), Some(right)) => Some((
            "greedy-score",
            format!("the score is {claimed}, but greedy play scores {right}"),
        )),
        (_, Some(right)) => Some(("greedy-missed-solution", missed(right))),
        (_, None) => {
            let detail = format!("a score, but {} cannot be dropped", failing_group(case));
            Some(("greedy-failing-group", detail))
        }
    };
    let (given, right) = (&given.positions, &case.right().positions);
    if given == right {
        return score;
    }
    let differences = [(right, given, "filled"), (given, right, "empty")];
    let board = differences.map(|(cells, others, state)| {
        let only = cells.iter().filter(|cell| others.binary_search(cell).is_err());
        let (on, off): (Vec<_>, Vec<_>) = only.partition(|c| case.board_after().contains(**c));
        [listed(&on, &format!("should be {state}")), listed(&off, "cannot be on this board")]
    });
    let board = board.into_iter().flatten().flatten().collect::<Vec<_>>().join("; ");
    let detail = match score {
        Some((_, score)) => format!("{score}; the board is wrong too: {board}"),
        None => format!("wrong board after greedy play: {board}"),
    };
    Some(("greedy-board", detail))
}

fn missed(score: u64) -> String {
    format!("none, but there is a solution, which scores {score}")
}

fn listed(cells: &[Position], what: &str) -> Option<String> {
    let (shown, rest) = cells.split_at(cells.len().min(LISTED_CELLS));
    let shown = shown.iter().map(Position::to_string).collect::<Vec<_>>().join(", ");
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!cells.is_empty()).then(|| format!("{shown}{more} {what}"))
}

/// The group at which greedy play stops, given that it does.
pub(super) fn failing_group(case: &Case) -> String {
    let first = case.right_steps().count() + 1;
    match case.question().blocks.len().min(first + GROUP - 1) {
        last if last == first => format!("block {first}"),
        last => format!("the group of blocks {first} to {last}"),
    }
}
