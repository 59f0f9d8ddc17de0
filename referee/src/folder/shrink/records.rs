//! Where the tests of a file begin, when each takes lines in a number that its own first line states.
//!
//! A test is taken to be one or two stretches. A stretch is a line, and then as many more as some
//! of that line's numbers add up to, give or take a few. A guess is believed if it ends exactly
//! where the file does.

use std::ops::Range;

use super::text::Text;

const MOST_GUESSES: usize = 2;

#[derive(Clone, Copy)]
struct Stretch {
    /// A bit for each of the first four tokens.
    summed: usize,
    /// Lines beyond that sum, its own included. 0 fits a tree, whose n nodes have n − 1 edges.
    extra: usize,
}

impl Stretch {
    fn all() -> impl Iterator<Item = Stretch> + Clone {
        (0..16).flat_map(|summed| (0..5).map(move |extra| Stretch { summed, extra }))
    }

    fn end(self, text: &Text, start: usize) -> Option<usize> {
        text.lines.get(start)?;
        let mut places = (0..4).filter(|place| self.summed >> place & 1 == 1);
        let end = places.try_fold(start + self.extra, |end, place| {
            end.checked_add(text.count((start, place))?)
        })?;
        (end > start).then_some(end)
    }
}

/// Ways to split `lines` into `count` tests, or into any number: each test's start, then the end.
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
    let even = count
        .filter(|&count| count > 0)
        .and_then(|count| walk(&|start| Some(start + (lines.len() / count).max(1))));
    let stretches = Stretch::all().filter(|stretch| count.is_some() || stretch.summed != 0);
    let mut found = Vec::from_iter(even);
    found.extend(stretches.clone().filter_map(|only| walk(&|start| only.end(text, start))));
    if found.is_empty() && count.is_some() {
        let guess = |first: Stretch, second: Stretch| {
            walk(&|start| second.end(text, first.end(text, start)?))
        };
        let after = |first| stretches.clone().filter_map(move |second| guess(first, second));
        found.extend(stretches.clone().flat_map(after).take(MOST_GUESSES));
    }
    found.dedup();
    found.truncate(MOST_GUESSES);
    found
}
