//! What a person needs to see of a failed match: the last reply, the board, and the end of stderr.

use stickler_referee::channel::Turn;
use stickler_referee::game::{Game, Round};
use stickler_referee::replay::Replay;
use stickler_referee::text::{counted, printable_lines, quoted};

use crate::report::indented;

const STDERR_LINES: usize = 12;
const STDERR_LINE_CHARS: usize = 200;

/// Printable lines.
pub fn evidence<G: Game>(replay: &Replay) -> anyhow::Result<String> {
    let mut text = String::new();
    if !replay.earlier.is_empty() {
        let earlier = counted(replay.earlier.len(), "earlier case");
        text += &format!(
            "it fails only after {earlier} in the same process: look for state left over\n"
        );
    }
    if let Some(reply) = replay.turns.last().and_then(Turn::reply) {
        text += &format!("reply: {}\n", quoted(reply));
    }
    let mut turns_left = replay.turns.len();
    replay.retell::<G>(|round| match turns_left {
        0 => text += &format!("\n{}\n", indented(&round.draw())),
        _ => turns_left -= 1,
    })?;

    let stderr =
        printable_lines(&replay.turns.iter().map(|turn| &*turn.stderr).collect::<String>());
    let lines: Vec<&str> = stderr.lines().collect();
    let (cut, last) = lines.split_at(lines.len().saturating_sub(STDERR_LINES));
    if !last.is_empty() {
        text += if cut.is_empty() { "stderr:\n" } else { "stderr, cut to its last lines:\n" };
        text.extend(last.iter().map(|line| format!("  | {}\n", end_of(line))));
    }
    Ok(text)
}

fn end_of(line: &str) -> String {
    match line.char_indices().nth_back(STDERR_LINE_CHARS) {
        Some((start, _)) => format!("…{}", &line[start..]),
        None => line.to_owned(),
    }
}
