//! Lines of any bytes and any length, read in constant memory.

use std::io::{self, BufRead, Read};

/// A longer line is refused, and the game goes on.
const LINE_BYTES: usize = 1000;
/// A line longer than this is assumed to be endless, and ends the game with an error.
const ENDLESS_BYTES: u64 = 1 << 30;

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// A line without its ending, in which invalid UTF-8 is replaced by U+FFFD.
    Text(String),
    TooLong,
    End,
}

pub fn read(input: &mut impl BufRead) -> io::Result<Line> {
    let mut bytes = Vec::new();
    if input.take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(Line::End);
    }
    bytes.pop_if(|last| *last == b'\n');
    if bytes.len() <= LINE_BYTES {
        let text = String::from_utf8_lossy(&bytes);
        return Ok(Line::Text(text.trim_start_matches('\u{feff}').to_owned()));
    }
    if input.take(ENDLESS_BYTES).skip_until(b'\n')? as u64 == ENDLESS_BYTES {
        let limit = ENDLESS_BYTES >> 30;
        return Err(io::Error::other(format!("a line has not ended after {limit} GiB")));
    }
    Ok(Line::TooLong)
}

pub fn too_long() -> String {
    format!("the line is longer than the limit of {LINE_BYTES} bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Line {
        Line::Text(text.to_owned())
    }

    #[test]
    fn any_bytes_make_a_line_and_the_last_needs_no_ending() {
        let mut input = &b"\xef\xbb\xbf1,1\n\xff\n\nq"[..];
        let lines = [(); 5].map(|()| read(&mut input).unwrap());
        assert_eq!(lines, [text("1,1"), text("\u{fffd}"), text(""), text("q"), Line::End]);
    }

    #[test]
    fn a_line_past_the_limit_is_refused_once_and_the_next_is_whole() {
        let longest = "7".repeat(LINE_BYTES);
        let input = format!("{longest}\n{longest}7\n{}\n2,3\n", longest.repeat(50));
        let mut input = input.as_bytes();
        let lines = [(); 4].map(|()| read(&mut input).unwrap());
        assert_eq!(lines, [text(&longest), Line::TooLong, Line::TooLong, text("2,3")]);
    }
}
