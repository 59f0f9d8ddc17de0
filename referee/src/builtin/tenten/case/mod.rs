//! A question together with its right answer, which is worked out when the case is made and so
//! never on a bot's clock.

mod answer;
mod effort;
mod generate;
mod question;
mod simplify;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use stickler_games::tenten::{Board, Control, Ending, Move, highest_score_with, play_greedy_with};

pub(super) use answer::Answer;
pub(super) use generate::generate;
pub(super) use question::{Question, Step};
pub(super) use simplify::{oddities, simpler};

use super::Task;

/// What our own search may spend on one question from a file.
const PATIENCE: Duration = Duration::from_secs(20);
/// What it may spend on a question that only serves a hint.
const HINT_PATIENCE: Duration = Duration::from_secs(2);
const MEMORY_MB: usize = 512;

/// A solved question. Clones share it.
#[derive(Debug, Clone)]
pub struct Case(Arc<Solved>);

#[derive(Debug)]
struct Solved {
    question: Question,
    right: Answer,
    drops: Vec<Move>,
    after: Board,
}

impl Case {
    /// For a question that is known to be small.
    fn new(question: Question) -> Case {
        Case::solve(question, Control::default()).expect("nothing limits the search")
    }

    /// For a question from a file, which may be beyond us. The error says so.
    pub(super) fn of_any_size(question: Question) -> Result<Case, String> {
        Case::within(question, PATIENCE)
    }

    /// The same question under the other rule on the order within a group.
    pub(super) fn reordered(&self) -> Option<Case> {
        let question =
            Question { any_order: !self.question().any_order, ..self.question().clone() };
        Case::within(question, HINT_PATIENCE).ok()
    }

    fn within(question: Question, patience: Duration) -> Result<Case, String> {
        let (began, task) = (Instant::now(), question.task);
        let control = Control::default().with_memory(MEMORY_MB << 20).with_watcher(|_| {
            if began.elapsed() < patience {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        Case::solve(question, control).map_err(|end| too_hard(task, end, patience))
    }

    fn solve(question: Question, control: Control<'_>) -> Result<Case, Ending> {
        let Question { board, blocks, task, .. } = &question;
        let mut after = board.clone();
        let (ending, right, drops) = match *task {
            Task::Highest { start } => {
                let search = highest_score_with(board, blocks, start, control);
                let (score, drops) = search.best.map(|best| (best.score, best.positions)).unzip();
                let positions = drops.unwrap_or_default();
                let drops = question.drops(&positions).collect();
                (search.ending, Answer { score, positions }, drops)
            }
            Task::Greedy => {
                let play = play_greedy_with(&mut after, blocks, question.order(), control);
                let right = Answer { score: play.score, positions: after.filled().collect() };
                (play.ending, right, play.moves)
            }
        };
        match ending {
            Ending::Proven => Ok(Case(Arc::new(Solved { question, right, drops, after }))),
            ending => Err(ending),
        }
    }

    pub(super) fn question(&self) -> &Question {
        &self.0.question
    }

    pub(super) fn right(&self) -> &Answer {
        &self.0.right
    }

    /// The drops behind the right answer. In greedy play they stop before a failing group.
    pub(super) fn right_steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.0.question.steps(self.0.drops.iter().copied())
    }

    /// The board as the task leaves it. Asking for the highest score changes nothing.
    pub(super) fn board_after(&self) -> &Board {
        &self.0.after
    }
}

fn too_hard(task: Task, ending: Ending, patience: Duration) -> String {
    let limit = match ending {
        Ending::OutOfMemory => format!("{MEMORY_MB} MB"),
        _ => format!("{} s", patience.as_secs()),
    };
    let (what, otherwise) = match task {
        Task::Highest { .. } => ("the highest score", r#", or the task "greedy""#),
        Task::Greedy => ("greedy play", ""),
    };
    format!(
        "too hard to judge: our own search cannot settle {what} within {limit}; \
         give it fewer blocks or a fuller board{otherwise}"
    )
}

#[cfg(test)]
mod tests {
    use stickler_games::tenten::StandardBlock;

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
