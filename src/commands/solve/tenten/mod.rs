//! `stickler solve 1010`: the highest score or greedy play, within limits of time and memory.

mod answer;
mod watch;

use std::time::Duration;

use anyhow::ensure;
use stickler_games::tenten::{Ending, Move, Order, highest_score_with, play_greedy_with};
use stickler_referee::interrupt;
use stickler_referee::source::Source;
use stickler_referee::tenten::{Problem, Task, picture};

use self::answer::{Answer, Cause};
use self::watch::Watch;
use super::Shared;
use crate::status::Status;

/// The most blocks for the highest score. Its list of drops is not counted against the memory cap.
const MAX_BLOCKS: usize = 100_000;

#[derive(clap::Args)]
pub struct Options {
    /// Play three blocks at a time, each group for its own best score
    #[arg(long)]
    greedy: bool,

    /// Play greedily, and let the blocks of each group change places
    #[arg(long)]
    any_order: bool,

    /// Skip the first N blocks
    #[arg(long, value_name = "N", conflicts_with_all = ["greedy", "any_order"])]
    start: Option<usize>,

    /// Stop after this long, and give the best sequence found
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// The memory that the search may use, in MiB
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    memory_mb: u32,
}

/// What is to be worked out.
#[derive(Clone, Copy)]
enum Mode {
    Highest { start: usize },
    Greedy(Order),
}

impl Options {
    /// The command line has the last word, and then the file.
    fn mode(&self, task: Option<Task>) -> Mode {
        match (self.start, task) {
            _ if self.any_order => Mode::Greedy(Order::Any),
            _ if self.greedy => Mode::Greedy(Order::AsGiven),
            (Some(start), _) | (None, Some(Task::Highest { start })) => Mode::Highest { start },
            (None, Some(Task::Greedy)) => Mode::Greedy(Order::AsGiven),
            (None, None) => Mode::Highest { start: 0 },
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|limit| !limit.is_zero()).ok_or("expected seconds above 0, such as 10 or 0.5")
}

pub fn run(source: &Source, options: &Options, shared: &Shared) -> anyhow::Result<Status> {
    let problem = Problem::read(source)?;
    let mode = options.mode(problem.task);
    if let Mode::Highest { start } = mode {
        let (name, count) = (source.name(), problem.blocks.len().saturating_sub(start));
        ensure!(
            count <= MAX_BLOCKS,
            "{name}: {count} blocks are past the limit of {MAX_BLOCKS} for the highest score; \
             --greedy takes more"
        );
    }
    interrupt::watch()?;
    let answer = solve(&problem, mode, options);
    shared.draw(|| {
        vec![picture::solution(&answer.verdict(), &problem.board, &problem.blocks, &answer.moves)]
    })?;
    if shared.json {
        answer.print_json()?
    } else {
        answer.print_text()?
    }
    Ok(match answer.cut_short {
        _ if interrupt::requested() => Status::Interrupted,
        Some(_) => Status::Unproven,
        None => Status::success_if(answer.score.is_some()),
    })
}

fn solve<'a>(problem: &'a Problem, mode: Mode, options: &Options) -> Answer<'a> {
    let Problem { board, blocks, .. } = problem;
    let mut watch = Watch::new(mode, blocks.len(), options.time_limit);
    let control = watch.control(options.memory_mb);
    let (score, moves, ending) = match mode {
        Mode::Highest { start } => {
            let search = highest_score_with(board, blocks, start, control);
            let positions = search.best.iter().flat_map(|best| &best.positions).enumerate();
            let moves = positions.map(|(i, &position)| Move { block: start + i, position });
            (search.best.as_ref().map(|best| best.score), moves.collect(), search.ending)
        }
        Mode::Greedy(order) => {
            let play = play_greedy_with(&mut board.clone(), blocks, order, control);
            (play.score, play.moves, play.ending)
        }
    };
    let cut_short = match ending {
        Ending::Proven => None,
        Ending::OutOfMemory => Some(Cause::Memory),
        Ending::Stopped if interrupt::requested() => Some(Cause::Interrupt),
        Ending::Stopped => Some(Cause::Time),
    };
    Answer { problem, mode, score, moves, cut_short }
}
