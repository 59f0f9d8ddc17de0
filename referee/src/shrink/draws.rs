//! Makes an input small by replaying its generator on fewer and smaller draws. Whatever the
//! generator then prints, it could have printed by chance, so no validator is needed.

use std::collections::HashSet;

use itertools::Itertools;
use rand::Rng;

use super::loops::{Effect, Loops};
use super::pass::Windows;
use super::tape::{Drawn, Edit, Kind, Site, Trace};
use crate::model::{Halt, stream};

/// Guesses are made only for a trace of at most this many draws.
const FEW: usize = 64;
/// How many random inputs are tried once no edit helps.
const REROLLS: usize = 20;
/// A value below this is lowered as far as it goes. For a larger one, only its digits matter much.
const SMALL: i128 = 1024;

pub trait Replayer {
    /// The generator's run on `tape`, unless it fails. `best` bounds what it may use.
    fn replay(&self, best: &Trace, tape: &str) -> Option<Trace>;

    /// The place and the run of the first tape whose input costs less than `best` and still fails.
    fn first(
        &mut self,
        best: &Trace,
        tapes: impl Iterator<Item = (usize, String)> + Send,
    ) -> Result<Option<(usize, Trace)>, Halt>;
}

struct Reducer<'a, R> {
    best: Trace,
    replayer: &'a mut R,
    /// The sites whose draws have been seen to decide how many others there are.
    counts: HashSet<Site>,
}

/// Edits the draws of `trace` until the replayer keeps no further edit.
pub fn reduce_draws(trace: Trace, replayer: &mut impl Replayer) -> Result<Trace, Halt> {
    let mut it = Reducer { best: trace, replayer, counts: HashSet::new() };
    it.sweep(|trace, _| zeroed(trace))?;
    loop {
        let before = it.best.cost();
        it.cut_counted()?;
        // Cutting one loop often frees another, and every later pass is cheaper on a short trace.
        if 4 * it.best.draws.len() < 3 * before.1 {
            continue;
        }
        it.sweep(together)?;
        let lost = it.best.draws.iter().counts_by(|it| it.site);
        let lost = lost.into_iter().filter(|it| it.1 > 1).map(|it| (it.0, 1)).collect();
        it.cut(None, &Effect { lost, ..Effect::default() })?;
        it.sweep(|trace, _| unwrapped(trace))?;
        it.lower_each()?;
        if it.best.cost() == before {
            it.sweep(rerolled)?;
        }
        if it.best.cost() == before {
            return Ok(it.best);
        }
    }
}

