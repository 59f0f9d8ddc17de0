//! Guesses at which numbers count something, and what.
//!
//! ```text
//! 3 2      3 counts the tokens of the next line, and 2 the lines after that
//! 7 1 4
//! 1 3
//! 2 3
//! ```
//!
//! A guess needs only sizes that match. The validator throws out what follows from a wrong one.

use std::cmp::Reverse;
use std::mem::discriminant;
use std::ops::Range;

use super::records;
use super::text::{NARROW, Spot, Text, number};

/// Bounds on the guesses, so that a large input is not all guesses.
const MOST_HEADERS: usize = 6;
const MOST_PARTS: usize = 5;
const MOST_LOOSE: usize = 6;
const MOST_TESTS_OPENED: usize = 4;
const MOST_ITEMS: usize = 2_000_000;

/// Items that the input may list, refer to by number, or both.
#[derive(Debug, Clone)]
pub struct Count {
    /// Where their number is stated, if it is.
    pub spot: Option<Spot>,
    pub items: usize,
    /// The lines that may list them or refer to them.
    pub lines: Range<usize>,
    /// Where they may be listed.
    pub parts: Vec<Part>,
}

/// A list with an entry for each item, or one fewer, one more, or two each.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// The first line of each entry, and then the end.
    Lines(Vec<usize>),
    /// The tokens of each of these lines, after so many.
    Tokens(Range<usize>, usize),
    /// The characters of the token at this place in each of these lines.
    Characters(Range<usize>, usize),
}

impl Part {
    pub fn entries(&self, text: &Text) -> usize {
        match self {
            Part::Lines(starts) => starts.len() - 1,
            Part::Tokens(lines, skipped) => text.width(lines.start) - skipped,
            Part::Characters(lines, place) => text.lines[lines.start][*place].chars().count(),
        }
    }

    /// Whether the token there is one of its entries.
    pub fn lists_token(&self, (line, place): Spot) -> bool {
        matches!(self, Part::Tokens(lines, skipped) if lines.contains(&line) && place >= *skipped)
    }

    pub fn lines(&self) -> Range<usize> {
        match self {
            Part::Lines(starts) => starts[0]..starts[starts.len() - 1],
            Part::Tokens(lines, _) | Part::Characters(lines, _) => lines.clone(),
        }
    }
}

/// The guesses, the likeliest first. With `only_tests`, those that take it for a file of tests.
pub fn guesses(text: &Text, only_tests: bool) -> Vec<Count> {
    let end = text.lines.len();
    if end == 0 {
        return Vec::new();
    }
    let stated = text.count((0, 0)).filter(|_| text.width(0) <= 2);
    let mut splits = stated.map_or(Vec::new(), |tests| records::guesses(text, 1..end, Some(tests)));
    let spot = (!splits.is_empty()).then_some((0, 0));
    if splits.is_empty() {
        // Tests may also run to the end of the file, or to a line that says so.
        let unstated = |end| records::guesses(text, 0..end, None);
        splits.extend([end, end - 1].into_iter().flat_map(unstated).take(2));
    }
    let tests = |starts: &Vec<usize>| {
        let parts = vec![Part::Lines(starts.clone())];
        Count { spot, items: starts.len() - 1, lines: 0..0, parts }
    };
    let mut counts = Vec::from_iter(splits.iter().map(tests));
    if only_tests {
        return counts;
    }
    for starts in splits.iter().filter(|starts| starts.len() <= MOST_TESTS_OPENED + 1) {
        counts.extend(starts.windows(2).flat_map(|test| stated_in(text, test[0]..test[1])));
    }
    counts.extend(stated_in(text, 0..end));
    counts.extend(loose(text, &counts));
    counts
}

/// The counts in the lines that could be headers of `scope`.
fn stated_in(text: &Text, scope: Range<usize>) -> Vec<Count> {
    let counts_the_rest =
        |line| text.spots_of(line).any(|spot| text.count(spot) == Some(scope.end - line - 1));
    let stands_out = |line| line < scope.start + 2 || text.width(line) != text.width(line - 1);
    let could_head = |&line: &usize| text.width(line) <= NARROW + 1 && stands_out(line);
    let mut headers = Vec::from_iter(scope.clone().filter(could_head));
    headers.sort_by_cached_key(|&line| line >= scope.start + 2 && !counts_the_rest(line));
    headers.truncate(MOST_HEADERS);
    let stated =
        |spot| Some((spot, text.count(spot).filter(|items| (1..=MOST_ITEMS).contains(items))?));
    let spots = headers.iter().flat_map(|&line| text.spots_of(line));
    let numbers = Vec::from_iter(spots.filter_map(stated));
    let count = |&(spot, items): &(Spot, usize)| {
        let lines = spot.0 + 1..scope.end;
        let others =
            Vec::from_iter(numbers.iter().filter(|other| other.0 != spot).map(|other| other.1));
        let mut parts = lists(text, lines.clone(), items);
        parts.extend(blocks(text, lines.clone(), items, &others));
        // One that fits exactly is likelier, and a number far down is a count only if it does.
        parts.retain(|part| {
            spot.0 < scope.start + 2
                || part.entries(text) == items && part.lines().start == lines.start
        });
        parts.retain(|part| items > 1 || part.lines() == lines);
        parts.sort_by_key(|part| part.entries(text) != items);
        parts.truncate(MOST_PARTS);
        let is_alone = text.width(scope.start) == 1;
        let may_only_be_referred_to = items > 1 && spot.0 <= scope.start + usize::from(is_alone);
        let is_count = may_only_be_referred_to || !parts.is_empty();
        is_count.then_some(Count { spot: Some(spot), items, lines, parts })
    };
    numbers.iter().filter_map(count).collect()
}

