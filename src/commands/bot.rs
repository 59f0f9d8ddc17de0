//! `stickler bot`: a built-in bot on stdin and stdout.

use std::process::ExitCode;

use clap::ValueEnum;

use crate::game::GameName;
use crate::status::Status;

/// Run a built-in bot on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:
  stickler bot tetrasticks < first-turn.txt")]
pub struct Args {
    game: GameName,

    /// 1010: in greedy play, drop each group of three in its best order
    #[arg(long)]
    any_order: bool,
}

impl Args {
    /// Those of a bare `stickler bot GAME`. The referee starts that for each match, and building the
    /// whole parser would be a large part of a short one.
    pub fn if_bare() -> Option<Args> {
        let [_, command, game] = &Vec::from_iter(std::env::args_os())[..] else { return None };
        let game = GameName::from_str(game.to_str()?, false).ok()?;
        (command == "bot").then_some(Args { game, any_order: false })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let is_tenten = args.game == GameName::TenTen;
    anyhow::ensure!(is_tenten || !args.any_order, "--any-order is an option of 1010 only");
    let code = stickler_bot::run(match args.game {
        GameName::Tetrasticks => stickler_bot::tetrasticks::play,
        GameName::Tetris => stickler_bot::tetris::play,
        GameName::TenTen if args.any_order => stickler_bot::tenten::play_any_order,
        GameName::TenTen => stickler_bot::tenten::play,
    });
    Ok(Status::success_if(code == ExitCode::SUCCESS))
}
