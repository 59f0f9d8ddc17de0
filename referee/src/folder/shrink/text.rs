//! An input as lines of tokens, and a draft of it with some changed or cut.

use std::borrow::Cow;
use std::ops::Range;

/// A token's line, and its place in that line.
pub type Spot = (usize, usize);

/// Lines wider than this are lists. Narrower ones are records, whose columns may differ in meaning.
pub const NARROW: usize = 5;

/// Lines are split at single spaces, so an edit keeps all blanks except one that ends a line.
pub struct Text<'a> {
    pub lines: Vec<Vec<&'a str>>,
    ending: &'static str,
    is_closed: bool,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Text<'a> {
        let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let tokens = |line: &'a str| line.split_terminator(' ').collect();
        let lines = text.split_terminator(ending).map(tokens).collect();
        Text { lines, ending, is_closed: text.ends_with(ending) }
    }

    pub fn width(&self, line: usize) -> usize {
        self.lines[line].len()
    }

    pub fn number(&self, (line, place): Spot) -> Option<i64> {
        number(self.lines[line].get(place)?)
    }

    /// The number at `spot`, unless it is negative.
    pub fn count(&self, spot: Spot) -> Option<usize> {
        self.number(spot)?.try_into().ok()
    }

    pub fn spots(&self, lines: Range<usize>) -> impl Iterator<Item = Spot> {
        lines.flat_map(|line| self.spots_of(line))
    }

    pub fn spots_of(&self, line: usize) -> impl Iterator<Item = Spot> {
        (0..self.width(line)).map(move |place| (line, place))
    }

    pub fn draft(&self) -> Draft<'_> {
        let line = |line: &Vec<&'a str>| Some(line.iter().map(|&token| token.into()).collect());
        Draft { text: self, lines: self.lines.iter().map(line).collect() }
    }
}

/// Parses a whole number, but only in its plainest spelling: `007` counts as a word.
pub fn number(token: &str) -> Option<i64> {
    let is_plain =
        token == "0" || token.trim_start_matches('-').starts_with(|c| matches!(c, '1'..='9'));
    token.parse().ok().filter(|_| is_plain)
}

pub struct Draft<'a> {
    text: &'a Text<'a>,
    /// A removed line becomes `None`, so that the other lines keep their indices.
    pub lines: Vec<Option<Vec<Cow<'a, str>>>>,
}

impl Draft<'_> {
    pub fn set(&mut self, (line, place): Spot, value: impl ToString) {
        if let Some(token) = self.lines[line].as_mut().and_then(|line| line.get_mut(place)) {
            *token = value.to_string().into();
        }
    }

    pub fn finish(self) -> String {
        let lines = Vec::from_iter(self.lines.into_iter().flatten().map(|line| line.join(" ")));
        let is_closed = self.text.is_closed && !lines.is_empty();
        lines.join(self.text.ending) + if is_closed { self.text.ending } else { "" }
    }
}
