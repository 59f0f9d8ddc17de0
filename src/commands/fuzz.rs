//! `stickler fuzz`: a bot against random cases.

use std::time::Duration;

use stickler_referee::bot::Bot;

use crate::game::{ProblemName, ProblemParser, with_game};
use crate::judging::folder::{self, Cases};
use crate::judging::{FuzzOptions, Fuzzable, Judging, RunOptions};
use crate::status::Status;

/// Play a bot against random cases, and shrink its first failures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler fuzz . --bot a.cpp --generator gen.py --reference slow.py --validator valid.py
  stickler fuzz tetrasticks --bot 'python3 bot.py' -n 1000
  stickler fuzz tetris --seed 7 -n 100000 --shard 1/4 --results part1.json")]
pub struct Args {
    /// A problem's folder, or a built-in game
    #[arg(value_parser = ProblemParser)]
    problem: ProblemName,

    /// The bot's source file, or its command, split into words as a shell would [default: the built-in bot]
    #[arg(long, value_name = "CMD")]
    bot: Option<Bot>,

    /// The time to spend on shrinking failures; 0 turns it off
    #[arg(long, value_name = "SECONDS", default_value_t = 15)]
    shrink_time: u32,

    #[command(flatten)]
    fuzz: FuzzOptions,

    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let shrink_budget = Duration::from_secs(args.shrink_time.into());
    match &args.problem {
        &ProblemName::Game(game) => with_game!(game, fuzz(args, shrink_budget)),
        ProblemName::Folder(path) => {
            let bots = Vec::from_iter(args.bot);
            folder::conduct(path, Cases::Random, &args.fuzz, bots, shrink_budget, &args.options)
        }
    }
}

fn fuzz<G: Fuzzable>(args: Args, shrink_budget: Duration) -> anyhow::Result<Status> {
    let plan = args.fuzz.plan::<G>(&args.options)?;
    let run = args.options.run::<G>(args.bot)?;
    Judging::new(&run, &plan, &[], &args.options)?.shrinking(shrink_budget).conduct()
}
