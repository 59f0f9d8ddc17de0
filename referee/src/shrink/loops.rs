//! Finds the loops that a draw counts, and cuts items out of them.
//!
//! A replay with the draw one lower shows which call sites lose draws. Sites whose draws alternate
//! belong to one loop, and a turn of that loop starts at each draw of its first site:
//!
//! ```text
//! n   a a a a   u v u v v u v      the call sites of a trace
//!     0 1 2 3   1 1 2 2 2 3 3      the items, aligned at the end of each loop
//! ```

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;

use super::tape::{Drawn, Edit, Kind, Site};

/// What depends on a count.
#[derive(Default)]
pub struct Effect {
    /// How many draws each site loses when the count is one lower.
    pub lost: HashMap<Site, usize>,
    /// The sites whose ranges then change, and which so probably pick one of the items.
    pub pickers: HashSet<Site>,
}

impl Effect {
    /// Compares the draws that follow a count, before and after it was lowered.
    pub fn between(before: &[Drawn], after: &[Drawn]) -> Effect {
        let [old, new] = [before, after].map(|draws| draws.iter().counts_by(|it| it.site));
        let lost = |(site, count): (Site, usize)| {
            Some((site, count.checked_sub(*new.get(&site).unwrap_or(&0)).filter(|&it| it > 0)?))
        };
        let widths = |draws: &[Drawn]| -> HashSet<_> {
            draws.iter().map(|it| (it.site, it.span())).collect()
        };
        let pickers = widths(before).difference(&widths(after)).map(|it| it.0).collect();
        Effect { lost: old.into_iter().filter_map(lost).collect(), pickers }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// An item that has several turns of a loop has neighbouring ones.
    Rows,
    /// Its turns are evenly spread.
    Columns,
    /// Draws that pick an item are renumbered to go on picking the same one.
    Renumbered,
    /// The items that stay get their largest values, to make up a sum.
    Raised,
}

struct Loop {
    /// The indices of each turn's draws.
    turns: Vec<Vec<usize>>,
    /// The turns that one item takes.
    width: usize,
}

/// The loops of one count, or all loops if there is none.
pub struct Loops<'a> {
    draws: &'a [Drawn],
    count: Option<usize>,
    loops: Vec<Loop>,
    pickers: Vec<usize>,
    pub items: usize,
}

