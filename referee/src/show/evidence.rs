//! What a person at a terminal needs to see of a failure: the last reply, the state, the judge's
//! exhibits and the end of stderr.

use crate::engine::problem::{Exhibit, Ruling};
use crate::engine::turn::Turn;
use crate::io::text::{counted, indented, printable, printable_lines, quoted};

const LINES: usize = 12;
const LINE_CHARS: usize = 200;

/// Printable lines on a failure that needs so many `earlier` cases in its match.
pub fn evidence(ruling: &Ruling, earlier: usize) -> String {
    let mut text = String::new();
    if earlier > 0 {
        let earlier = counted(earlier, "earlier case");
        text += &format!(
            "it fails only after {earlier} in the same process: look for state left over\n"
        );
    }
    if let Some(reply) = ruling.turns.last().and_then(Turn::reply) {
        text += &format!("reply: {}\n", quoted(reply));
    }
    if !ruling.drawing.is_empty() {
        text += &format!("\n{}\n", indented(&ruling.drawing));
    }
    let stderr: String = ruling.turns.iter().map(|turn| &*turn.stderr).collect();
    let stderr = (!stderr.is_empty()).then(|| Exhibit::ending("stderr", stderr));
    text.extend(ruling.exhibits.iter().chain(&stderr).map(|shown| exhibit(shown, LINES)));
    text
}

/// The title and at most so many `lines`, each behind a bar, so that none can pass for one of ours.
pub fn exhibit(exhibit: &Exhibit, lines: usize) -> String {
    let (title, text) = (printable(&exhibit.title), printable_lines(&exhibit.text));
    let all: Vec<&str> = text.lines().collect();
    let (heading, shown) = match all.len().saturating_sub(lines) {
        0 if all.is_empty() => (format!("{title}: nothing"), &all[..]),
        0 => (format!("{title}:"), &all[..]),
        cut if exhibit.from_end => (format!("{title}, cut to its last lines:"), &all[cut..]),
        _ => (format!("{title}, cut to its first lines:"), &all[..lines]),
    };
    let shown = shown.iter().map(|line| format!("  | {}\n", part_of(line, exhibit.from_end)));
    format!("{heading}\n{}", shown.collect::<String>())
}

fn part_of(line: &str, from_end: bool) -> String {
    match line.char_indices().nth(LINE_CHARS).zip(line.char_indices().nth_back(LINE_CHARS)) {
        Some((_, (start, _))) if from_end => format!("…{}", &line[start..]),
        Some(((end, _), _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
