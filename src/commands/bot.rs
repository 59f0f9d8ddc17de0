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

    /// 1010: in greedy play, drop each group of three in its best order
    #[arg(long)]
    any_order: bool,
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
