//! The passes that cut: each guessed count, with each guess at its lists and its labels.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::{Count, Part};
use super::cut::{Column, Cut, Links};
use super::passes::{Pass, Windows};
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
            ranks: false,
            links: None,
        };
        let items = Windows::of(count.items, level);
        for parts in choices(count, thorough).into_iter().filter(|_| items.count > 0) {
            let cuts = labelled(&bare(parts), counts, thorough);
            for cut in
                cuts.into_iter().filter(|cut| !cut.parts.is_empty() || !cut.labels.is_empty())
            {
                passes.push(match level {
                    0 if !cut.labels.is_empty() => Pass::new(1, move |_| cut.without_unused()),
                    _ => Pass::new(items.count, move |index| cut.without(items.nth(index))),
                });
            }
        }
        for links in links(text, count, counts) {
            let is_apart = |part: &&Part| {
                part.lines().end <= links.lines.start || part.lines().start >= links.lines.end
            };
            let beside = count
                .parts
                .iter()
                .filter(is_apart)
                .filter(|part| part.entries(text) == count.items);
            let mut choices = vec![Vec::from_iter(beside), Vec::new()];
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

/// Which of a count's parts may truly list its items: all, each alone, none, or any of them.
fn choices(count: &Count, thorough: bool) -> Vec<Vec<&Part>> {
    let all = (1usize << count.parts.len()) - 1;
    let is_likely = |set: &usize| *set == all || set.count_ones() == 1 || all == 0;
    let parts = |set: usize| {
        count
            .parts
            .iter()
            .enumerate()
            .filter(move |at| set >> at.0 & 1 == 1)
            .map(|at| at.1)
            .collect()
    };
    let sets = [all].into_iter().chain(0..all);
    sets.filter(|set| thorough || is_likely(set)).map(parts).collect()
}

/// The cut with each guess at which numbers are labels. A column can hold them only if all its
/// numbers could.
fn labelled<'a>(bare: &Cut<'a>, counts: &[Count], thorough: bool) -> Vec<Cut<'a>> {
    let (text, items) = (bare.text, bare.count.items as i64);
    let is_count = |spot| {
        counts.iter().any(|other| {
            other.spot == Some(spot)
                && other.parts.iter().any(|part| part.entries(text) == other.items)
        })
    };
    let mut fits: BTreeMap<Column, bool> = BTreeMap::new();
    for (spot, column) in bare.columns() {
        let is_stated =
            matches!(column, Column::Header(_) | Column::Narrow(1, _)) && is_count(spot);
        *fits.entry(column).or_insert(true) &=
            !is_stated && text.number(spot).is_some_and(|label| (-1..=items).contains(&label));
    }
    let (may_rank, mut cuts) = (fits.get(&Column::Own) == Some(&true), Vec::<Cut>::new());
    let mut guess = |ranks, is_label: &dyn Fn(Column) -> bool| {
        let labels = fits
            .iter()
            .filter(|&(&column, &fits)| fits && is_label(column))
            .map(|at| *at.0)
            .collect();
        let mut cut = Cut { labels, ranks, ..bare.clone() };
        let mentions = |label, cut: &Cut| {
            let own = cut.columns().filter(|at| ranks && at.1 == Column::Own).map(|at| at.0);
            cut.label_spots().chain(own).any(|spot| text.number(spot) == Some(label))
        };
        let (has_zero, has_last) = (mentions(0, &cut), mentions(items, &cut));
        cut.first = usize::from(has_last || !has_zero);
        if !cuts.iter().any(|other| (&other.labels, other.ranks) == (&cut.labels, ranks)) {
            let is_in_doubt =
                thorough && !has_last && !(cut.labels.is_empty() && cut.links.is_none());
            cuts.extend(
                is_in_doubt
                    .then(|| Cut { first: 1 - cut.first, ..cut.clone() })
                    .into_iter()
                    .chain([cut])
                    .rev(),
            );
        }
    };
    guess(false, &|column| matches!(column, Column::Header(_) | Column::Narrow(..)));
    guess(false, &|_| false);
    guess(may_rank, &|column| matches!(column, Column::Header(_) | Column::Narrow(..)));
    guess(false, &|_| true);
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
            guess(
                false,
                &|column| matches!(column, Column::Narrow(width, place) if mask(width, place)),
            );
        }
        guess(false, &|column| column == Column::Own);
        guess(false, &|column| matches!(column, Column::Header(_)));
        guess(may_rank, &|_| false);
    }
    cuts
}

/// The blocks of lines that could each join two of the count's items.
fn links(text: &Text, count: &Count, counts: &[Count]) -> Vec<Links> {
    let joins =
        |line| (0..2).all(|place| text.count((line, place)).is_some_and(|end| end <= count.items));
    let mut found = Vec::new();
    for other in
        counts.iter().filter(|other| other.spot.is_some() && other.lines.end == count.lines.end)
    {
        let is_own = other.spot == count.spot;
        for part in other.parts.iter().filter(|part| matches!(part, Part::Lines(_))) {
            let links = Links { lines: part.lines(), spot: other.spot.filter(|_| !is_own) };
            let is_sized = is_own || links.lines.len() == other.items;
            if is_sized
                && links.lines.start >= count.lines.start
                && links.lines.clone().all(joins)
                && !found.contains(&links)
            {
                found.push(links);
            }
        }
    }
    found.sort_by_key(|links| links.spot.is_none());
    found.truncate(MOST_LINKS);
    found
}
