//! `stickler ship`: bundle, compile, judge that binary, and only then write the file.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use stickler_referee::bot::Bot;
use stickler_referee::files::write_whole;
use stickler_referee::game::Game;
use stickler_referee::interrupt;
use stickler_referee::plan::Plan;
use stickler_referee::run::Run;

use crate::console::{BAD, GOOD};
use crate::game::{GameName, with_game};
use crate::judging::{Judging, LimitOptions, cores};
use crate::status::Status;
use crate::upload::{self, ProjectArgs};

/// Bundle a bot, compile the file as the judge would, judge it, and only then write it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler ship tetrasticks                               the built-in bot, or the project around you
  stickler ship tetris --manifest-path my-bot/Cargo.toml --strict")]
pub struct Args {
    game: GameName,

    /// Where to write the file [default: dist/GAME.rs]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Ask what a built-in bot is asked: both editions, no optimisation, and the hardest cases
    #[arg(long)]
    strict: bool,

    /// The number of random cases to play after the built-in suite
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    count: u32,

    /// Decides the random cases and the judge's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    project: ProjectArgs,

    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    interrupt::watch()?;
    let default = Path::new("dist").join(format!("{}.rs", args.game.name()));
    let output = args.output.as_deref().unwrap_or(&default);
    ensure!(
        output != Path::new("-"),
        "ship prints its results, so -o needs a file; bundle can print the source"
    );

    let outcome = with_game!(args.game, ship(&args, output));
    // Ctrl-C reaches cargo and rustc too, whose failure is then no news.
    let status =
        if interrupt::requested() { Status::Interrupted } else { upload::settle(outcome)? };
    if status == Status::Failure {
        note!("{BAD}not shipped:{BAD:#} {} was not written", output.display());
    }
    Ok(status)
}

fn ship<G: Game>(args: &Args, output: &Path) -> anyhow::Result<Status> {
    let site = matches!(args.game, GameName::Tetrasticks).then_some("codingame");
    let bot = args.project.choose(Some(args.game), site)?;
    let strict = args.strict || bot.builtin;
    let upload = bot.build(output, strict)?;

    let game = if strict { G::default() } else { G::like_official() };
    let mut plan = Plan::new(args.seed, None);
    plan.list(game.suite());
    plan.fuzz(game, args.count as usize);
    for (label, binary) in &upload.builds {
        let bots = vec![Bot::new(label, binary.path(), &[])];
        let run = Run::new(bots, args.limits.limits::<G>(), cores());
        let status = Judging::gate(&run, &plan)?.conduct()?;
        if status != Status::Success {
            return Ok(status);
        }
        say!("")?;
    }

    write_whole(output, upload.bundle.source())?;
    say!("{GOOD}shipped{GOOD:#} {}: {}", output.display(), upload.size)?;
    Ok(Status::Success)
}
