//! A program's stdout, cut into lines as CodinGame's engine does it: LF, CR and CRLF each end a
//! line, nothing is trimmed, and extra lines wait for later turns. For a judge that reads tokens,
//! the blanks and line endings before a reply are dropped.

use std::collections::VecDeque;

use crate::model::Event;

/// What C's `isspace` skips between tokens.
pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// How much of an unfinished line is kept as evidence.
const PARTIAL_BYTES: usize = 200;

#[derive(Default)]
pub struct Lines {
    bytes: VecDeque<u8>,
    limit_bytes: usize,
    /// No line ending stands before this index.
    searched: usize,
    /// The last line ended in CR, so an LF that comes next is part of that ending.
    after_cr: bool,
    /// Whether blanks before a reply are dropped. They then do not count towards the limit.
    pub skips_blanks: bool,
    /// Whether any byte has come.
    has_output: bool,
    /// Whether any line has been taken.
    has_replied: bool,
}

impl Lines {
    pub fn new(limit_bytes: usize) -> Lines {
        Lines { limit_bytes, ..Lines::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.has_output |= !bytes.is_empty();
        self.bytes.extend(bytes);
    }

    /// Whether a line ending has arrived that has not been taken.
    pub fn has_line(&self) -> bool {
        self.bytes.range(self.searched..).any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// The next line, once it is whole or too long.
    pub fn take(&mut self) -> Option<Event> {
        if self.after_cr && *self.bytes.front()? == b'\n' {
            self.bytes.pop_front();
        }
        self.after_cr = false;
        if self.skips_blanks {
            self.bytes.drain(..self.bytes.iter().take_while(|&&b| is_blank(b.into())).count());
        }
        let ending = self.bytes.range(self.searched..).position(|b| matches!(b, b'\n' | b'\r'));
        self.searched = ending.map_or(self.bytes.len(), |offset| self.searched + offset);
        if self.searched > self.limit_bytes {
            let partial = self.partial();
            return Some(Event::OutputLimit { partial, limit_bytes: self.limit_bytes });
        }
        ending?;
        self.has_replied = true;
        let line: Vec<u8> = self.bytes.drain(..std::mem::take(&mut self.searched)).collect();
        self.after_cr = self.bytes.pop_front() == Some(b'\r');
        Some(match String::from_utf8(line) {
            Ok(line) => Event::Reply { line },
            Err(e) => Event::NotText { line: e.as_bytes().escape_ascii().to_string() },
        })
    }

    /// The start of the output that has not been taken. Before the first line, it is empty only if
    /// there was no output at all: one line ending stands for any blanks that were dropped.
    pub fn partial(&self) -> String {
        if self.has_output && !self.has_replied && self.bytes.is_empty() {
            return "\n".to_owned();
        }
        let start: Vec<u8> = self.bytes.iter().take(PARTIAL_BYTES).copied().collect();
        String::from_utf8_lossy(&start).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(stream: &[u8], chunk: usize) -> Vec<Event> {
        let mut lines = Lines::new(5);
        let mut events = Vec::new();
        for bytes in stream.chunks(chunk) {
            lines.push(bytes);
            while let Some(event) = lines.take() {
                let too_long = matches!(event, Event::OutputLimit { .. });
                events.push(event);
                if too_long {
                    return events;
                }
            }
        }
        events
    }

    #[test]
    fn each_ending_ends_one_line_however_the_bytes_arrive() {
        let expected =
            ["a", " b ", "c", "", "d", ""].map(|line| Event::Reply { line: line.into() });
        for chunk in 1..20 {
            assert_eq!(events(b"a\n b \r\nc\r\rd\r\n\nhalf", chunk), expected);
        }
    }

    #[test]
    fn a_line_may_be_as_long_as_the_limit_and_no_longer() {
        for chunk in 1..20 {
            let events = events(b"12345\n123456\n", chunk);
            assert!(matches!(events[..], [Event::Reply { .. }, Event::OutputLimit { .. }]));
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_shown_as_escapes() {
        assert_eq!(events(b"a\xff\n", 1), [Event::NotText { line: r"a\xff".into() }]);
    }
}
