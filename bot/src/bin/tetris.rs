//! A bot for the interactive 4×4 Tetris problem.

fn main() -> std::process::ExitCode {
    stickler_bot::run(stickler_bot::tetris::play)
}
