//! The passes that remove items: one for each guessed count and each guess at its lists and labels.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::counts::{Count, Part};
use super::cut::{Column, Cut, Links, Rest};
use super::pass::{Pass, Windows};
use super::text::Text;

const MOST_LINKS: usize = 3;

/// The passes of one `level`. Unless they are `thorough`, they follow only the likeliest guesses.
pub fn passes<'a>(
    text: &'a Text,
    counts: &'a [Count],
    level: u32,
    thorough: bool,
) -> Vec<Pass<'a>> {
    let mut passes = Vec::new();
    for count in counts {
        let bare = |parts| Cut {
            text,
            count,
            parts,
            labels: BTreeSet::new(),
            first: 1,
            rest: Rest::Same,
            links: None,
        };
        let (items, all_links) = (Windows::of(count.items, level), links(text, count, counts));
        // Any number that is larger than some others could pass for a count of unlisted items.
        let may_be_unlisted =
            !all_links.is_empty() || thorough && count.spot.is_some_and(|spot| spot.0 == 0);
        let has_effect =
            |cut: &Cut| !cut.parts.is_empty() || may_be_unlisted && !cut.labels.is_empty();
        for parts in choices(count, thorough).into_iter().filter(|_| items.count > 0) {
            for cut in labelled(&bare(parts), counts, thorough).into_iter().filter(has_effect) {
                passes.push(match level {
                    0 if !cut.labels.is_empty() => Pass::new(1, move |_| cut.without_unused()),
                    // Removing all items seldom leaves a valid input.
                    0 if !thorough => continue,
                    _ => Pass::new(items.count, move |index| cut.without(items.nth(index))),
                });
            }
        }
        for links in all_links {
            let is_apart = |part: &&Part| {
                part.lines().end <= links.lines.start || part.lines().start >= links.lines.end
            };
            let is_beside = |part: &&Part| is_apart(part) && part.entries(text) == count.items;
            let mut choices = vec![count.parts.iter().filter(is_beside).collect(), Vec::new()];
            choices.dedup();
            let windows = Windows::of(links.lines.len(), level);
            let linked =
                choices.into_iter().map(|parts| Cut { links: Some(links.clone()), ..bare(parts) });
            for cut in linked.flat_map(|cut| labelled(&cut, counts, thorough)) {
                if links.spot.is_some() {
                    let cut = cut.clone();
                    passes.push(Pass::new(items.count, move |index| cut.without(items.nth(index))));
                }
                passes.push(Pass::new(windows.count, move |index| {
                    cut.contracted(windows.nth(index), thorough)
                }));
            }
        }
    }
    passes
}

/// The subsets of a count's parts that may really list its items: all parts, each part alone, and
/// if `thorough`, every other subset.
fn choices(count: &Count, thorough: bool) -> Vec<Vec<&Part>> {
    let all = (1usize << count.parts.len()) - 1;
    let is_likely = |set: &usize| *set == all || set.count_ones() == 1 || all == 0;
    let parts = |set: usize| {
        let places = (0..count.parts.len()).filter(|place| set >> place & 1 == 1);
        places.map(|place| &count.parts[place]).collect()
    };
    let sets = [all].into_iter().chain(0..all);
    sets.filter(|set| thorough || is_likely(set)).map(parts).collect()
}

