//! 1010: its problem files and drawings, and the judge that checks a solver against our own.
//! Each case is one problem with one task, and takes one reply. `docs/games/1010-judge.md`
//! describes the protocol and the diagnoses.

mod case;
pub mod draw;
pub mod picture;
mod problem;
mod round;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use stickler_games::tenten::Order;

pub use problem::{Problem, Task, read_blocks};

use self::case::{Case, Question, generate, oddities, simpler};
use self::round::Round;
use crate::builtin::cases::default_name;
use crate::builtin::game::{Game, Named, Sealed};
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::io::source::{InputError, Source};

/// Four times the reply that lists every cell of the largest board.
const BOARD_BYTES: usize = 100_000;
/// A drop takes at most 14 bytes, as in ` 100064 -99999`.
const DROP_BYTES: usize = 16;

/// The name of the rules under which greedy play may reorder each group.
const ANY_ORDER: &str = "any-order";

/// The game, with its rules and the settings of its random problems.
#[derive(Clone)]
pub struct TenTen {
    sizes: RangeInclusive<usize>,
    /// `None` leaves it to the task.
    blocks: Option<RangeInclusive<usize>>,
    /// `None` asks for both.
    only: Option<Function>,
    order: Order,
}

/// One of the two functions that a solver has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    /// The one that answers [`Task::Highest`].
    HighestScore,
    /// The one that answers [`Task::Greedy`].
    PlayGreedy,
}

/// Saved shards hold a hash of this text, so it must stay the same for the same problems.
impl fmt::Debug for TenTen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut settings = f.debug_struct("TenTen");
        settings.field("sizes", &self.sizes).field("blocks", &self.blocks);
        if self.only.is_some() || self.order != Order::AsGiven {
            settings.field("only", &self.only).field("order", &self.order);
        }
        settings.finish()
    }
}

impl TenTen {
    /// The sizes that random boards can have.
    pub const SIZES: RangeInclusive<usize> = 1..=20;
    /// The numbers of blocks that random problems can have.
    pub const BLOCKS: RangeInclusive<usize> = 0..=50;

    /// Random boards get these sizes, if they are among [`TenTen::SIZES`].
    pub fn with_sizes(self, sizes: RangeInclusive<usize>) -> Option<TenTen> {
        is_within(&sizes, &TenTen::SIZES).then_some(TenTen { sizes, ..self })
    }

    /// Random problems get this many blocks, if that is within [`TenTen::BLOCKS`].
    pub fn with_blocks(self, blocks: RangeInclusive<usize>) -> Option<TenTen> {
        is_within(&blocks, &TenTen::BLOCKS).then_some(TenTen { blocks: Some(blocks), ..self })
    }

    /// Only `function` is tested.
    pub fn with_only(self, function: Function) -> TenTen {
        TenTen { only: Some(function), ..self }
    }

    /// Greedy play drops each group in this order.
    pub fn with_order(self, order: Order) -> TenTen {
        TenTen { order, ..self }
    }

    fn reorders(&self, task: Task) -> bool {
        task == Task::Greedy && self.order == Order::Any
    }
}

fn is_within(range: &RangeInclusive<usize>, bounds: &RangeInclusive<usize>) -> bool {
    !range.is_empty() && bounds.contains(range.start()) && bounds.contains(range.end())
}

impl Default for TenTen {
    fn default() -> TenTen {
        TenTen { sizes: 3..=6, blocks: None, only: None, order: Order::AsGiven }
    }
}

impl Sealed for TenTen {}

impl Game for TenTen {
    const NAME: &str = "1010";
    /// The course gives none. These suit a plain recursion in Python.
    const LIMITS: Limits = Limits::timed(10_000, 10_000);
    const LARGEST_MATCH: usize = 400;
    const GOODBYE: &str = "end\n";
    const EXTENSION: &str = "jsonl";
    /// Each problem carries its own format version.
    const HEADING: &str = "";

    type Case = Case;
    type Round = Round;

    fn rules_name(&self) -> Option<&'static str> {
        (self.order == Order::Any).then_some(ANY_ORDER)
    }

    fn under_rules(name: &str) -> Option<TenTen> {
        (name == ANY_ORDER).then(|| TenTen::default().with_order(Order::Any))
    }

    fn adapt(&self, case: Case) -> Result<Option<Case>, String> {
        let question = case.question();
        let any_order = self.reorders(question.task);
        let is_greedy = question.task == Task::Greedy;
        if self.only.is_some_and(|only| (only == Function::PlayGreedy) != is_greedy) {
            Ok(None)
        } else if any_order == question.any_order {
            Ok(Some(case))
        } else {
            Case::of_any_size(Question { any_order, ..question.clone() }).map(Some)
        }
    }

    fn reply_bytes(case: &Case) -> usize {
        BOARD_BYTES + DROP_BYTES * case.question().blocks.len()
    }

    /// A problem that names no task gives a case for each.
    fn read(source: &Source) -> Result<Vec<Named<Case>>, InputError> {
        let problems = Problem::with_lines(source)?;
        let count = problems.len();
        let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.trim_matches(['<', '>']);
        let mut cases = Vec::new();
        for ((line, problem), number) in problems.into_iter().zip(1..) {
            let name = problem.name.unwrap_or_else(|| default_name(stem, number, count));
            let tasks = match problem.task {
                Some(task) => vec![("", task)],
                None => vec![("/highest", Task::Highest { start: 0 }), ("/greedy", Task::Greedy)],
            };
            for (suffix, task) in tasks {
                let (board, blocks) = (problem.board.clone(), problem.blocks.clone());
                let case = Case::of_any_size(Question { board, blocks, task, any_order: false });
                let case = case.map_err(|cause| source.error(line, cause))?;
                cases.push((Some(format!("{name}{suffix}")), case));
            }
        }
        Ok(cases)
    }

    fn write(case: &Case) -> String {
        let Question { board, blocks, task, .. } = case.question().clone();
        Problem { name: None, board, blocks, task: Some(task) }.to_json() + "\n"
    }

    fn suite(&self) -> Vec<(String, Case)> {
        let read = |text| TenTen::read(&Source::from_text("suite", text));
        let texts = include_str!("suite.txt").split("\n\n");
        let cases = texts.flat_map(|text| read(text).expect("the suite is valid"));
        let adapted = |case| self.adapt(case).expect("the suite is small");
        cases.filter_map(|(name, case)| Some((name?, adapted(case)?))).collect()
    }

    fn generate(&self, random: &mut Random) -> Case {
        generate(self, random)
    }

    fn simpler(case: &Case, _: &[&str]) -> Vec<Case> {
        simpler(case)
    }

    fn oddities(case: &Case) -> Vec<(String, Case)> {
        oddities(case)
    }

    fn start(case: &Case, _: Random) -> Round {
        Round::new(case.clone())
    }
}
