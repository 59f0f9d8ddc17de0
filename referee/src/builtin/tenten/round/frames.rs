//! A 1010 round as frames. Its one reply holds many drops, so each drop gets a frame with the
//! bot's beside the correct one, and a last frame compares the boards and the scores.

use stickler_games::tenten::{Board, GROUP, Position};

use super::Round;
use crate::builtin::game::Round as _;
use crate::builtin::picture::{Frame, Picture};
use crate::builtin::tenten::Task;
use crate::builtin::tenten::case::{Answer, Case, Question, Step};
use crate::builtin::tenten::picture::{self, Blame};
use crate::engine::verdict::Fault;
use crate::io::text::counted;

/// A longer answer gets frames for so many of its drops, around the one at fault.
const MOST_DROPS: usize = 10_000;

impl Round {
    pub(super) fn question_frame(&self) -> Frame {
        let question = self.case.question();
        let board = picture::board("The board", &question.board, Blame::None);
        let queue = picture::queue(question.blocks_to_drop(), question.first() + 1);
        Frame::new(self.caption(), vec![board, queue])
    }

    pub(super) fn answer_frames(&self, fault: Option<&Fault>) -> impl Iterator<Item = Frame> {
        let (question, culprit) = (self.case.question(), self.culprit());
        let drops = self.bots_steps().count().max(self.case.right_steps().count());
        let reach = culprit.map_or(0, |index| drops.min(index + MOST_DROPS / 2));
        let skipped = reach.saturating_sub(MOST_DROPS);
        let last = self.last_frame(fault.filter(|_| culprit.is_none()));

        let mut bots = self.bots_steps().skip(skipped);
        let mut rights = self.case.right_steps().skip(skipped);
        let (bots_end, right_end) = (self.bots_end(Blame::None), self.right_end());
        let frame = move |index: usize| {
            let fault = fault.filter(|_| culprit == Some(index));
            // A side that has run out of drops shows how it ended.
            let side = |whose, step: Option<Step>, wrong, end: &Picture| {
                step.map_or_else(|| end.clone(), |step| picture::drop(whose, &step, wrong))
            };
            let mut pictures = vec![
                side("Bot: block", bots.next(), fault.is_some(), &bots_end),
                side("Correct: block", rights.next(), false, &right_end),
            ];
            // Within a group that is reordered, the blocks to come are not the rest of the list.
            let stride = if question.any_order { GROUP } else { 1 };
            let next = question.first() + (index + 1).next_multiple_of(stride);
            if next < question.blocks.len() {
                pictures.push(picture::queue(&question.blocks[next..], next + 1));
            }
            Frame::new(format!("drop {} of {drops}", index + 1), pictures).at_fault(fault)
        };
        (skipped..drops).take(MOST_DROPS).map(frame).chain([last])
    }

    fn bots_steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.given.iter().flat_map(|given| given.steps(self.case.question()))
    }

    /// The index of the drop that the answer goes wrong at. A miscounted score has none.
    fn culprit(&self) -> Option<usize> {
        let (given, (index, last)) = (self.given.as_ref()?, self.bots_steps().enumerate().last()?);
        if last.outcome.is_err() {
            return Some(index);
        }
        let different = given.first_difference(self.case.right())?;
        (given.score == Some(last.total)).then(|| self.first_loss(different).unwrap_or(different))
    }

    /// The first of the bot's legal drops after which the best score is out of reach, given that
    /// it is in reach before drop `sound`. `None` if no points are lost, or if we cannot tell where.
    fn first_loss(&self, mut sound: usize) -> Option<usize> {
        let (question, best) = (self.case.question(), self.case.right().score?);
        let mut lost =
            self.given.as_ref().filter(|given| given.score < Some(best))?.positions.len();
        while sound + 1 < lost {
            let middle = sound.midpoint(lost);
            let earned = self.bots_steps().nth(middle - 1)?.total;
            let Step { before: board, number, .. } = self.bots_steps().nth(middle)?;
            let task = Task::Highest { start: number - 1 };
            let rest = Case::of_any_size(Question { board, task, ..question.clone() }).ok()?;
            let in_reach = rest.right().score.is_some_and(|rest| earned + rest == best);
            *(if in_reach { &mut sound } else { &mut lost }) = middle;
        }
        Some(sound)
    }

    fn last_frame(&self, fault: Option<&Fault>) -> Frame {
        let greedy = self.given.as_ref().filter(|_| self.case.question().task == Task::Greedy);
        let both = greedy.map(|given| [&given.positions[..], &self.case.right().positions]);
        let both = both.unwrap_or_default();
        let in_one = |cell: &Position| both.iter().any(|cells| cells.binary_search(cell).is_err());
        let wrong: Vec<Position> = both.into_iter().flatten().copied().filter(in_one).collect();
        let blame = match fault {
            None => Blame::None,
            Some(_) if wrong.is_empty() => Blame::Around,
            Some(_) => Blame::On(&wrong),
        };
        Frame::new(self.caption(), vec![self.bots_end(blame), self.right_end()]).at_fault(fault)
    }

    fn bots_end(&self, blame: Blame) -> Picture {
        let Question { board: start, task, .. } = self.case.question();
        let Some(given) = &self.given else {
            return picture::board("Bot: no valid answer", start, blame);
        };
        let end = match task {
            Task::Greedy => given.claimed_board(start),
            Task::Highest { .. } => board_after(start, self.bots_steps()),
        };
        picture::board("Bot: the final board", &end, blame).noted(score(given))
    }

    fn right_end(&self) -> Picture {
        let end = board_after(&self.case.question().board, self.case.right_steps());
        picture::board("Correct: the final board", &end, Blame::None)
            .noted(score(self.case.right()))
    }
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
