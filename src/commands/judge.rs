//! `stickler judge`: a bot against given cases.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use stickler_referee::bot::Bot;
use stickler_referee::game::Game;
use stickler_referee::plan::Plan;
use stickler_referee::tetris::Tetris;

use crate::game::{GameName, ProblemName, ProblemParser, with_game};
use crate::judging::folder::{self, Cases};
use crate::judging::{FuzzOptions, Fuzzable, Judging, RunOptions};
use crate::status::Status;

/// Play a bot on a problem's own cases, or on those that you name
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler judge contest/a --bot a.cpp
  stickler judge tetrasticks --bot 'python3 bot.py'
  stickler judge tetris boards.txt --bot ./a.out --replays replays")]
pub struct Args {
    /// A problem's folder, or a built-in game
    #[arg(value_parser = ProblemParser)]
    problem: ProblemName,

    /// Case files, replays, or folders of them; - is standard input [default: the problem's own]
    #[arg(value_name = "CASE")]
    cases: Vec<PathBuf>,

    /// The bot's source file, or its command, split into words as a shell would [default: the built-in bot]
    #[arg(long, value_name = "CMD")]
    bot: Option<Bot>,

    /// A package: play its own solutions, and hold each against its label
    #[arg(long, conflicts_with_all = ["cases", "bot", "count", "shard", "results", "junit", "replays", "shrink_time"])]
    solutions: bool,

    /// Tetris: play all 50,625 boards
    #[arg(long, conflicts_with = "cases")]
    all: bool,

    /// Decides the judge's choices; a replay brings its own
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// A folder: play so many cases from its generator instead
    #[arg(short = 'n', long, value_name = "N", conflicts_with = "cases")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    count: Option<u32>,

    /// The time to spend on shrinking failures
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    shrink_time: u32,

    #[command(flatten)]
    options: RunOptions,
}

impl Args {
    fn shrink_budget(&self) -> Duration {
        Duration::from_secs(self.shrink_time.into())
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let is_tetris = args.problem == ProblemName::Game(GameName::Tetris);
    ensure!(is_tetris || !args.all, "--all is an option of tetris only");
    let game = match &args.problem {
        ProblemName::Game(game) => *game,
        ProblemName::Folder(path) if args.solutions => {
            return super::solutions::run(path, args.seed, &args.options);
        }
        ProblemName::Folder(path) => {
            let mut fuzz = FuzzOptions::default();
            (fuzz.count, fuzz.seed) = (args.count.map(|count| count as usize), Some(args.seed));
            let cases =
                if args.count.is_some() { Cases::Random } else { Cases::Listed(&args.cases) };
            let bots = Vec::from_iter(args.bot.clone());
            return folder::conduct(path, cases, &fuzz, bots, args.shrink_budget(), &args.options);
        }
    };
    ensure!(args.count.is_none(), "-n is an option of folders; `stickler fuzz` plays random cases");
    ensure!(!args.solutions, "--solutions is an option of Kattis and Polygon packages");
    if args.all {
        let mut plan = Plan::of(args.options.games.apply(Tetris)?, args.seed, args.options.shard);
        plan.list(Tetris::all_boards());
        return conduct(plan, &args);
    }
    with_game!(game, judge(&args))
}

fn judge<G: Fuzzable>(args: &Args) -> anyhow::Result<Status> {
    let mut plan = Plan::of(args.options.games.apply(G::default())?, args.seed, args.options.shard);
    plan.load(&args.cases)?;
    conduct(plan, args)
}

fn conduct<G: Game>(plan: Plan<G>, args: &Args) -> anyhow::Result<Status> {
    Judging::new(&args.options.run::<G>(args.bot.clone())?, &plan, &args.cases, &args.options)?
        .shrinking(args.shrink_budget())
        .conduct()
}
