//! Guesses where the tests of a file begin, if each test's own numbers determine its length.
//!
//! A test is assumed to be one or two sections. A section is a header line followed by about as
//! many lines as some of the header's numbers add up to. A guess is accepted if its last test ends
//! exactly where the file does.

use std::ops::Range;

use itertools::iproduct;

use super::text::Text;

const MOST_GUESSES: usize = 2;

#[derive(Clone, Copy)]
struct Section {
    /// A bit mask that says which of the header's first four tokens are added up.
    summed: usize,
    /// The lines beyond that sum, header included. 0 fits a tree, whose n nodes have n − 1 edges.
    extra: usize,
}

impl Section {
    fn end(self, text: &Text, start: usize) -> Option<usize> {
        text.lines.get(start)?;
        let mut places = (0..4).filter(|place| self.summed >> place & 1 == 1);
        let end = places.try_fold(start + self.extra, |end, place| {
            end.checked_add(text.count((start, place))?)
        })?;
        (end > start).then_some(end)
    }
}

/// Lists ways to split `lines` into `count` tests, or into any number of tests if that is `None`.
/// Each way is the first line of every test, followed by the end of the last.
pub fn guesses(text: &Text, lines: Range<usize>, count: Option<usize>) -> Vec<Vec<usize>> {
    let walk = |test: &dyn Fn(usize) -> Option<usize>| {
        let mut starts = vec![lines.start];
        while let Some(&start) = starts.last().filter(|&&start| start < lines.end) {
            let is_alike = text.width(start) == text.width(lines.start);
            starts.push(test(start).filter(|_| is_alike && count != Some(starts.len() - 1))?);
        }
        let tests = starts.len() - 1;
        (starts[tests] == lines.end && tests > 1 && count.is_none_or(|count| count == tests))
            .then_some(starts)
    };
    let even = |count| walk(&|start| Some(start + (lines.len().checked_div(count)?).max(1)));
    let sections = iproduct!(0..16, 0..5).map(|(summed, extra)| Section { summed, extra });
    let sections = sections.filter(|section| count.is_some() || section.summed != 0);
    let mut found = Vec::from_iter(count.and_then(even));
    found.extend(sections.clone().filter_map(|only| walk(&|start| only.end(text, start))));
    if found.is_empty() && count.is_some() {
        let guess = |(first, second): (Section, Section)| {
            walk(&|start| second.end(text, first.end(text, start)?))
        };
        found.extend(iproduct!(sections.clone(), sections).filter_map(guess).take(MOST_GUESSES));
    }
    found.dedup();
    found.truncate(MOST_GUESSES);
    found
}
