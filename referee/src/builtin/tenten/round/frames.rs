//! A 1010 round as frames. Its one reply holds many drops, so each drop gets a frame with the
//! bot's beside the correct one, and a last frame compares the boards and the scores.

use stickler_games::tenten::{Board, GROUP, Outcome, Position};

use crate::builtin::picture::{Frame, Picture};
use crate::builtin::tenten::Task;
use crate::builtin::tenten::case::{Answer, Case, Question, Step};
use crate::builtin::tenten::picture::{self, Blame};
use crate::engine::verdict::Fault;
use crate::io::text::counted;

/// A longer answer gets frames for so many of its drops, around the one at fault.
const MOST_DROPS: usize = 10_000;

/// The question.
pub(super) fn start(case: &Case, caption: String) -> Frame {
    let question = case.question();
    let queue = picture::queue(question.blocks_to_drop(), question.first() + 1);
    Frame::new(caption, vec![picture::board("The board", &question.board, Blame::None), queue])
        .explained(picture::legend)
}

/// The bot's answer, if it gave one that is well formed, and the right one.
#[derive(Clone, Copy)]
pub(super) struct Answers<'a> {
    pub case: &'a Case,
    pub given: Option<&'a Answer>,
}

impl<'a> Answers<'a> {
    /// `caption` is for the last frame.
    pub fn frames(self, fault: Option<&'a Fault>, caption: String) -> impl Iterator<Item = Frame> {
        let (question, culprit) = (self.case.question(), self.culprit());
        let drops = self.bots_steps().count().max(self.case.right_steps().count());
        let reach = culprit.map_or(0, |index| drops.min(index + MOST_DROPS / 2));
        let skipped = reach.saturating_sub(MOST_DROPS);
        let last = self.last_frame(fault.filter(|_| culprit.is_none()), caption);

        let mut bots = with_totals(self.bots_steps()).skip(skipped);
        let mut rights = with_totals(self.case.right_steps()).skip(skipped);
        let (bots_end, right_end) = (self.bots_end(Blame::None), self.right_end());
        let frame = move |index: usize| {
            let fault = fault.filter(|_| culprit == Some(index));
            // A side that has run out of drops shows how it ended.
            let side = |whose, drop: Option<(Step, u64)>, wrong, end: &Picture| match drop {
                Some((step, total)) => picture::drop(whose, &step, total, wrong),
                None => end.clone(),
            };
            let mut pictures = vec![
                side("Bot: block", bots.next(), fault.is_some(), &bots_end),
                side("Correct: block", rights.next(), false, &right_end),
            ];
            // Within a group that is reordered, the blocks to come are not the rest of the list.
            let stride = if question.any_order { GROUP } else { 1 };
            let next = question.first() + (index + 1).next_multiple_of(stride);
            let next = next.min(question.blocks.len());
            let rest = &question.blocks[next..];
            pictures.extend((!rest.is_empty()).then(|| picture::queue(rest, next + 1)));
            Frame::new(format!("drop {} of {drops}", index + 1), pictures).at_fault(fault)
        };
        (skipped..drops)
            .take(MOST_DROPS)
            .map(frame)
            .chain([last])
            .map(|frame| frame.explained(picture::legend))
    }

    /// An answer to greedy play names the cells that end up filled, and no drops.
    fn bots_cells(self) -> Option<&'a [Position]> {
        self.given.filter(|_| self.case.question().task == Task::Greedy).map(|a| &*a.positions)
    }

    fn bots_steps(self) -> impl Iterator<Item = Step<'a>> {
        let drops = self.given.filter(|_| self.bots_cells().is_none());
        self.case.question().steps(drops.map_or(&[], |given| &given.positions))
    }

    /// The index of the drop that the answer goes wrong at. A miscounted score has none.
    fn culprit(self) -> Option<usize> {
        let total = with_totals(self.bots_steps()).last().map(|(_, total)| total);
        let differs = |(bots, right): (Step, Step)| bots.position != right.position;
        let different = self.bots_steps().zip(self.case.right_steps()).position(differs);
        let illegal = self.bots_steps().position(|step| step.outcome.is_err());
        let different = different.filter(|_| self.given.is_some_and(|given| given.score == total));
        illegal.or_else(|| different.map(|index| self.first_loss(index).unwrap_or(index)))
    }

    /// The first of the bot's legal drops after which the best score is out of reach, given that
    /// it is in reach before drop `sound`. `None` if no points are lost, or if we cannot tell where.
    fn first_loss(self, mut sound: usize) -> Option<usize> {
        let (question, best) = (self.case.question(), self.case.right().score?);
        let mut lost = self.given.filter(|given| given.score < Some(best))?.positions.len();
        while sound + 1 < lost {
            let middle = sound.midpoint(lost);
            let (_, earned) = with_totals(self.bots_steps()).nth(middle - 1)?;
            let Step { before: board, number, .. } = self.bots_steps().nth(middle)?;
            let task = Task::Highest { start: number - 1 };
            let rest = Case::of_any_size(Question { board, task, ..question.clone() }).ok()?;
            let in_reach = rest.right().score.is_some_and(|rest| earned + rest == best);
            *(if in_reach { &mut sound } else { &mut lost }) = middle;
        }
        Some(sound)
    }

    fn last_frame(self, fault: Option<&Fault>, caption: String) -> Frame {
        let both = self.bots_cells().map(|cells| [cells, &self.case.right().positions]);
        let both = both.unwrap_or_default();
        let in_one = |cell: &Position| both.iter().any(|cells| cells.binary_search(cell).is_err());
        let wrong: Vec<Position> = both.into_iter().flatten().copied().filter(in_one).collect();
        let blame = match fault {
            None => Blame::None,
            Some(_) if wrong.is_empty() => Blame::Around,
            Some(_) => Blame::On(&wrong),
        };
        Frame::new(caption, vec![self.bots_end(blame), self.right_end()]).at_fault(fault)
    }

    fn bots_end(self, blame: Blame) -> Picture {
        let start = &self.case.question().board;
        let Some(given) = self.given else {
            return picture::board("Bot: no valid answer", start, blame);
        };
        let end = match self.bots_cells() {
            Some(_) => given.claimed_board(start),
            None => board_after(start, self.bots_steps()),
        };
        picture::board("Bot: the final board", &end, blame).noted(score(given))
    }

    fn right_end(self) -> Picture {
        let end = board_after(&self.case.question().board, self.case.right_steps());
        picture::board("Correct: the final board", &end, Blame::None)
            .noted(score(self.case.right()))
    }
}

fn with_totals<'a>(steps: impl Iterator<Item = Step<'a>>) -> impl Iterator<Item = (Step<'a>, u64)> {
    steps.scan(0, |total, step| {
        *total += step.outcome.map_or(0, Outcome::points);
        Some((step, *total))
    })
}

fn board_after<'a>(start: &Board, steps: impl Iterator<Item = Step<'a>>) -> Board {
    let Some(Step { before: mut board, block, position, .. }) = steps.last() else {
        return start.clone();
    };
    // An illegal drop changes nothing, which is what should be shown.
    let _ = board.drop_block(block, position);
    board
}

fn score(answer: &Answer) -> String {
    let points = answer.score.map(|score| counted(score as usize, "point"));
    format!("Answer: {}", points.as_deref().unwrap_or("none"))
}
