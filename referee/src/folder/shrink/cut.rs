//! One way to remove items from an input. The items leave the lists that hold them, their count is
//! lowered, and the numbers that refer to items, called *labels*, are renumbered. The *heir* of a
//! removed item is the item that its labels refer to afterwards.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use itertools::iproduct;

use super::counts::{Count, Part};
use super::text::{Draft, NARROW, Spot, Text};
use super::values::rank;

/// Stands for the heir of an item that has none.
const NOBODY: usize = usize::MAX;

/// A set of numbers that are assumed to mean the same kind of thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    /// The token at this place in the count's own line.
    Header(usize),
    /// The entries of the lists that are being cut.
    Own,
    /// The tokens of other lines of this width.
    Wide(usize),
    /// In lines of this width, the token at this place.
    Narrow(usize, usize),
}

/// Lines that each join two items by their first two numbers, as the edges of a graph do.
#[derive(Debug, Clone, PartialEq)]
pub struct Links {
    pub lines: Range<usize>,
    /// The token that states the number of links, or `None` if it follows from the number of items.
    pub spot: Option<Spot>,
}

/// What happens to the numbers that remain in a list.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    Same,
    /// They are replaced by their ranks, so that a permutation stays a permutation.
    Ranks,
    /// They all become the list's highest number, so that a sum that overflows still does.
    Highest,
}

#[derive(Clone)]
pub struct Cut<'a> {
    pub text: &'a Text<'a>,
    pub count: &'a Count,
    /// Those of the count's parts that this cut assumes to list the items.
    pub parts: Vec<&'a Part>,
    pub labels: BTreeSet<Column>,
    /// The label of the first item.
    pub first: usize,
    pub rest: Rest,
    pub links: Option<Links>,
}