impl<R: Replayer> Reducer<'_, R> {
    /// Tries the edits in turn, and gives the place of the one that was kept.
    fn attempt(&mut self, edits: impl Iterator<Item = Edit> + Send) -> Result<Option<usize>, Halt> {
        let best = &self.best;
        let is_idle = |edit: &Edit| edit.iter().all(|&(at, new)| new == Some(best.draws[at].value));
        let edits = edits.enumerate().filter(|(_, edit)| !is_idle(edit));
        let found =
            self.replayer.first(best, edits.map(|(place, edit)| (place, best.tape(&edit))))?;
        Ok(found.map(|(place, trace)| {
            self.best = trace;
            place
        }))
    }

    /// Goes through the edits of a pass once. After one is kept, they are made anew.
    fn sweep(&mut self, pass: impl Fn(&Trace, &HashSet<Site>) -> Vec<Edit>) -> Result<(), Halt> {
        let mut done = 0;
        while let Some(place) =
            self.attempt(pass(&self.best, &self.counts).into_iter().skip(done))?
        {
            done += place;
        }
        Ok(())
    }

    /// Cuts items from the loops of each count. One replay tells whether a site's draws are counts.
    fn cut_counted(&mut self) -> Result<(), Halt> {
        let (mut others, mut next) = (HashSet::new(), 0);
        while let Some(&Drawn { kind, site, value, least, .. }) = self.best.draws.get(next) {
            let at = next;
            next += 1;
            if value == least
                || matches!(kind, Kind::Key | Kind::Fraction)
                || others.contains(&site)
            {
                continue;
            }
            let tape = self.best.tape(&vec![(at, Some(value - 1))]);
            let lower = self.replayer.replay(&self.best, &tape);
            let after = lower.as_ref().and_then(|it| it.draws.get(next..));
            let effect = after.map(|after| Effect::between(&self.best.draws[next..], after));
            match effect.filter(|it| !it.lost.is_empty() || !it.pickers.is_empty()) {
                Some(effect) => {
                    self.counts.extend((!effect.lost.is_empty()).then_some(site));
                    self.cut(Some(at), &effect)?;
                    others.extend(effect.lost.is_empty().then_some(site));
                }
                None => _ = others.insert(site),
            }
        }
        Ok(())
    }

    /// Tries to keep only the first 1, 2, 4… items, and then to cut halves, quarters and so on.
    fn cut(&mut self, count: Option<usize>, effect: &Effect) -> Result<(), Halt> {
        let (mut size, mut done) = (usize::MAX, 0);
        while size > 0 && count.is_none_or(|at| at < self.best.draws.len()) {
            let draws = self.best.draws.clone();
            let loops = &Loops::of(&draws, count, effect);
            let (items, room) = (loops.items, count.map(|at| draws[at].value - draws[at].least));
            let most = room.map_or(items, |room| room.min(items as i128) as usize);
            let windows = match size {
                usize::MAX => {
                    let kept =
                        (0..usize::BITS).map(|bits| (1 << bits) - 1).take_while(|&it| it < most);
                    kept.map(|kept| 0..most - kept).collect_vec()
                }
                _ if size > most => Vec::new(),
                _ => (done..items)
                    .step_by(size)
                    .map(|it| it.min(items - size))
                    .map(|it| it..it + size)
                    .collect(),
            };
            let cuts = windows.into_iter().flat_map(|window| {
                loops.manners(window.len()).into_iter().map(move |manner| (window.clone(), manner))
            });
            let cuts = cuts.collect_vec();
            let kept = self.attempt(cuts.iter().map(|it| loops.cut(it.0.clone(), it.1)))?;
            (size, done) = match kept {
                Some(place) if size < usize::MAX => (size, cuts[place].0.start),
                Some(place) => ((items - cuts[place].0.len()).div_ceil(2), 0),
                None if size == 1 => return Ok(()),
                None => (size.min(items).div_ceil(2), 0),
            };
        }
        Ok(())
    }

    /// Lowers each draw: with all that equal it, then alone, then by as much as the next one.
    fn lower_each(&mut self) -> Result<(), Halt> {
        let mut at = 0;
        while let Some(&drawn) = self.best.draws.get(at) {
            let (draws, values) = (&self.best.draws, lower_values(&drawn));
            let is_equal = |it: &Drawn| (it.value, it.most) == (drawn.value, drawn.most);
            let equals = draws
                .iter()
                .take(if values.is_empty() { 0 } else { usize::MAX })
                .positions(is_equal)
                .collect_vec();
            let mut edits = Vec::new();
            for &value in &values {
                if equals.len() > 1 && equals[0] == at {
                    edits.push(equals.iter().map(|&at| (at, Some(value))).collect());
                }
                edits.push(vec![(at, Some(value))]);
            }
            if let Some(next) = draws.get(at + 1).filter(|it| it.kind == Kind::Number) {
                let moved = |new: &i128| {
                    vec![(at, Some(*new)), (at + 1, Some(next.value + new - drawn.value))]
                };
                edits.extend(
                    values.iter().map(moved).filter(|it| it[1].1 >= Some(next.least)).take(2),
                );
            }
            at += usize::from(self.attempt(edits.into_iter())?.is_none());
        }
        Ok(())
    }
}

/// Values nearer to zero than that of `drawn`, the nearest first.
fn lower_values(drawn: &Drawn) -> Vec<i128> {
    let (base, distance) = (drawn.simplest(), (drawn.value - drawn.simplest()).abs());
    let mut distances = match drawn.kind {
        Kind::Key => vec![0],
        Kind::Fraction => vec![0, distance >> 16, distance >> 4, distance >> 1],
        _ if distance < SMALL => (1..11)
            .map(|bits| distance - (distance >> bits))
            .chain([0, 1, 2, distance - 1])
            .collect(),
        Kind::Raw => vec![0, 1, 2, distance / 2],
        Kind::Number => {
            // Near the top of a shorter length, with room for the generator to add to it.
            let top = |digits| 10i128.pow(digits) - if digits > 3 { 100 } else { 2 };
            let digits = distance.ilog10() + 1;
            let tops = [1, digits / 2, digits - 1, digits].map(top);
            [&[0, 1, 2, distance / 2], &tops[..]].concat()
        }
    };
    distances.retain(|it| (0..distance).contains(it));
    let sign = (drawn.value - base).signum();
    let values = distances.into_iter().sorted().dedup().map(|it| base + sign * it);
    let positive = Some(-drawn.value).filter(|&it| it > 0 && it <= drawn.most);
    values.chain(positive).collect()
}

