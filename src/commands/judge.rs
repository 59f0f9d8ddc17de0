//! `stickler judge`: a bot against given cases.

use std::path::PathBuf;

use anyhow::ensure;
use stickler_referee::bot::Bot;
use stickler_referee::game::Game;
use stickler_referee::plan::Plan;
use stickler_referee::tetris::Tetris;

use crate::game::{GameName, with_game};
use crate::judging::{Judging, RunOptions};
use crate::status::Status;

/// Play a bot against case files or the built-in suite
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler judge tetrasticks --bot 'python3 bot.py'
  stickler judge tetris boards.txt --bot ./a.out --replays replays")]
pub struct Args {
    game: GameName,

    /// Case files, replays, or folders of them; - is standard input [default: the built-in suite]
    #[arg(value_name = "CASE")]
    cases: Vec<PathBuf>,

    /// The bot's command, split into words as a shell would [default: the built-in bot]
    #[arg(long, value_name = "CMD")]
    bot: Option<Bot>,

    /// Tetris: play all 50,625 boards
    #[arg(long, conflicts_with = "cases")]
    all: bool,

    /// Decides the judge's choices; a replay brings its own
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.options.report.check(&args.cases)?;
    if args.all {
        ensure!(args.game == GameName::Tetris, "--all is an option of tetris only");
        let mut plan = Plan::<Tetris>::new(args.seed, args.options.shard);
        plan.list(Tetris::all_boards());
        return conduct(plan, &args);
    }
    with_game!(args.game, judge(&args))
}

fn judge<G: Game>(args: &Args) -> anyhow::Result<Status> {
    let mut plan = Plan::<G>::new(args.seed, args.options.shard);
    plan.load(&args.cases)?;
    conduct(plan, args)
}

fn conduct<G: Game>(plan: Plan<G>, args: &Args) -> anyhow::Result<Status> {
    Judging::new(&args.options.run::<G>(args.bot.clone())?, &plan, &args.options)?.conduct()
}
