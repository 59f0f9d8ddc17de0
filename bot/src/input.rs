//! Reads the judge's lines and numbers them, so that every error names its line.

use std::fmt::Display;
use std::io::{BufRead, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;

/// The usual limit on a line, in bytes. A judge may echo a reply, which can hold 10,000.
const MAX_LINE: usize = 65_536;

/// The judge's side of the conversation.
pub(crate) struct Input<R> {
    reader: R,
    max_line: usize,
    /// The number of the last line read.
    number: usize,
    /// The first line of a turn, once `has_turn` has seen it.
    peeked: Option<String>,
}

impl<R: BufRead> Input<R> {
    pub(crate) fn new(reader: R) -> Self {
        Input::with_max_line(reader, MAX_LINE)
    }

    pub(crate) fn with_max_line(reader: R, max_line: usize) -> Self {
        Input { reader, max_line, number: 0, peeked: None }
    }

    /// Waits for the next turn, skipping blank lines. False if the input ends first.
    pub(crate) fn has_turn(&mut self) -> Result<bool, Error> {
        while let Some(line) = self.next_line()? {
            if !line.is_empty() {
                self.peeked = Some(line);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next line, trimmed. `what` names it if it is missing.
    pub(crate) fn line(&mut self, what: &str) -> Result<String, Error> {
        self.next_line()?.ok_or_else(|| self.error(format_args!("the input ends; expected {what}")))
    }

    /// The next line as one number within `range`.
    pub(crate) fn number<T>(&mut self, what: &str, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let line = self.line(what)?;
        line.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let found: String = line.chars().take(40).collect();
            self.error(format_args!(
                "{what} is {found:?}; expected {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    /// An error at the last line read.
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::Input { line: self.number, cause: cause.to_string() }
    }

    fn next_line(&mut self) -> Result<Option<String>, Error> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        self.number += 1;
        let (mut bytes, max_line) = (Vec::new(), self.max_line);
        if self.reader.by_ref().take(max_line as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() > max_line && !bytes.ends_with(b"\n") {
            return Err(self.error(format_args!("the line is longer than {max_line} bytes")));
        }
        let line = std::str::from_utf8(&bytes).map_err(|_| self.error("the line is not UTF-8"))?;
        Ok(Some(line.trim().to_owned()))
    }
}
