//! A question together with its right answer. The answer is computed when the case is made, so
//! the search never runs on a bot's clock.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use stickler_games::tenten::{Control, Ending};

use super::answer::Answer;
use super::problem::Task;
use super::question::{Question, Solution, Step};

/// How long our own search may take on one question from a file.
pub const SEARCH_TIME: Duration = Duration::from_secs(20);
const MEMORY_MB: usize = 512;

#[derive(Debug)]
pub struct Case {
    pub(super) question: Question,
    pub(super) right: Answer,
    pub(super) solution: Solution,
}

impl Case {
    /// Solves a question that is known to be small, with no limits.
    pub(super) fn new(question: Question) -> Arc<Case> {
        let solution = question.solve(Control::default());
        Case::solved(question, solution)
    }

    /// Solves a question that may be too hard. The error names the limit that was reached.
    pub(super) fn within(question: Question, time: Duration) -> Result<Arc<Case>, String> {
        let began = Instant::now();
        let watcher = |_| if began.elapsed() < time { Continue(()) } else { Break(()) };
        let control = Control::default().with_memory(MEMORY_MB << 20).with_watcher(watcher);
        let solution = question.solve(control);
        let limit = match solution.ending {
            Ending::Proven => return Ok(Case::solved(question, solution)),
            Ending::OutOfMemory => format!("{MEMORY_MB} MB"),
            Ending::Stopped => format!("{} s", time.as_secs()),
        };
        let (what, otherwise) = match question.task {
            Task::Highest { .. } => ("the highest score", r#", or the task "greedy""#),
            Task::Greedy => ("greedy play", ""),
        };
        Err(format!(
            "too hard to judge: our own search cannot settle {what} within {limit}; \
             give it fewer blocks or a fuller board{otherwise}"
        ))
    }

    fn solved(question: Question, solution: Solution) -> Arc<Case> {
        let positions = match question.task {
            Task::Highest { .. } => solution.moves.iter().map(|made| made.position).collect(),
            Task::Greedy => solution.board.filled().collect(),
        };
        Arc::new(Case { question, right: Answer { score: solution.score, positions }, solution })
    }

    /// The drops behind the right answer. In greedy play they stop before a failing group.
    pub(super) fn right_steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.question.steps(self.solution.moves.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use stickler_games::tenten::{Board, StandardBlock};

    use super::*;

    #[test]
    fn a_question_that_outlasts_our_patience_is_refused_and_not_half_answered() {
        let blocks = StandardBlock::ALL.map(StandardBlock::block).to_vec();
        let task = Task::Highest { start: 0 };
        let question = Question { board: Board::new(12).unwrap(), blocks, task, any_order: false };
        let cause = Case::within(question, Duration::ZERO).unwrap_err();
        assert!(cause.contains("cannot settle the highest score within 0 s"), "{cause}");
    }
}
