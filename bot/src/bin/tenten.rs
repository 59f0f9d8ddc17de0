//! A bot for CodinGame's 1010 puzzle.

fn main() -> std::process::ExitCode {
    stickler_bot::run(stickler_bot::tenten::play)
}
