//! `stickler solve`: each game's solver on a position from a file.

mod shared;
mod tenten;
mod tetrasticks;
mod tetris;

use self::shared::Shared;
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

#[derive(clap::Subcommand)]
enum Solver {
    /// Find a tiling, or count or list them all
    #[command(after_help = "Example:\n  stickler solve tetrasticks test9.json --count")]
    Tetrasticks(tetrasticks::Options),

    /// Say whether each board is safe, and show the shortest forced loss
    #[command(after_help = "Example:\n  stickler solve tetris boards.txt")]
    Tetris(tetris::Options),

    /// Find the highest score for a list of blocks, or play it greedily
    #[command(name = "1010")]
    #[command(after_help = "Examples:
  stickler solve 1010 problem.txt --time-limit 10
  echo 'h3 square2 v4 single' | stickler solve 1010 - --greedy")]
    TenTen(tenten::Options),
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    match args.solver {
        Solver::Tetrasticks(options) => tetrasticks::run(&options, &args.shared),
        Solver::Tetris(options) => tetris::run(&options, &args.shared),
        Solver::TenTen(options) => tenten::run(&options, &args.shared),
    }
}
