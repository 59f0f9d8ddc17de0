//! One 1010 problem from the judge's side: a question, and a single reply.

mod diagnose;
mod frames;
mod hints;
mod python;
mod scene;

use self::diagnose::diagnose;
use self::hints::hint;
use self::scene::scene;
use super::case::{Answer, Case};
use super::{Task, picture};
use crate::builtin::game::{self, Progress, Sealed};
use crate::builtin::picture::Frame;
use crate::engine::ruling::Exhibit;
use crate::engine::turn::Turn;
use crate::engine::verdict::Fault;
use crate::io::text::{counted, quoted};

/// A case, which holds the right answer, and the bot's answer to it.
#[derive(Debug, Clone)]
pub struct Round {
    case: Case,
    /// `None` until a well-formed reply has come.
    given: Option<Answer>,
}

impl Round {
    pub(super) fn new(case: Case) -> Round {
        Round { case, given: None }
    }
}

impl Sealed for Round {}

impl game::Round for Round {
    fn prompt(&self) -> String {
        self.case.question().lines()
    }

    fn reply(&mut self, line: &str) -> Result<Progress, Fault> {
        let given = self.given.insert(Answer::parse(line, self.case.question())?);
        diagnose(&self.case, given).map(|()| Progress::Won { closing: "" })
    }

    fn advice(&self, _: &Fault) -> Vec<String> {
        let hint = self.given.as_ref().and_then(|given| hint(&self.case, given));
        let right = format!("the right answer is {}", quoted(&self.case.right().to_string()));
        hint.into_iter().chain([right]).collect()
    }

    fn exhibits(&self, _: &[Turn]) -> Vec<Exhibit> {
        python::exhibits(&self.case, self.given.as_ref())
    }

    fn caption(&self) -> String {
        let score = |answer: &Answer| answer.score.map_or("none".into(), |s| s.to_string());
        let question = self.case.question();
        let blocks = counted(question.blocks.len(), "block");
        match (&self.given, question.task) {
            (Some(given), _) if given == self.case.right() => {
                format!("the bot answers {}, which is right", score(given))
            }
            (Some(given), _) => format!(
                "the bot answers {}; the right score is {}",
                score(given),
                score(self.case.right())
            ),
            (None, Task::Highest { start }) => {
                format!("the highest score of {blocks}, from start {start}")
            }
            (None, Task::Greedy) if question.any_order => {
                format!("greedy play of {blocks}, each group in any order")
            }
            (None, Task::Greedy) => format!("greedy play of {blocks}"),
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
        frames.map(|frame| frame.explained(picture::legend))
    }
}
