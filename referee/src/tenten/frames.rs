//! A 1010 round as frames. Its one reply holds many drops, so each drop gets a frame with the
//! bot's beside the right one, and a last frame compares the boards and the scores.

use stickler_games::tenten::{Board, Outcome, Position};

use super::Task;
use super::answer::Answer;
use super::case::{Case, Step};
use super::picture::{self, Crosses};
use crate::picture::{Frame, Picture};
use crate::verdict::Fault;

/// A longer answer gets frames for so many of its drops, up to and around the one at fault.
const MOST_DROPS: usize = 10_000;

/// The question.
pub(super) fn start(case: &Case, caption: String) -> Frame {
    let question = case.question();
    let queue = picture::queue(question.blocks_to_drop(), question.first() + 1);
    Frame::new(caption, vec![picture::board("The board", &question.board, Crosses::None), queue])
}

/// The turn, in which the bot gave an answer or did not. `caption` is for its last frame.
pub(super) fn answer<'a>(
    case: &'a Case,
    given: Option<&'a Answer>,
    fault: Option<&'a Fault>,
    caption: String,
) -> impl Iterator<Item = Frame> {
    let question = case.question();
    let positions =
        given.filter(|_| question.task != Task::Greedy).map_or(&[][..], |a| &a.positions);
    let bots_steps = || question.steps(positions);
    let drops = bots_steps().count().max(case.right_steps().count());
    let culprit = fault.and_then(|_| culprit(case, given?, positions));
    let skipped =
        culprit.map_or(0, |index| (index + MOST_DROPS / 2).min(drops).saturating_sub(MOST_DROPS));

    let bots_end = claimed_board(case, given, bots_steps());
    let bots_last = last_of_bot(case, given, &bots_end, Crosses::None);
    let right_last = picture::board(
        "Right: the board at the end",
        &end(case, case.right_steps()),
        Crosses::None,
    )
    .noted(score(case.right()));
    let last = {
        let wrong = wrong_cells(case, given);
        let crosses = match fault.filter(|_| culprit.is_none()) {
            None => Crosses::None,
            Some(_) if wrong.is_empty() => Crosses::Around,
            Some(_) => Crosses::On(&wrong),
        };
        let pictures = vec![last_of_bot(case, given, &bots_end, crosses), right_last.clone()];
        Frame::new(caption, pictures).at_fault(fault.filter(|_| culprit.is_none()))
    };

    let mut sides =
        (with_totals(bots_steps()).skip(skipped), with_totals(case.right_steps()).skip(skipped));
    let frames = (skipped..drops).take(MOST_DROPS).map(move |index| {
        let fault = fault.filter(|_| culprit == Some(index));
        let draw = |whose, drop: Option<(Step, u64)>, wrong, last: &Picture| {
            drop.map_or_else(
                || last.clone(),
                |(step, total)| picture::drop(whose, &step, total, wrong),
            )
        };
        let mut pictures = vec![
            draw("Bot: block", sides.0.next(), fault.is_some(), &bots_last),
            draw("Right: block", sides.1.next(), false, &right_last),
        ];
        let (rest, number) =
            (&question.blocks_to_drop()[index + 1..], question.first() + index + 2);
        pictures.extend((!rest.is_empty()).then(|| picture::queue(rest, number)));
        Frame::new(format!("drop {} of {drops}", index + 1), pictures).at_fault(fault)
    });
    frames.chain([last])
}

/// The index of the drop that a wrong answer goes wrong at, unless it takes the end to see it.
fn culprit(case: &Case, given: &Answer, positions: &[Position]) -> Option<usize> {
    let steps = || case.question().steps(positions);
    let adds_up = || with_totals(steps()).last().map(|(_, total)| total) == given.score;
    let differs = |(bots, right): (Step, Step)| bots.position != right.position;
    let illegal = steps().position(|step| step.outcome.is_err());
    illegal.or_else(|| steps().zip(case.right_steps()).position(differs).filter(|_| adds_up()))
}

fn with_totals<'a>(steps: impl Iterator<Item = Step<'a>>) -> impl Iterator<Item = (Step<'a>, u64)> {
    steps.scan(0, |total, step| {
        *total += step.outcome.map_or(0, Outcome::points);
        Some((step, *total))
    })
}

/// The board that the legal ones of `steps` leave.
fn end<'a>(case: &Case, steps: impl Iterator<Item = Step<'a>>) -> Board {
    steps.last().map_or(
        case.question().board.clone(),
        |Step { mut before, block, position, .. }| {
            let _ = before.drop_block(block, position);
            before
        },
    )
}

/// In greedy play the bot names its last board, and otherwise its drops make it.
fn claimed_board<'a>(
    case: &Case,
    given: Option<&Answer>,
    steps: impl Iterator<Item = Step<'a>>,
) -> Board {
    let question = case.question();
    match given.filter(|_| question.task == Task::Greedy) {
        Some(given) => {
            let cells = given.positions.iter().filter(|&&cell| question.board.contains(cell));
            Board::with_filled(question.board.size(), cells.copied()).unwrap_or_default()
        }
        None => end(case, steps),
    }
}

fn last_of_bot(case: &Case, given: Option<&Answer>, board: &Board, crosses: Crosses) -> Picture {
    let Some(given) = given else {
        return picture::board("Bot: no valid answer", &case.question().board, crosses);
    };
    picture::board("Bot: the board at the end", board, crosses).noted(score(given))
}

fn score(answer: &Answer) -> String {
    answer.score.map_or("Answer: none".to_owned(), |score| format!("Answer: {score} points"))
}

/// The cells that only one of the two answers to greedy play calls filled.
fn wrong_cells(case: &Case, given: Option<&Answer>) -> Vec<Position> {
    let Some(given) = given.filter(|_| case.question().task == Task::Greedy) else {
        return Vec::new();
    };
    let both = [&given.positions, &case.right().positions];
    let in_one = |cell: &Position| both.iter().any(|cells| cells.binary_search(cell).is_err());
    both.into_iter().flatten().copied().filter(in_one).collect()
}
