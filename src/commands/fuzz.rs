//! `stickler fuzz`: a bot against random cases.

use std::time::Duration;

use stickler_referee::bot::Bot;

use crate::game::{GameName, with_game};
use crate::judging::{FuzzOptions, Fuzzable, Judging, RunOptions};
use crate::status::Status;

/// Play a bot against random cases, and shrink its first failures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler fuzz tetrasticks --bot 'python3 bot.py' -n 1000
  stickler fuzz tetris --seed 7 -n 100000 --shard 1/4 --results part1.json")]
pub struct Args {
    game: GameName,

    /// The bot's command, split into words as a shell would [default: the built-in bot]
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
    args.options.report.check(&[])?;
    with_game!(args.game, fuzz(args))
}

fn fuzz<G: Fuzzable>(args: Args) -> anyhow::Result<Status> {
    let plan = args.fuzz.plan::<G>(args.options.shard)?;
    let run = args.options.run::<G>(args.bot)?;
    Judging::new(&run, &plan, &args.options)?
        .shrinking(Duration::from_secs(args.shrink_time.into()))
        .conduct()
}
