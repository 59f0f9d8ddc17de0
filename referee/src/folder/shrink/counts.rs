//! Guesses which numbers in an input are counts, and what they count.
//!
//! ```text
//! 3 2      3 counts the tokens of the next line, and 2 the lines after that
//! 7 1 4
//! 1 3
//! 2 3
//! ```
//!
//! A guess needs only matching sizes. The validator rejects the edits that a wrong guess leads to.

use std::cmp::Reverse;
use std::mem::discriminant;
use std::ops::Range;

use itertools::Itertools;

use super::records;
use super::text::{NARROW, Spot, Text, number};

/// These limits keep a large input from producing too many guesses.
const MOST_HEADERS: usize = 6;
const MOST_PARTS: usize = 5;
const MOST_UNCOUNTED: usize = 6;
const MOST_TESTS_OPENED: usize = 4;
const MOST_ITEMS: usize = 2_000_000;

/// Items that the input may list, refer to by number, or both.
#[derive(Debug, Clone)]
pub struct Count {
    /// The position of the token that states their number, if there is one.
    pub spot: Option<Spot>,
    pub items: usize,
    /// The lines that may list them or refer to them.
    pub lines: Range<usize>,
    /// Where they may be listed.
    pub parts: Vec<Part>,
}

/// A list that has one entry for each item, give or take one entry, or two entries for each.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// The first line of each entry, and then the end.
    Lines(Vec<usize>),
    /// The tokens of each of these lines, after skipping this number of tokens.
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

    /// Whether the token at this position is one of the list's entries.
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

/// Lists the guesses, likeliest first. `only_tests` keeps those that split the file into tests.
pub fn guesses(text: &Text, only_tests: bool) -> Vec<Count> {
    let end = text.lines.len();
    if end == 0 {
        return Vec::new();
    }
    let stated = text.count((0, 0)).filter(|_| text.width(0) <= 2);
    let mut splits = stated.map_or(Vec::new(), |tests| records::guesses(text, 1..end, Some(tests)));
    let spot = (!splits.is_empty()).then_some((0, 0));
    if splits.is_empty() {
        // With no count, tests may run to the end of the file, or up to a terminating line.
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
    counts.extend(uncounted_lists(text, &counts));
    counts
}

/// Guesses counts among the numbers in those lines of `scope` that could be headers.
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
        let others = numbers.iter().filter(|it| it.0 != spot).map(|it| it.1).collect_vec();
        let mut parts = lists(text, lines.clone(), items);
        parts.extend(blocks(text, lines.clone(), items, &others));
        // A number below the first two lines is a count only if a list of that size follows it.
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

/// Splits `lines` into runs that share a key. Lines whose key is `None` are left out.
fn runs(lines: Range<usize>, key: impl Fn(usize) -> Option<usize>) -> Vec<(Range<usize>, usize)> {
    let keys = Vec::from_iter(lines.map(|line| (line, key(line))));
    let run = |run: &[(usize, Option<usize>)]| Some((run[0].0..run[0].0 + run.len(), run[0].1?));
    keys.chunk_by(|a, b| a.1 == b.1).filter_map(run).collect()
}

/// The length of a line's only token.
fn word_length(text: &Text, line: usize) -> Option<usize> {
    (text.width(line) == 1).then(|| text.lines[line][0].chars().count())
}

/// Finds lines that have a token or a character for each of `items` items.
fn lists(text: &Text, lines: Range<usize>, items: usize) -> Vec<Part> {
    let fits =
        |length: &usize| *length > 0 && [items, items - 1, items + 1, 2 * items].contains(length);
    // Lines after a list may have its width by chance, so the first line is also tried alone.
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

/// Finds ranges within `lines` that have a line for each of `items` items, or for all but one. Each
/// range starts and ends at an edge: an end of `lines`, a change of width, or a line that one of
/// the `others` counts could reach.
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
    let lengths =
        [items, items - 1].into_iter().filter(|length| (1..=lines.len()).contains(length));
    let ranges = lengths.flat_map(|length| {
        let starts = [lines.start, lines.end - length, lines.start + 1, lines.start + 2];
        starts.map(|start| (start, start + length))
    });
    let fitting = ranges.filter(|&(start, end)| end <= lines.end && is_edge(start) && is_edge(end));
    fitting.unique().map(|(start, end)| Part::Lines(Vec::from_iter(start..=end))).collect()
}

/// Guesses lists that no header counts: lines that start with their own length, grids, words,
/// wide lines, and the lines of the whole file.
fn uncounted_lists(text: &Text, counts: &[Count]) -> Vec<Count> {
    let end = text.lines.len();
    let listed = |spot, part: Part| Count {
        spot,
        items: part.entries(text),
        lines: part.lines().start..end,
        parts: vec![part],
    };
    let own_length = |line: usize| {
        let counts_the_rest = |&place: &usize| {
            text.count((line, place)).is_some_and(|n| n > 0 && n + place + 1 == text.width(line))
        };
        let place = (0..2).find(counts_the_rest)?;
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
    let is_counted = |list: &Count| {
        let own = &list.parts[0];
        let holds = |part: &Part| {
            discriminant(part) == discriminant(own) && part.lines().contains(&own.lines().start)
        };
        let lists_it = |count: &Count| count.items == list.items && count.parts.iter().any(holds);
        list.spot.is_none() && list.items > 2 * NARROW && counts.iter().any(lists_it)
    };
    let longest = kinds.into_iter().flat_map(|kind| {
        let uncounted = kind.into_iter().filter(|list| !is_counted(list));
        uncounted.sorted_by_key(|count| Reverse(count.items)).take(MOST_UNCOUNTED)
    });
    let file = listed(None, Part::Lines(Vec::from_iter(0..=end)));
    longest.chain([Count { lines: 0..0, ..file }]).collect()
}
