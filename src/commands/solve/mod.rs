//! `stickler solve`: each game's solver on a position from a file.

mod tenten;
mod tetrasticks;
mod tetris;

use std::path::PathBuf;

use stickler_referee::picture::{Frame, sheet};
use stickler_referee::source::Source;

use crate::judging::jobs_parser;
use crate::output;
use crate::status::Status;

/// Solve a position and draw the answer
#[derive(clap::Args)]
#[command(subcommand_value_name = "GAME", subcommand_help_heading = "Games")]
#[command(disable_help_subcommand = true)]
#[command(after_help = "Examples:
  stickler solve tetrasticks test9.json -o tiling.svg
  echo FIJLNOPRTUVWXYZ | stickler solve tetrasticks - --count
  stickler solve tetris boards.txt
  stickler solve 1010 problem.txt --greedy")]
pub struct Args {
    #[command(subcommand)]
    solver: Solver,

    #[command(flatten)]
    shared: Shared,
}

/// The options of every game.
#[derive(clap::Args)]
struct Shared {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,

    /// Threads, where the search can use them [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser(), global = true)]
    jobs: Option<usize>,

    /// Also draw the solution in an SVG file
    #[arg(short, long, value_name = "FILE.svg", global = true)]
    output: Option<PathBuf>,
}

impl Shared {
    /// Saves the `frames` if a drawing was asked for.
    fn draw(&self, frames: impl FnOnce() -> Vec<Frame>) -> anyhow::Result<()> {
        self.output.as_ref().map_or(Ok(()), |path| output::save(path, &sheet(&frames())))
    }
}

#[derive(clap::Subcommand)]
enum Solver {
    /// Find a tiling, or count or list them all
    #[command(after_help = "Example:\n  stickler solve tetrasticks test9.json --count")]
    Tetrasticks(WithFile<tetrasticks::Options>),

    /// Say whether each board is safe, and show the shortest forced loss
    #[command(after_help = "Example:\n  stickler solve tetris boards.txt")]
    Tetris(WithFile<tetris::Options>),

    /// Find the highest score for a list of blocks, or play it greedily
    #[command(name = "1010")]
    #[command(after_help = "Examples:
  stickler solve 1010 problem.txt --time-limit 10
  echo 'h3 square2 v4 single' | stickler solve 1010 - --greedy")]
    TenTen(WithFile<tenten::Options>),
}

#[derive(clap::Args)]
struct WithFile<Options: clap::Args> {
    /// The position; - is standard input
    file: PathBuf,

    #[command(flatten)]
    options: Options,
}

impl<Options: clap::Args> WithFile<Options> {
    fn run(
        &self,
        shared: &Shared,
        solve: fn(&Source, &Options, &Shared) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        output::check_main(shared.output.as_deref(), std::slice::from_ref(&self.file))?;
        solve(&Source::read(&self.file)?, &self.options, shared)
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match args.solver {
        Solver::Tetrasticks(game) => game.run(&args.shared, tetrasticks::run),
        Solver::Tetris(game) => game.run(&args.shared, tetris::run),
        Solver::TenTen(game) => game.run(&args.shared, tenten::run),
    }
}
