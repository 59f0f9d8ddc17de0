//! A bot for CodinGame's Tetrasticks puzzle.

fn main() -> std::process::ExitCode {
    stickler_bot::run(stickler_bot::tetrasticks::play)
}
