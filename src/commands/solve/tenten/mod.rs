//! `stickler solve 1010`: the highest score or greedy play, within limits of time and memory.

mod answer;
mod progress;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use stickler_games::tenten::{Control, Ending};
use stickler_referee::builtin::tenten::{Problem, Question, Task, picture};
use stickler_referee::os::interrupt;

use self::answer::{Answer, Cause};
use super::shared::Shared;
use crate::status::Status;

/// The most blocks for the highest score, whose list of drops is outside the memory cap.
const MAX_BLOCKS: usize = 100_000;
/// The memory that the program uses apart from the search, in MiB.
const PROGRAM_MB: u64 = 8;

#[derive(clap::Args)]
pub struct Options {
    /// The position; - is standard input
    file: PathBuf,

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

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|limit| !limit.is_zero()).ok_or("expected seconds above 0, such as 10 or 0.5")
}

pub fn run(options: &Options, shared: &Shared) -> anyhow::Result<Status> {
    let source = shared.read(&options.file)?;
    let Problem { board, blocks, task, .. } = Problem::read(&source)?;
    // A task on the command line overrides the file's.
    let task = match options.start {
        _ if options.greedy || options.any_order => Task::Greedy,
        Some(start) => Task::Highest { start },
        None => task.unwrap_or(Task::Highest { start: 0 }),
    };
    let question = Question { board, blocks, task, any_order: options.any_order };
    let (name, count) = (source.name(), question.blocks_to_drop().len());
    ensure!(
        task == Task::Greedy || count <= MAX_BLOCKS,
        "{name}: {count} blocks are past the limit of {MAX_BLOCKS} for the highest score; \
         --greedy takes more"
    );
    interrupt::watch()?;
    let answer = solve(question, options);
    let Answer { question, solution, .. } = &answer;
    shared.draw(|| vec![picture::solution(&answer.verdict(), question, solution)])?;
    (if shared.json { answer.print_json() } else { answer.print_text() })?;
    Ok(match answer.cut_short {
        _ if interrupt::requested() => Status::Interrupted,
        Some(_) => Status::Unproven,
        None => Status::success_if(solution.score.is_some()),
    })
}

fn solve(question: Question, options: &Options) -> Answer {
    // The cap includes the program itself, but the search always gets at least a quarter of it.
    let cap = u64::from(options.memory_mb) << 20;
    let bytes = cap.saturating_sub(PROGRAM_MB << 20).max(cap / 4);
    let control = Control::default().with_memory(bytes.try_into().unwrap_or(usize::MAX));
    let watcher = progress::watcher(&question, options.time_limit);
    let solution = question.solve(control.with_watcher(watcher));
    let cut_short = match solution.ending {
        Ending::Proven => None,
        Ending::OutOfMemory => Some(Cause::Memory),
        Ending::Stopped if interrupt::requested() => Some(Cause::Interrupt),
        Ending::Stopped => Some(Cause::Time),
    };
    Answer { question, solution, cut_short }
}