impl Cut<'_> {
    /// Every token that could be a label, with its column.
    pub fn columns(&self) -> impl Iterator<Item = (Spot, Column)> {
        let Count { spot: own, lines, .. } = self.count;
        let own = own.filter(|own| own.0 < lines.start && !lines.is_empty());
        let beside = |own: Spot| self.text.spots_of(own.0).filter(move |&spot| spot != own);
        let header = own.into_iter().flat_map(beside).map(|spot| (spot, Column::Header(spot.1)));
        let column = |(line, place): Spot| {
            let is_own = |part: &&Part| part.lists_token((line, place));
            match self.text.width(line) {
                _ if self.parts.iter().any(is_own) => Column::Own,
                width @ ..=NARROW => Column::Narrow(width, place),
                width => Column::Wide(width),
            }
        };
        header.chain(self.text.spots(lines.clone()).map(move |spot| (spot, column(spot))))
    }

    /// The position of every token that this cut treats as a label.
    pub fn label_spots(&self) -> impl Iterator<Item = Spot> {
        let is_label = |&((line, place), column): &(Spot, Column)| match &self.links {
            Some(links) if links.lines.contains(&line) => place < 2,
            _ => self.labels.contains(&column),
        };
        self.columns().filter(is_label).map(|(spot, _)| spot)
    }

    /// The item that the number at `spot` refers to.
    fn item(&self, spot: Spot) -> Option<usize> {
        self.text.count(spot)?.checked_sub(self.first).filter(|&item| item < self.count.items)
    }

    /// The input without these items. If each item names another, as a node names its parent, the
    /// named item becomes the heir.
    pub fn without(&self, items: Range<usize>) -> Option<String> {
        let own = self.parts.iter().find_map(|part| match part {
            Part::Tokens(lines, from) if self.labels.contains(&Column::Own) => {
                Some((lines.start, from, part.entries(self.text)))
            }
            _ => None,
        });
        let named = |item: usize| {
            let (line, from, entries) = own?;
            self.item((line, from + (item + entries).checked_sub(self.count.items)?))
                .filter(|&other| other != item)
        };
        let heir = |item| if items.contains(&item) { named(item).unwrap_or(NOBODY) } else { item };
        self.apply((0..self.count.items).map(heir).collect())
    }

    /// The input without the items that nothing refers to.
    pub fn without_unused(&self) -> Option<String> {
        let mut heirs = vec![NOBODY; self.count.items];
        self.label_spots().filter_map(|spot| self.item(spot)).for_each(|item| heirs[item] = item);
        self.apply(heirs)
    }

    /// The input in which the two ends of each of these links are merged into one item.
    pub fn contracted(&self, links: Range<usize>, keeps_later: bool) -> Option<String> {
        let mut heirs = Vec::from_iter(0..self.count.items);
        for line in self.links.as_ref()?.lines.clone().take(links.end).skip(links.start) {
            let [a, b] = [self.item((line, 0))?, self.item((line, 1))?].map(|mut item| {
                while heirs[item] != item {
                    heirs[item] = heirs[heirs[item]];
                    item = heirs[item];
                }
                item
            });
            let (kept, gone) = if (a < b) != keeps_later { (a, b) } else { (b, a) };
            heirs[gone] = kept;
        }
        self.apply(heirs)
    }

    /// Removes every item that is not its own heir.
    fn apply(&self, mut heirs: Vec<usize>) -> Option<String> {
        let kept = Vec::from_iter(heirs.iter().enumerate().map(|(item, &heir)| item == heir));
        // Each round doubles how far the heirs of heirs have been followed.
        for _ in 0..heirs.len().ilog2() + 1 {
            for item in 0..heirs.len() {
                heirs[item] = *heirs.get(heirs[item]).unwrap_or(&NOBODY);
            }
        }
        let mut left = 0;
        let mut places = Vec::with_capacity(kept.len());
        for &is_kept in &kept {
            places.push(left);
            left += usize::from(is_kept);
        }
        let new = |item: usize| {
            kept.get(heirs[item]).is_some_and(|&is_kept| is_kept).then(|| places[heirs[item]])
        };

        let mut draft = self.text.draft();
        for (spot, item) in self.label_spots().filter_map(|spot| Some((spot, self.item(spot)?))) {
            // A label with no heir moves to a neighbouring item, so that labels keep their order.
            let neighbour = places[item].min(left.checked_sub(1)?);
            draft.set(spot, self.first + new(item).unwrap_or(neighbour));
        }
        self.count.spot.iter().for_each(|&spot| draft.set(spot, left));
        if let Some(Links { lines, spot }) = &self.links {
            let mut seen = HashSet::new();
            for line in lines.clone() {
                let end = |place| self.item((line, place)).and_then(new);
                let ends = end(0).zip(end(1));
                if !ends.is_some_and(|(a, b)| a != b && seen.insert((a.min(b), a.max(b)))) {
                    draft.lines[line] = None;
                }
            }
            spot.iter().for_each(|&spot| draft.set(spot, seen.len()));
        }
        self.parts.iter().for_each(|part| self.shorten(&mut draft, part, &kept));
        Some(draft.finish())
    }

    fn shorten(&self, draft: &mut Draft, part: &Part, kept: &[bool]) {
        let entries = part.entries(self.text);
        let first_kept = kept.iter().position(|&is_kept| is_kept);
        let stays = |entry: usize| match entries as isize - kept.len() as isize {
            0 => kept[entry],
            -1 => kept[entry + 1] && Some(entry + 1) != first_kept,
            1 => entry == 0 || kept[entry - 1],
            _ => kept[entry / 2],
        };
        match part {
            Part::Lines(starts) => {
                let gone = (0..entries).filter(|&entry| !stays(entry));
                gone.for_each(|entry| draft.lines[starts[entry]..starts[entry + 1]].fill(None));
            }
            Part::Characters(lines, place) => {
                for line in lines.clone() {
                    let letters = self.text.lines[line][*place].chars().enumerate();
                    let left = letters.filter(|at| stays(at.0)).map(|at| at.1);
                    draft.set((line, *place), String::from_iter(left));
                }
            }
            Part::Tokens(lines, from) => {
                let is_kept = |place: usize| place < *from || stays(place - from);
                for line in lines.clone() {
                    let spots = (0..entries).map(|entry| (line, from + entry));
                    let left = spots.clone().filter(|spot| is_kept(spot.1));
                    match self.rest {
                        Rest::Same => {}
                        Rest::Ranks => rank(self.text, draft, &Vec::from_iter(left), self.first),
                        Rest::Highest => {
                            let highest = spots.filter_map(|spot| self.text.number(spot)).max();
                            iproduct!(highest, left).for_each(|(it, spot)| draft.set(spot, it));
                        }
                    }
                    if let Some(tokens) = &mut draft.lines[line] {
                        let mut place = 0..;
                        tokens.retain(|_| place.next().is_some_and(is_kept));
                    }
                }
            }
        }
    }
}