/// Makes a copy of the `bare` cut for each guess at which numbers are labels.
fn labelled<'a>(bare: &Cut<'a>, counts: &[Count], thorough: bool) -> Vec<Cut<'a>> {
    let (text, items) = (bare.text, bare.count.items as i64);
    let is_exact = |count: &Count| count.parts.iter().any(|it| it.entries(text) == count.items);
    let is_count = |spot| counts.iter().any(|other| other.spot == Some(spot) && is_exact(other));
    // For each column, how many of its tokens could be labels, and how many it has.
    let mut fits: BTreeMap<Column, (usize, usize)> = BTreeMap::new();
    for (spot, column) in bare.columns() {
        let is_stated =
            matches!(column, Column::Header(_) | Column::Narrow(1, _)) && is_count(spot);
        let (labels, tokens) = fits.entry(column).or_default();
        let is_in_range = text.number(spot).is_some_and(|label| (-1..=items).contains(&label));
        *labels += usize::from(is_in_range && !is_stated);
        *tokens += 1;
    }
    let is_pure = |column| fits.get(&column).is_some_and(|(labels, tokens)| labels == tokens);
    let ranks = if is_pure(Column::Own) { Rest::Ranks } else { Rest::Same };
    let mut cuts = Vec::<Cut>::new();
    let mut mixed = |rest, is_label: &dyn Fn(Column) -> bool| {
        let labels: BTreeSet<_> = fits.keys().copied().filter(|&column| is_label(column)).collect();
        if cuts.iter().any(|other| (&other.labels, other.rest) == (&labels, rest)) {
            return;
        }
        let pure = labels.iter().copied().filter(|&column| is_pure(column)).collect();
        let pure = Cut { labels: pure, ..bare.clone() };
        let mentions = |label| {
            let ranked = pure.columns().filter(|at| rest == Rest::Ranks && at.1 == Column::Own);
            pure.label_spots().chain(ranked.map(|at| at.0)).any(|it| text.number(it) == Some(label))
        };
        let (has_zero, has_last) = (mentions(0), mentions(items));
        let is_in_doubt = thorough && !has_last && !(labels.is_empty() && bare.links.is_none());
        let cut = Cut { labels, rest, first: usize::from(has_last || !has_zero), ..bare.clone() };
        let other = is_in_doubt.then(|| Cut { first: 1 - cut.first, ..cut.clone() });
        cuts.extend([cut].into_iter().chain(other));
    };
    // Where queries are of several kinds, a column may hold labels in only some lines.
    mixed(Rest::Same, &|column| {
        matches!(column, Column::Header(_) | Column::Narrow(..))
            && fits[&column].0 * 4 >= fits[&column].1
            && (is_pure(column) || bare.links.is_none())
    });
    let mut guess = |rest, is_label: &dyn Fn(Column) -> bool| {
        mixed(rest, &|column| is_pure(column) && is_label(column))
    };
    guess(Rest::Same, &|_| false);
    guess(ranks, &|column| matches!(column, Column::Header(_) | Column::Narrow(..)));
    guess(Rest::Same, &|_| true);
    if thorough {
        let masks: [fn(usize, usize) -> bool; 7] = [
            |_, _| true,
            |_, place| place < 2,
            |width, place| place + 2 >= width,
            |_, place| place == 1,
            |_, place| place > 0,
            |_, place| place % 2 == 0,
            |_, place| place % 2 == 1,
        ];
        for mask in masks {
            let is_label = |it| matches!(it, Column::Narrow(width, place) if mask(width, place));
            guess(Rest::Same, &is_label);
        }
        guess(Rest::Same, &|column| column == Column::Own);
        guess(Rest::Same, &|column| matches!(column, Column::Header(_)));
        guess(ranks, &|_| false);
        guess(if fits.contains_key(&Column::Own) { Rest::Highest } else { Rest::Same }, &|_| false);
    }
    cuts
}

/// The blocks of lines that could each join two of the count's items.
fn links(text: &Text, count: &Count, counts: &[Count]) -> Vec<Links> {
    let joins =
        |line| (0..2).all(|place| text.count((line, place)).is_some_and(|end| end <= count.items));
    let mut found = Vec::new();
    for other in counts.iter().filter(|it| it.spot.is_some() && it.lines.end == count.lines.end) {
        let is_own = other.spot == count.spot;
        for part in other.parts.iter().filter(|part| matches!(part, Part::Lines(_))) {
            let links = Links { lines: part.lines(), spot: other.spot.filter(|_| !is_own) };
            let is_sized = is_own || links.lines.len() == other.items;
            let is_within = links.lines.start >= count.lines.start;
            if is_sized && is_within && links.lines.clone().all(joins) && !found.contains(&links) {
                found.push(links);
            }
        }
    }
    found.sort_by_key(|links| (Reverse(links.lines.len()), links.spot.is_none()));
    found.truncate(MOST_LINKS);
    found
}
