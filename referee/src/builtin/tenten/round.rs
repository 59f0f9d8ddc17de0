//! One 1010 problem from the judge's side: a question, and a single reply.
//!
//! The reply holds many drops. In a replay each drop gets a frame that shows the bot's drop beside
//! the correct one, and a last frame compares the boards and the scores.

use std::sync::Arc;

use stickler_games::tenten::{GROUP, Position};

use super::answer::Answer;
use super::case::{Case, SEARCH_TIME};
use super::diagnose::{diagnose, hint};
use super::picture;
use super::problem::Task;
use super::python;
use super::question::{Question, Step};
use super::scene::scene;
use crate::builtin::game::{self, Progress, Round as _};
use crate::builtin::picture::{Frame, Picture};
use crate::engine::ruling::Exhibit;
use crate::engine::turn::Turn;
use crate::engine::verdict::Fault;
use crate::io::text::{counted, quoted};

/// The most drops that get a frame. Of a longer answer, those around the fault are shown.
const MOST_DROPS: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Round {
    pub(super) case: Arc<Case>,
    /// `None` until a well-formed reply has come.
    pub(super) given: Option<Answer>,
}

impl game::Round for Round {
    fn prompt(&self) -> String {
        self.case.question.lines()
    }

    fn reply(&mut self, line: &str) -> Result<Progress, Fault> {
        let given = self.given.insert(Answer::parse(line, &self.case.question)?);
        diagnose(&self.case, given).map(|()| Progress::Won { closing: "" })
    }

    fn advice(&self, _: &Fault) -> Vec<String> {
        let hint = self.given.as_ref().and_then(|given| hint(&self.case, given));
        let right = format!("the right answer is {}", quoted(&self.case.right.to_string()));
        hint.into_iter().chain([right]).collect()
    }

    fn exhibits(&self, _: &[Turn]) -> Vec<Exhibit> {
        python::exhibits(&self.case, self.given.as_ref())
    }

    fn caption(&self) -> String {
        let Case { question, right, .. } = &*self.case;
        let blocks = counted(question.blocks.len(), "block");
        if let Some(given) = &self.given {
            let verdict = match right.score_text() {
                _ if given == right => ", which is right".to_owned(),
                score => format!("; the right score is {score}"),
            };
            return format!("the bot answers {}{verdict}", given.score_text());
        }
        match question.task {
            Task::Highest { start } => format!("the highest score of {blocks}, from start {start}"),
            _ if question.any_order => format!("greedy play of {blocks}, each group in any order"),
            _ => format!("greedy play of {blocks}"),
        }
    }

    fn draw(&self) -> String {
        scene(&self.case, self.given.as_ref())
    }

    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame> {
        let asked = self.given.is_some() || fault.is_some();
        let start = (!asked).then(|| self.question_frame());
        let answer = asked.then(|| self.answer_frames(fault));
        let frames = start.into_iter().chain(answer.into_iter().flatten());
        frames.map(|frame| frame.with_legend(picture::legend))
    }
}

impl Round {
    fn question_frame(&self) -> Frame {
        let question = &self.case.question;
        let board = picture::board("The board", &question.board, None);
        let queue = picture::queue(question.blocks_to_drop(), question.first() + 1);
        Frame::new(self.caption(), vec![board, queue])
    }

    fn answer_frames(&self, fault: Option<&Fault>) -> impl Iterator<Item = Frame> {
        let (question, wrong_drop) = (&self.case.question, self.wrong_drop());
        let drops = self.bots_steps().count().max(self.case.right_steps().count());
        let reach = wrong_drop.map_or(0, |index| drops.min(index + MOST_DROPS / 2));
        let skipped = reach.saturating_sub(MOST_DROPS);
        let last = self.last_frame(fault.filter(|_| wrong_drop.is_none()));

        let mut bots = self.bots_steps().skip(skipped);
        let mut rights = self.case.right_steps().skip(skipped);
        let (bots_end, right_end) = (self.bots_end(None), self.right_end());
        let frame = move |index: usize| {
            let fault = fault.filter(|_| wrong_drop == Some(index));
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
        self.given.iter().flat_map(|given| given.steps(&self.case.question))
    }

    /// The index of the drop at which the answer goes wrong, or `None` if no drop is to blame.
    fn wrong_drop(&self) -> Option<usize> {
        let (given, (index, last)) = (self.given.as_ref()?, self.bots_steps().enumerate().last()?);
        if last.outcome.is_err() {
            return Some(index);
        }
        let different = given.first_difference(&self.case.right)?;
        (given.score == Some(last.total)).then(|| self.first_loss(different).unwrap_or(different))
    }

    /// Bisects for the first of the bot's drops that puts the best score out of reach, given that
    /// it is in reach before drop `sound`. `None` if no points are lost or the search is too hard.
    fn first_loss(&self, mut sound: usize) -> Option<usize> {
        let (question, best) = (&self.case.question, self.case.right.score?);
        let mut lost =
            self.given.as_ref().filter(|given| given.score < Some(best))?.positions.len();
        while sound + 1 < lost {
            let middle = sound.midpoint(lost);
            let earned = self.bots_steps().nth(middle - 1)?.total;
            let Step { before: board, number, .. } = self.bots_steps().nth(middle)?;
            let task = Task::Highest { start: number - 1 };
            let rest =
                Case::within(Question { board, task, ..question.clone() }, SEARCH_TIME).ok()?;
            let in_reach = rest.right.score.is_some_and(|rest| earned + rest == best);
            *(if in_reach { &mut sound } else { &mut lost }) = middle;
        }
        Some(sound)
    }

    fn last_frame(&self, fault: Option<&Fault>) -> Frame {
        let greedy = self.given.as_ref().filter(|_| self.case.question.task == Task::Greedy);
        let both = greedy.map(|given| [&given.positions[..], &self.case.right.positions]);
        let both = both.unwrap_or_default();
        let in_one = |cell: &Position| both.iter().any(|cells| cells.binary_search(cell).is_err());
        let wrong: Vec<Position> = both.into_iter().flatten().copied().filter(in_one).collect();
        let bots = self.bots_end(fault.map(|_| &wrong[..]));
        Frame::new(self.caption(), vec![bots, self.right_end()]).at_fault(fault)
    }

    fn bots_end(&self, wrong: Option<&[Position]>) -> Picture {
        let question = &self.case.question;
        let Some(given) = &self.given else {
            return picture::board("Bot: no valid answer", &question.board, wrong);
        };
        let board = given.final_board(question);
        picture::board("Bot: the final board", &board, wrong).with_note(score(given))
    }

    fn right_end(&self) -> Picture {
        let Case { solution, right, .. } = &*self.case;
        picture::board("Correct: the final board", &solution.board, None).with_note(score(right))
    }
}

fn score(answer: &Answer) -> String {
    let points = answer.score.map(|score| counted(score as usize, "point"));
    format!("Answer: {}", points.as_deref().unwrap_or("none"))
}
