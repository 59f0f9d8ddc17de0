//! The passes that lower numbers and simplify letters, without changing an input's shape.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::pass::{Pass, Windows, weight};
use super::text::{Draft, NARROW, Spot, Text, number};

/// Only this many groups of numbers are edited, largest first, to save time on a large input.
const MOST_GROUPS: usize = 12;

/// Pairs of characters are swapped only if the input's words have at most this many characters.
const MOST_SWAPPED: usize = 40;

/// Replaces the numbers at `spots` by their ranks, counted from `first`.
pub fn rank(text: &Text, draft: &mut Draft, spots: &[Spot], first: usize) {
    let numbers = || spots.iter().filter_map(|&spot| Some((spot, text.number(spot)?)));
    let sorted = Vec::from_iter(BTreeSet::from_iter(numbers().map(|at| at.1)));
    for (spot, number) in numbers() {
        draft.set(spot, first + sorted.partition_point(|&other| other < number));
    }
}

pub fn passes<'a>(text: &'a Text, level: u32) -> Vec<Pass<'a>> {
    let numbers =
        Vec::from_iter(text.spots(0..text.lines.len()).filter(|&spot| text.number(spot).is_some()));
    let mut passes = Vec::new();
    for spots in groups(text, &numbers) {
        let windows = Windows::of(spots.len(), level);
        passes.push(match level {
            0 => Pass::new(7, move |way| together(text, &spots, way)),
            _ => Pass::new(2 * windows.count, move |index| {
                let (window, most) = (windows.nth(index / 2), index as i64 % 2);
                Some(mapped(text, &spots[window], |number| number.clamp(0, most)))
            }),
        });
    }
    passes.push(letters(text, level));
    passes.extend((level == 0).then(|| swaps(text)));
    // The header's numbers may bound all the others, so they are also lowered at the first level.
    let is_finest = Windows::of(numbers.len(), level).is_finest();
    let is_header = |&(line, _): &Spot| line < 2 && text.width(line) <= NARROW;
    let is_due = |spot: &Spot| is_finest || level == 0 && is_header(spot);
    let singles = Vec::from_iter(numbers.iter().copied().filter(is_due));
    passes.push(Pass::new(singles.len() * 2 * LOWER, move |index| {
        let (spot, with_equals) = (singles[index / (2 * LOWER)], index % (2 * LOWER) < LOWER);
        let old = text.number(spot)?;
        let new = lower(old)[index % LOWER];
        let spots = if with_equals { &numbers[..] } else { &[spot] };
        Some(mapped(text, spots, |number| if number == old { new } else { number }))
    }));
    passes
}

/// Numbers that may belong together: all below the header, each list, and each column of records.
fn groups(text: &Text, numbers: &[Spot]) -> Vec<Vec<Spot>> {
    let mut groups: BTreeMap<_, Vec<Spot>> = BTreeMap::new();
    for &(line, place) in numbers.iter().filter(|spot| spot.0 > 0 || text.lines.len() == 1) {
        let width = text.width(line);
        let column = (width <= NARROW).then_some(("column", width, place));
        let own_line = (width > NARROW || text.lines.len() <= NARROW).then_some(("line", line, 0));
        let body = (width > 1).then_some(("body", 0, 0));
        for key in [column, own_line, body].into_iter().flatten() {
            groups.entry(key).or_default().push((line, place));
        }
    }
    let distinct = BTreeSet::from_iter(groups.into_values().filter(|spots| spots.len() > 1));
    distinct.into_iter().sorted_by_key(|spots| Reverse(spots.len())).take(MOST_GROUPS).collect()
}

fn mapped(text: &Text, spots: &[Spot], map: impl Fn(i64) -> i64) -> String {
    let mut draft = text.draft();
    spots.iter().for_each(|&spot| draft.set(spot, map(text.number(spot).unwrap_or_default())));
    draft.finish()
}

/// Lowers all the numbers at `spots` in one of seven ways, most of which keep their order.
fn together(text: &Text, spots: &[Spot], way: usize) -> Option<String> {
    let least = spots.iter().filter_map(|&spot| text.number(spot)).min()?;
    if way < 2 {
        let mut draft = text.draft();
        rank(text, &mut draft, spots, way);
        return Some(draft.finish());
    }
    Some(mapped(text, spots, |number| match way {
        2 => number.signum(),
        3 => number.saturating_sub(least).saturating_add(1),
        4 => Some(number / 10).filter(|&tenth| tenth != 0).unwrap_or(number),
        5 => number - number / 2,
        _ => number.saturating_abs(),
    }))
}

const LOWER: usize = 10;

/// Lists simpler numbers, the largest reduction first. A number with many digits is never lowered
/// by just one, since that would take too many steps.
fn lower(number: i64) -> [i64; LOWER] {
    let (size, sign) = (number.saturating_abs(), number.signum());
    let round = 10i64.pow(size.checked_ilog10().unwrap_or(0));
    let less = size - (round / 10).max(1);
    [0, 1, 2, size * sign, size / 10, round - 1, round, size / 2, size / round * round, less]
        .map(|lower| lower * sign)
}

/// At level 0, renames the letters to `a`, `b`, `c` and so on, keeping their order. At finer
/// levels, replaces a range of the words' characters by one of the two plainest that occur.
fn letters<'a>(text: &'a Text, level: u32) -> Pass<'a> {
    let words = Vec::from_iter(words(text));
    let all = || words.iter().flat_map(|(_, word)| word.chars());
    let mut alphabet = Vec::from_iter(BTreeSet::from_iter(all()));
    alphabet.sort_by_key(|&letter| weight(letter));
    let windows = Windows::of(all().count(), level);
    Pass::new(if level == 0 { 1 } else { 2 * windows.count }, move |index| {
        let (window, plain) = (windows.nth(index / 2), *alphabet.get(index % 2)?);
        let renamed = |letter: char| {
            let first = if letter.is_ascii_lowercase() { 'a' } else { 'A' };
            let rank = alphabet.iter().filter(|&other| (first..letter).contains(other)).count();
            if letter.is_ascii_alphabetic() { (first as u8 + rank as u8) as char } else { letter }
        };
        let (mut draft, mut place) = (text.draft(), 0..);
        for &(spot, word) in &words {
            let simpler = word.chars().map(|letter| match place.next() {
                _ if level == 0 => renamed(letter),
                Some(place) if window.contains(&place) && weight(plain) < weight(letter) => plain,
                _ => letter,
            });
            draft.set(spot, String::from_iter(simpler));
        }
        Some(draft.finish())
    })
}

/// Swaps two characters of the words. This can empty a grid's row or column, which can then be cut.
fn swaps<'a>(text: &'a Text) -> Pass<'a> {
    let words = Vec::from_iter(words(text));
    let letters =
        Vec::from_iter(words.iter().flat_map(|(_, word)| word.chars()).take(MOST_SWAPPED + 1));
    let count = if letters.len() > MOST_SWAPPED { 0 } else { letters.len() };
    Pass::new(count * count, move |index| {
        let (mut letters, mut draft) = (letters.clone(), text.draft());
        letters.swap(index / count, count - 1 - index % count);
        for &(spot, word) in &words {
            draft.set(spot, String::from_iter(letters.drain(..word.chars().count())));
        }
        Some(draft.finish())
    })
}

/// The tokens that are not numbers.
fn words<'a>(text: &'a Text) -> impl Iterator<Item = (Spot, &'a str)> {
    let tokens = text.spots(0..text.lines.len()).map(|spot| (spot, text.lines[spot.0][spot.1]));
    tokens.filter(|(_, token)| number(token).is_none())
}
