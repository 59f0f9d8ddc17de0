//! `stickler bot`: a built-in bot on stdin and stdout.

use std::process::ExitCode;

use crate::game::GameName;
use crate::status::Status;

/// Run a built-in bot on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:
  stickler bot tetrasticks < first-turn.txt")]
pub struct Args {
    game: GameName,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let code = stickler_bot::run(match args.game {
        GameName::Tetrasticks => stickler_bot::tetrasticks::play,
        GameName::Tetris => stickler_bot::tetris::play,
        GameName::TenTen => stickler_bot::tenten::play,
    });
    Ok(Status::success_if(code == ExitCode::SUCCESS))
}
