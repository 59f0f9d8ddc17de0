//! `stickler compare`: several bots on the same cases.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use stickler_referee::bot::Bot;
use stickler_referee::cases;
use stickler_referee::plan::Plan;

use crate::game::{ProblemName, ProblemParser, with_game};
use crate::judging::folder::{self, Cases};
use crate::judging::{FuzzOptions, Fuzzable, Judging, RunOptions};
use crate::status::Status;

/// Play several bots on the same cases: which is better, or faster, and by how much
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler compare ahc043 --goal max --bot old.cpp --bot new.cpp -n 200
  stickler compare tetrasticks --bot ./old --bot ./new -n 500
  stickler compare tetris cases/ --bot 'stickler bot tetris' --bot 'java Main'")]
pub struct Args {
    /// A problem's folder, or a built-in game
    #[arg(value_parser = ProblemParser)]
    problem: ProblemName,

    /// Case files, replays, or folders of them [default: a folder's own, or random cases]
    #[arg(value_name = "CASE", conflicts_with_all = FuzzOptions::GENERATING)]
    cases: Vec<PathBuf>,

    /// A bot's command; give two or more. Scores and times are compared with the first's
    #[arg(long = "bot", value_name = "CMD", required = true)]
    bots: Vec<Bot>,

    #[command(flatten)]
    fuzz: FuzzOptions,

    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    ensure!(args.bots.len() >= 2, "compare needs --bot at least twice");
    match &args.problem {
        &ProblemName::Game(game) => with_game!(game, compare(args)),
        ProblemName::Folder(path) => {
            let cases =
                if args.cases.is_empty() { Cases::Either } else { Cases::Listed(&args.cases) };
            folder::conduct(path, cases, &args.fuzz, args.bots, Duration::ZERO, &args.options)
        }
    }
}

fn compare<G: Fuzzable>(args: Args) -> anyhow::Result<Status> {
    let mut plan = if args.cases.is_empty() {
        args.fuzz.plan::<G>(&args.options)?
    } else {
        Plan::of(
            args.options.games.apply(G::default())?,
            args.fuzz.seed.unwrap_or(0),
            args.options.shard,
        )
    };
    if G::LARGEST_MATCH > 1 {
        plan.use_short_batches();
    }
    cases::load(&mut plan, &args.cases)?;
    Judging::new(&args.options.run::<G>(args.bots)?, &plan, &args.cases, &args.options)?.conduct()
}
