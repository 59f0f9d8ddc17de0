//! Says what is wrong with a well-formed answer, starting from the most basic mistake: drops must
//! be legal, then add up to their score, then be the best, and then be the first of the best.

use stickler_games::tenten::{IllegalDrop, Position};

use super::Task;
use super::answer::Answer;
use super::case::{Case, GROUP};
use crate::text::counted;
use crate::verdict::{Fault, Verdict};

const OFF_BOARD: &str = "drop-off-board";
const ON_FILLED: &str = "drop-on-filled";
const MISCOUNTED: &str = "miscounted";
const NOT_BEST: &str = "not-best";
const TIE_BREAK: &str = "tie-break";
const MISSED: &str = "missed-solution";
const GREEDY_BOARD: &str = "greedy-board";
const GREEDY_SCORE: &str = "greedy-score";
const GREEDY_MISSED: &str = "greedy-missed-solution";
const GREEDY_STUCK: &str = "greedy-failing-group";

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
        return Some((MISSED, missed(right.score?)));
    };
    let mut total = 0;
    for step in case.question().steps(&given.positions) {
        match step.outcome {
            Ok(outcome) => total += outcome.points(),
            Err(why) => {
                let off_board = matches!(why, IllegalDrop::OffBoard { .. });
                let (number, position) = (step.number, step.position);
                let detail = format!("illegal drop of block {number} at {position}: {why}");
                return Some((if off_board { OFF_BOARD } else { ON_FILLED }, detail));
            }
        }
    }
    if claimed != total {
        let detail = format!("the score is given as {claimed}, but its own drops score {total}");
        return Some((MISCOUNTED, detail));
    }
    if let Some(best) = right.score.filter(|&best| best != total) {
        let detail = format!("the drops are legal and score {total}, but the best score is {best}");
        return Some((NOT_BEST, detail));
    }
    let (step, other) =
        case.right_steps().zip(&given.positions).find(|(step, other)| step.position != **other)?;
    let detail = format!(
        "{total} is the best score, but the tie-break puts block {} at {}, not at {other}",
        step.number, step.position
    );
    Some((TIE_BREAK, detail))
}

/// A wrong board names the rule even if the score is wrong too. A misplaced group can spoil a later
/// group's score, and this way it still breaks the same rule when shrinking leaves it alone.
fn in_greedy(case: &Case, given: &Answer) -> Option<Mistake> {
    let score = match (given.score, case.right().score) {
        (given, right) if given == right => None,
        (Some(claimed), Some(right)) => {
            Some((GREEDY_SCORE, format!("the score is {claimed}, but greedy play scores {right}")))
        }
        (_, Some(right)) => Some((GREEDY_MISSED, missed(right))),
        (_, None) => {
            let detail = format!("a score, but {} cannot be dropped", failing_group(case));
            Some((GREEDY_STUCK, detail))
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
    Some((GREEDY_BOARD, detail))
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
fn failing_group(case: &Case) -> String {
    let first = case.right_steps().count() + 1;
    match case.question().blocks.len().min(first + GROUP - 1) {
        last if last == first => format!("block {first}"),
        last => format!("the group of blocks {first} to {last}"),
    }
}

/// The rules of the game that this failure most likely overlooks.
pub(super) fn reminders(case: &Case, fault: &Fault) -> Vec<String> {
    let is = |rules: &[&str]| rules.contains(&fault.rule);
    let (question, stuck) = (case.question(), case.right().score.is_none());
    let mut lines = Vec::new();
    if is(&[TIE_BREAK]) {
        lines.push(
            "ties go to the first drop's lowest column, then its lowest row, and so on".into(),
        );
    }
    if is(&[MISSED, NOT_BEST, TIE_BREAK, GREEDY_MISSED, GREEDY_BOARD])
        && let Some(step) = case.right_steps().find(|step| !step.before.contains(step.position))
    {
        let (number, position) = (step.number, step.position);
        lines.push(format!("block {number} goes at {position}: an anchor may be off the board"));
    }
    if is(&[MISCOUNTED, NOT_BEST, GREEDY_SCORE])
        && let Some(outcome) =
            case.right_steps().filter_map(|step| step.outcome.ok()).find(|o| o.lines() > 1)
    {
        let crossing = outcome.rows().next().and(outcome.columns().next()).is_some();
        let together =
            if crossing { "full rows and columns are cleared together, and " } else { "" };
        lines.push(format!("{together}the lines of one drop score 10 + 20 + 30 and so on"));
    }
    if is(&[GREEDY_BOARD, GREEDY_STUCK]) && stuck {
        let group = failing_group(case);
        lines.push(format!("play stops at {group}: nothing of it is dropped, earlier groups stay"));
    }
    if is(&[GREEDY_BOARD, GREEDY_SCORE])
        && let (false, short @ 1..) = (stuck, question.blocks.len() % GROUP)
    {
        lines.push(format!("the last group has {}, and is played too", counted(short, "block")));
    }
    lines
}
