//! Parts of files for people to look at, of bounded size whatever the whole.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::tokens::{Difference, Spot};
use crate::engine::problem::Exhibit;
use crate::io::text::{counted, quoted};

/// How much of a file's start, or of its end, is kept.
const KEPT_BYTES: u64 = 8 << 10;

/// How much is shown on each side of a difference.
const CONTEXT_LINES: usize = 2;
const CONTEXT_CHARS: usize = 60;

/// The bytes from `start` as text, and the file's length. A file that is not there is empty.
fn read(path: &Path, start: impl FnOnce(u64) -> u64, length: u64) -> (String, u64) {
    let mut bytes = Vec::new();
    let whole = File::open(path).and_then(|mut file| {
        let whole = file.metadata()?.len();
        file.seek(SeekFrom::Start(start(whole)))?;
        file.take(length).read_to_end(&mut bytes)?;
        io::Result::Ok(whole)
    });
    (String::from_utf8_lossy(&bytes).into_owned(), whole.unwrap_or(0))
}

/// The start of a file, and how much follows.
pub(super) fn head(path: &Path) -> String {
    match read(path, |_| 0, KEPT_BYTES) {
        (text, ..=KEPT_BYTES) => text,
        (text, whole) => {
            format!("{text}\n[… {} …]", counted((whole - KEPT_BYTES) as usize, "more byte"))
        }
    }
}

/// The end of a file.
pub(super) fn tail(path: &Path) -> String {
    read(path, |whole| whole.saturating_sub(KEPT_BYTES), KEPT_BYTES).0
}

/// Those of the `parts` that are not blank, trimmed.
pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a str>, between: &str) -> String {
    Vec::from_iter(parts.into_iter().map(str::trim).filter(|part| !part.is_empty())).join(between)
}

/// What differs, in one printable line.
pub(super) fn told(Difference { output, answer, in_blanks }: &Difference) -> String {
    let (line, due_line) = (output.line, answer.line);
    let [given, due] = [output, answer].map(|spot| quoted(&String::from_utf8_lossy(&spot.found)));
    if output.found.is_empty() {
        format!("the output ends where the answer has {due}, on line {due_line}")
    } else if answer.found.is_empty() {
        format!("line {line}: {given} follows the end of the answer")
    } else {
        let blanks = if *in_blanks { ", and blanks count" } else { "" };
        format!("line {line}: got {given}, expected {due}{blanks}")
    }
}

/// The lines around `spot` with their numbers, its own marked.
pub(super) fn around(title: &str, path: &Path, spot: &Spot) -> Exhibit {
    let start = spot.offset.saturating_sub(KEPT_BYTES);
    let (before, _) = read(path, |_| start, spot.offset - start);
    let (after, whole) = read(path, |_| spot.offset, KEPT_BYTES);
    let before = before.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (mut before, mut after) = (before.rsplit(['\n', '\r']), after.lines());
    let end = |line| end_of(line, CONTEXT_CHARS);
    let own = end(before.next().unwrap_or_default()) + &start_of(after.next().unwrap_or_default());
    let mut lines: Vec<String> = before.take(CONTEXT_LINES).map(end).collect();
    lines.reverse();
    let first = spot.line.saturating_sub(lines.len() as u64);
    lines.push(if spot.offset == whole { own + "[end]" } else { own });
    lines.extend(after.take(CONTEXT_LINES).map(start_of));
    let width = (spot.line + CONTEXT_LINES as u64).to_string().len();
    let numbered = lines.iter().zip(first..).map(|(line, number)| {
        format!("{} {number:>width$}: {line}\n", if number == spot.line { '>' } else { ' ' })
    });
    Exhibit::new(title, numbered.collect::<String>())
}

fn start_of(line: &str) -> String {
    let end = line.char_indices().nth(CONTEXT_CHARS).map(|(end, _)| end);
    end.map_or(line.into(), |end| format!("{}…", &line[..end]))
}

/// About so many of its last characters.
pub(super) fn end_of(line: &str, chars: usize) -> String {
    let start = line.char_indices().nth_back(chars).map(|(start, _)| start);
    start.map_or(line.into(), |start| format!("…{}", &line[start..]))
}