/// Gives all draws of a site their simplest values. If that still fails, any items can be cut.
fn zeroed(trace: &Trace) -> Vec<Edit> {
    let simplest = |(at, it): (usize, &Drawn)| (it.site, (at, Some(it.simplest())));
    let sites = trace.draws.iter().enumerate().map(simplest).into_group_map();
    sites.into_values().filter(|edit| edit.len() > 2).sorted().collect()
}

/// Edits of all draws that have one range: to their simplest values, their ranks, and smaller
/// copies. Counts are left alone.
fn together(trace: &Trace, counts: &HashSet<Site>) -> Vec<Edit> {
    let draws = trace.draws.iter().enumerate().filter(|it| !counts.contains(&it.1.site));
    let groups = draws.into_group_map_by(|(_, it)| (it.least, it.most));
    let mut edits = Vec::new();
    for (_, group) in groups.into_iter().filter(|it| it.1.len() > 1).sorted_by_key(|it| it.0) {
        let base = group[0].1.simplest();
        let values = group.iter().map(|it| it.1.value).chain([base]).sorted().dedup().collect_vec();
        let rank = |value| values.partition_point(|&it| it < value) as i128;
        let lowest = group.iter().map(|it| it.1.value).min().unwrap_or(base);
        let mut map = |new: &dyn Fn(i128) -> i128| {
            edits.push(group.iter().map(|&(at, it)| (at, Some(new(it.value)))).collect());
        };
        map(&|_| base);
        map(&|it| base + rank(it) - rank(lowest));
        map(&|it| base + rank(it) - rank(base));
        if group[0].1.kind == Kind::Number {
            map(&|it| base + it - lowest);
            [1000, 10, 2].iter().for_each(|by| map(&|it| base + (it - base + by - 1) / by));
        }
        for windows in (1..)
            .map(|level| Windows::of(group.len(), level))
            .take_while(|it| it.count > 0 && it.count < group.len() / 2)
        {
            let simplest =
                |index| group[windows.nth(index)].iter().map(|it| (it.0, Some(base))).collect();
            edits.extend((0..windows.count).map(simplest));
        }
    }
    edits
}

/// Replaces a raw draw by a number of the input, or by one less, and zeroes the raw draw before it.
/// For `(rand() * 32768 + rand()) % n + 1`, that prints the same from draws that can be lowered.
fn unwrapped(Trace { draws, input, .. }: &Trace) -> Vec<Edit> {
    if draws.len() > FEW {
        return Vec::new();
    }
    let words = input.split(|it| !it.is_ascii_digit());
    let numbers =
        words.filter_map(|it| str::from_utf8(it).ok()?.parse::<i128>().ok()).collect_vec();
    let numbers = numbers.iter().flat_map(|it| [it - 1, *it]).unique().take(FEW).collect_vec();
    let is_raw = |at: usize| draws[at].kind == Kind::Raw;
    let largest = numbers.iter().copied().max();
    let mut edits = Vec::new();
    for at in (0..draws.len()).filter(|&at| is_raw(at)) {
        let is_large = Some(draws[at].value) > largest;
        let is_low_half = (0..at).rev().take_while(|&at| is_raw(at)).count() % 2 == 1;
        if is_low_half && (is_large || draws[at - 1].value > 0) {
            edits.extend(numbers.iter().map(|&it| vec![(at - 1, Some(0)), (at, Some(it))]));
        }
    }
    for at in (0..draws.len()).filter(|&at| is_raw(at) && Some(draws[at].value) > largest) {
        edits.extend(numbers.iter().map(|&it| vec![(at, Some(it))]));
    }
    edits
}

/// Random small values, with one of the counts lowered by one.
fn rerolled(Trace { draws, .. }: &Trace, counts: &HashSet<Site>) -> Vec<Edit> {
    let mut random = stream(0, b"rerolls");
    let mut reroll = |it: &Drawn| match it.kind {
        _ if counts.contains(&it.site) => it.value,
        Kind::Fraction => random.random_range(it.least..=it.most) >> random.random_range(0..3),
        Kind::Raw if it.value == 0 => 0,
        _ => random.random_range(it.simplest()..=it.most.min(it.simplest() + 8)),
    };
    let lowerable = draws.iter().positions(|it| counts.contains(&it.site) && it.value > it.least);
    let edit = |count: usize| {
        let values = draws.iter().map(&mut reroll).map(Some).enumerate();
        values.chain([(count, Some(draws[count].value - 1))]).collect()
    };
    lowerable.cycle().take(if draws.len() > FEW { 0 } else { REROLLS }).map(edit).collect()
}