impl<'a> Loops<'a> {
    pub fn of(draws: &'a [Drawn], count: Option<usize>, effect: &Effect) -> Loops<'a> {
        let is_lost = |&at: &usize| effect.lost.contains_key(&draws[at].site);
        let is_picker = |&at: &usize| effect.pickers.contains(&draws[at].site);
        // A count rules until its own site draws again, as it does for the next of many tests.
        let scope = (count.map_or(0, |at| at + 1)..draws.len())
            .skip_while(|at| !is_lost(at) && !is_picker(at))
            .take_while(|&at| count.is_none_or(|count| draws[at].site != draws[count].site))
            .collect_vec();
        let ends = scope.iter().map(|&at| (draws[at].site, at)).into_grouping_map().minmax();
        let ends = |at: usize| ends[&draws[at].site].into_option().unwrap_or_default();
        let (mut loops, mut start, mut end) = (Vec::<Loop>::new(), 0, None);
        for &at in &scope {
            if is_lost(&at) && Some(at) > end {
                loops.push(Loop { turns: Vec::new(), width: effect.lost[&draws[at].site] });
                start = at;
            }
            end = end.max(is_lost(&at).then(|| ends(at).1));
            let is_inside = Some(at) <= end && ends(at).0 >= start;
            let Some(Loop { turns, .. }) = loops.last_mut().filter(|_| is_inside) else { continue };
            turns.extend((draws[at].site == draws[start].site).then(Vec::new));
            turns.last_mut().into_iter().for_each(|turn| turn.push(at));
        }
        for it in &mut loops {
            // Rejected draws make a loop lose more turns than an item has.
            it.width = if it.turns.len().is_multiple_of(it.width) { it.width } else { 1 };
        }
        let pickers = scope.into_iter().filter(is_picker).collect_vec();
        let items = loops.iter().map(|it| it.turns.len() / it.width).max().unwrap_or(0);
        let mut loops = Loops { draws, count, loops, pickers, items };
        let room = count.map_or(0, |at| (draws[at].value + 1).min(loops.picked()));
        // The vertices of a graph have no draws of their own.
        loops.items = if items == 0 { room.clamp(0, 1 << 16) as usize } else { items };
        loops
    }

    /// How many things the pickers choose among. A parent in a tree is never the last vertex.
    fn picked(&self) -> i128 {
        let spans = self.pickers.iter().map(|&at| self.draws[at].span());
        let is_growing = spans.clone().next() == Some(1);
        spans.max().map_or(0, |most| most + i128::from(is_growing))
    }

    /// The ways in which it makes sense to cut `size` items.
    pub fn manners(&self, size: usize) -> Vec<Manner> {
        let is_wide =
            |&at: &usize| self.draws[at].kind == Kind::Number && self.draws[at].span() > 100;
        let manners = [
            (Manner::Renumbered, !self.pickers.is_empty()),
            (Manner::Rows, true),
            (Manner::Columns, self.loops.iter().any(|it| it.width > 1)),
            (
                Manner::Raised,
                size == 1 && self.count.is_some() && self.items <= 8 && self.all().any(is_wide),
            ),
        ];
        manners.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    fn all(&self) -> impl Iterator<Item = &usize> {
        self.loops.iter().flat_map(|it| &it.turns).flatten()
    }

    /// Removes the items of `window`, which is counted from the end, and lowers their count.
    pub fn cut(&self, window: Range<usize>, manner: Manner) -> Edit {
        let (draws, size) = (self.draws, window.len() as i128);
        let mut removed = Vec::new();
        for Loop { turns, width } in &self.loops {
            let (mut turns, items) = (turns.iter().collect_vec(), turns.len() / width);
            if manner == Manner::Renumbered && draws[turns[0][0]].kind == Kind::Key {
                // A shuffle then names the items, so what goes is whatever lands in the window.
                turns.sort_by_key(|turn| draws[turn[0]].value);
            }
            let start = window.start.min(items.saturating_sub(window.len()));
            for (number, turn) in turns.into_iter().rev().enumerate() {
                let item = if manner == Manner::Columns { number % items } else { number / width };
                removed.extend(turn.iter().filter(|_| (start..window.end).contains(&item)));
            }
        }
        let mut edit = match manner {
            Manner::Raised => self.all().map(|&at| (at, Some(draws[at].most))).collect(),
            Manner::Renumbered => self.renumbered(&window, &removed),
            _ => Edit::new(),
        };
        edit.extend(removed.into_iter().map(|at| (at, None)));
        edit.extend(self.count.map(|at| (at, Some(draws[at].value - size))));
        edit
    }

    /// A draw that picked a removed item picks what that item picked, or else a neighbour of it.
    fn renumbered(&self, window: &Range<usize>, removed: &[usize]) -> Edit {
        let end = self.picked() - window.start as i128;
        let gone = end - window.len() as i128..end;
        let parents = removed.iter().filter(|at| self.pickers.binary_search(at).is_ok());
        let parents = parents.map(|&at| self.draws[at]).map(|it| (it.span(), it.value - it.least));
        let parents: HashMap<_, _> = parents.collect();
        let renumber = |&at: &usize| {
            let Drawn { value, least, .. } = self.draws[at];
            let mut item = value - least;
            while gone.contains(&item) {
                item = parents.get(&item).copied().unwrap_or(gone.start - 1);
            }
            let shift = if item >= end { window.len() as i128 } else { 0 };
            (at, Some(least + (item - shift).max(0)))
        };
        self.pickers.iter().map(renumber).collect()
    }
}