/// The longest runs of `lines` that have a key, and the same.
fn runs(lines: Range<usize>, key: impl Fn(usize) -> Option<usize>) -> Vec<(Range<usize>, usize)> {
    let keys = Vec::from_iter(lines.map(|line| (line, key(line))));
    let run = |run: &[(usize, Option<usize>)]| Some((run[0].0..run[0].0 + run.len(), run[0].1?));
    keys.chunk_by(|a, b| a.1 == b.1).filter_map(run).collect()
}

/// The length of a line's only token.
fn word_length(text: &Text, line: usize) -> Option<usize> {
    (text.width(line) == 1).then(|| text.lines[line][0].chars().count())
}

/// Lines that have a token or a character for each of so many items.
fn lists(text: &Text, lines: Range<usize>, items: usize) -> Vec<Part> {
    let fits =
        |length: &usize| *length > 0 && [items, items - 1, items + 1, 2 * items].contains(length);
    // A list may be followed by other lines that are as wide by chance.
    let with_first = |(run, _): (Range<usize>, usize)| {
        let first = run.start..run.start + 1;
        let first = (run != first && items <= NARROW).then_some(first);
        [run].into_iter().chain(first)
    };
    let letters = |line| word_length(text, line).filter(|it| fits(it) && *it > 1);
    let width = |line| Some(text.width(line)).filter(|it| fits(it) && (*it > 1 || items <= 2));
    let (words, tokens) = (runs(lines.clone(), letters), runs(lines, width));
    let words = words.into_iter().flat_map(with_first).map(|run| Part::Characters(run, 0));
    words.chain(tokens.into_iter().flat_map(with_first).map(|run| Part::Tokens(run, 0))).collect()
}

/// Stretches of `lines` with a line for each of so many items, or for all but one. Each starts or
/// ends where `lines` do, where lines change their width, or where one of the `others` could.
fn blocks(text: &Text, lines: Range<usize>, items: usize, others: &[usize]) -> Vec<Part> {
    let is_edge = |at: usize| {
        let is_counted = |&other: &usize| {
            [at - lines.start, lines.end - at].iter().any(|&gap| gap == other || gap + 1 == other)
        };
        at == lines.start
            || at == lines.end
            || text.width(at) != text.width(at - 1)
            || others.iter().any(is_counted)
    };
    let mut found = Vec::new();
    for length in [items, items - 1].into_iter().filter(|length| (1..=lines.len()).contains(length))
    {
        for start in [lines.start, lines.end - length, lines.start + 1, lines.start + 2] {
            let block = Part::Lines(Vec::from_iter(start..=start + length));
            if start + length <= lines.end
                && is_edge(start)
                && is_edge(start + length)
                && !found.contains(&block)
            {
                found.push(block);
            }
        }
    }
    found
}

/// Lists that no header counts: lines that open with their own length, words, lines, and the file.
fn loose(text: &Text, counts: &[Count]) -> Vec<Count> {
    let end = text.lines.len();
    let listed = |spot, part: Part| Count {
        spot,
        items: part.entries(text),
        lines: part.lines().start..end,
        parts: vec![part],
    };
    let own_length = |line: usize| {
        let place = (0..2).find(|&place| {
            text.count((line, place))
                .is_some_and(|items| items > 0 && items + place + 1 == text.width(line))
        })?;
        Some(listed(Some((line, place)), Part::Tokens(line..line + 1, place + 1)))
    };
    let is_word = |&(line, place): &Spot| {
        text.lines[line][place].len() > 1 && number(text.lines[line][place]).is_none()
    };
    let word = |(line, place): Spot| {
        let part = Part::Characters(line..line + 1, place);
        let mut before = text.spots_of(line).take(place.min(NARROW));
        listed(before.find(|&spot| text.count(spot) == Some(part.entries(text))), part)
    };
    let mut grids = runs(0..end, |line| word_length(text, line));
    grids.retain(|(run, length)| run.len() > 1 && *length > 1);
    let wide =
        (0..end).filter(|&line| text.width(line) > NARROW || end <= 2 && text.width(line) > 1);
    let kinds: [Vec<Count>; 4] = [
        (0..end).filter_map(own_length).collect(),
        grids.into_iter().map(|(run, _)| listed(None, Part::Characters(run, 0))).collect(),
        text.spots(0..end).filter(is_word).map(word).collect(),
        wide.map(|line| listed(None, Part::Tokens(line..line + 1, 0))).collect(),
    ];
    let is_counted = |loose: &Count| {
        let own = &loose.parts[0];
        let holds = |part: &Part| {
            discriminant(part) == discriminant(own) && part.lines().contains(&own.lines().start)
        };
        let lists_it = |count: &Count| count.items == loose.items && count.parts.iter().any(holds);
        loose.spot.is_none() && loose.items > 2 * NARROW && counts.iter().any(lists_it)
    };
    let longest = kinds.into_iter().flat_map(|mut kind| {
        kind.retain(|loose| !is_counted(loose));
        kind.sort_by_key(|count| Reverse(count.items));
        kind.into_iter().take(MOST_LOOSE)
    });
    let file = listed(None, Part::Lines(Vec::from_iter(0..=end)));
    longest.chain([Count { lines: 0..0, ..file }]).collect()
}
