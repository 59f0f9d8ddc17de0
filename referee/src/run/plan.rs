//! Which cases a run plays, and how they are grouped into matches.
//!
//! A case and its batch depend on the seed and the index alone, so `-j` and `--shard` change
//! who plays a batch and nothing else.

use std::ops::Range;
use std::path::PathBuf;

use super::schedule::{Fixed, Round, Schedule, Selection};
use crate::io::{counted, fingerprint, hashed_option};
use crate::model::{Draw, Halt, Listed, Problem, Stop};
use crate::shrink::Shrinkable;
use crate::store::Shard;

/// The first batch of random cases. Later ones double, up to the problem's largest match: a short
/// run still spreads over the cores, and a long one does not wait for many start-ups.
const SMALLEST_BATCH: usize = 25;

/// In a comparison, a process counts as one observation. So batches start at this size, and each is
/// a tenth of all earlier cases: 10 processes for 100 cases, and 35 for 1,000.
const SHORT_BATCH: usize = 10;

/// A problem's listed cases, and then random ones.
pub struct Plan<'a, Case> {
    pub cases: &'a dyn Shrinkable<Case = Case>,
    problem: Problem,
    listed: Vec<Listed<Case>>,
    listed_batches: Vec<Range<usize>>,
    pub random: Option<usize>,
    seed: u64,
    shard: Option<Shard>,
}

impl<'a, Case: Clone + Send + Sync> Plan<'a, Case> {
    /// An empty plan. `seed` decides the random cases and the judge's choices; a shard keeps only
    /// every `N`th batch.
    pub fn new(cases: &'a dyn Shrinkable<Case = Case>, seed: u64, shard: Option<Shard>) -> Self {
        let (listed, listed_batches) = Default::default();
        Plan { cases, problem: cases.problem(), listed, listed_batches, random: None, seed, shard }
    }

    /// Adds the cases at `paths`, or the problem's own if there are none.
    pub fn load(&mut self, paths: &[PathBuf]) -> Result<(), Halt> {
        self.cases.list(paths)?.into_iter().for_each(|cases| self.add(cases));
        Ok(())
    }

    /// Adds cases that share a process as far as the problem allows.
    pub fn add(&mut self, cases: impl IntoIterator<Item: Into<Listed<Case>>>) {
        let first = self.listed.len();
        self.listed.extend(cases.into_iter().map(Into::into));
        let (end, size) = (self.listed.len(), self.problem.largest_match);
        let starts = (first..end).step_by(size);
        self.listed_batches.extend(starts.map(|start| start..end.min(start + size)));
    }

    /// Refuses random cases that would not be worth playing.
    pub fn check(&self) -> Result<(), Halt> {
        self.random.map_or(Ok(()), |count| self.cases.check_random(self.seed, count))
    }

    /// The schedule in which each bot plays every case alone. `bots` is their number.
    pub fn schedule(&self, bots: usize) -> impl Schedule<'_, Case> {
        let is_short = bots > 1 && self.problem.largest_match > 1;
        let listed = counted(self.listed.len(), "case");
        let words = match self.random {
            None => listed,
            Some(count) if self.listed.is_empty() => counted(count, "random case"),
            Some(count) => format!("{listed} and {count} random"),
        };
        // Shards with different batch sizes must not be merged.
        let (recipe, cut) = (&self.problem.recipe, if is_short { ", short" } else { "" });
        let random = hashed_option(self.random.map(|count| format!("({recipe}, {count}{cut})")));
        let fold = |hash, listed: &Listed<Case>| {
            fingerprint(format!("{hash}{}", self.cases.identify(&listed.case).key).as_bytes())
        };
        let selection = Selection {
            words,
            fingerprint: self.listed.iter().fold(fingerprint(random.as_bytes()), fold),
            seed: self.seed,
            shard: self.shard,
            count: self.batches(is_short).map(|batch| batch.len()).sum(),
            total: self.total(),
            has_random: self.random.is_some(),
            duel: None,
        };
        let rounds = self.batches(is_short).map(move |indices| Round {
            indices,
            case: Box::new(|index, stop| self.case(index, stop)),
            lineups: (0..bots).map(|bot| vec![bot]).collect(),
        });
        Fixed { selection, rounds }
    }

    fn total(&self) -> usize {
        self.listed.len() + self.random.unwrap_or(0)
    }

    /// The indices of each batch of this shard, in order.
    fn batches(&self, is_short: bool) -> impl Iterator<Item = Range<usize>> {
        let (first, total, largest) = (self.listed.len(), self.total(), self.problem.largest_match);
        let (least, fraction) =
            if is_short { (SHORT_BATCH, SHORT_BATCH) } else { (SMALLEST_BATCH, 1) };
        let from = move |start: usize| {
            let size = ((start - first) / fraction).max(least).min(largest);
            (start < total).then(|| start..total.min(start + size))
        };
        let random = std::iter::successors(from(first), move |batch| from(batch.end));
        Shard::select(self.shard, self.listed_batches.iter().cloned().chain(random))
    }

    fn case(&self, index: usize, stop: &Stop) -> Result<Listed<Case>, Halt> {
        let Some((count, index)) = self.random.zip(index.checked_sub(self.listed.len())) else {
            return Ok(self.listed[index].clone());
        };
        let draw = Draw { seed: self.seed, index, count };
        Ok((draw.name(), self.cases.random_case(draw, stop)?).into())
    }
}
