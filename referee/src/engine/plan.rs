//! Which cases a run plays, and how they are grouped into matches.
//!
//! A case and its batch depend on the seed and the index alone, so `-j` and `--shard` change
//! who plays a batch and nothing else.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::problem::{Listed, Problem};
use super::random::{Draw, fingerprint};
use super::stop::{Halt, Stop};
use crate::io::text::counted;

/// The first batch of random cases. Later ones double, up to the problem's largest match: a short
/// run still spreads over the cores, and a long one does not wait for many start-ups.
const SMALLEST_BATCH: usize = 25;

/// A comparison learns about as much from a process as from one case, so its batches start at this
/// size and are each this fraction of all before: 10 processes for 100 cases, and 35 for 1,000.
const SHORT_BATCH: usize = 10;

/// A problem's listed cases, and then random ones.
pub struct Plan<P: Problem> {
    problem: P,
    listed: Vec<Listed<P::Case>>,
    listed_batches: Vec<Range<usize>>,
    random: Option<usize>,
    short_batches: bool,
    seed: u64,
    shard: Option<Shard>,
}

impl<P: Problem + Default> Plan<P> {
    /// [`Plan::of`] the problem with its default settings.
    pub fn new(seed: u64, shard: Option<Shard>) -> Self {
        Plan::of(P::default(), seed, shard)
    }
}

impl<P: Problem> Plan<P> {
    /// No cases yet. `seed` decides the random cases and the judge's choices; a shard
    /// keeps only every `N`th batch.
    pub fn of(problem: P, seed: u64, shard: Option<Shard>) -> Self {
        let (listed, listed_batches) = (Vec::new(), Vec::new());
        Plan { problem, listed, listed_batches, random: None, short_batches: false, seed, shard }
    }

    /// Adds the cases at `paths`, or the problem's own if there are none.
    pub fn load(&mut self, paths: &[PathBuf]) -> Result<(), Halt> {
        self.problem.list(paths)?.into_iter().for_each(|cases| self.add(cases));
        Ok(())
    }

    /// Adds named cases that share a process as far as the problem allows.
    pub fn list(&mut self, cases: impl IntoIterator<Item = (String, P::Case)>) {
        self.add(cases.into_iter().map(Listed::from));
    }

    pub(crate) fn add(&mut self, cases: impl IntoIterator<Item = Listed<P::Case>>) {
        let first = self.listed.len();
        self.listed.extend(cases);
        let (end, size) = (self.listed.len(), self.problem.largest_match());
        let starts = (first..end).step_by(size);
        self.listed_batches.extend(starts.map(|start| start..end.min(start + size)));
    }

    /// Ends the plan with `count` random cases.
    pub fn generate(&mut self, count: usize) {
        self.random = Some(count);
    }

    /// Like [`Plan::generate`], under the settings of `problem`.
    pub fn fuzz(&mut self, problem: P, count: usize) {
        self.problem = problem;
        self.generate(count);
    }

    /// Spreads the random cases over many processes, as a comparison of times needs.
    pub fn use_short_batches(&mut self) {
        self.short_batches = true;
    }

    /// The problem.
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The number of cases that will be played.
    pub fn count(&self) -> usize {
        self.batches().map(|batch| batch.len()).sum()
    }

    /// Refuses random cases that would not be worth playing.
    pub fn check(&self) -> Result<(), Halt> {
        self.random.map_or(Ok(()), |count| self.problem.check_random(self.seed, count))
    }

    /// Whether it has no random cases.
    pub fn is_listed(&self) -> bool {
        self.random.is_none()
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// The number of cases in all shards together.
    pub(crate) fn total(&self) -> usize {
        self.listed.len() + self.random.unwrap_or(0)
    }

    /// The cases in words.
    pub(crate) fn selection(&self) -> String {
        let listed = counted(self.listed.len(), "case");
        match self.random {
            None => listed,
            Some(count) if self.listed.is_empty() => counted(count, "random case"),
            Some(count) => format!("{listed} and {count} random"),
        }
    }

    /// The same for all shards of a run, and different for runs of other cases. Saved shards hold
    /// it, so what is hashed must not change.
    pub(crate) fn fingerprint(&self) -> String {
        // Shards that were cut differently must not be merged.
        let cut = if self.short_batches { ", short" } else { "" };
        let recipe = self.problem.recipe();
        let random = self.random.map(|count| format!("Some(({recipe}, {count}{cut}))"));
        let start = fingerprint(random.as_deref().unwrap_or("None").as_bytes());
        let fold = |hash, listed: &Listed<P::Case>| {
            fingerprint(format!("{hash}{}", self.problem.identity(&listed.case)).as_bytes())
        };
        format!("{:016x}", self.listed.iter().fold(start, fold))
    }

    /// The indices of each batch of this shard, in order.
    pub(crate) fn batches(&self) -> impl Iterator<Item = Range<usize>> + Send {
        let (first, total, largest) =
            (self.listed.len(), self.total(), self.problem.largest_match());
        let (least, fraction) =
            if self.short_batches { (SHORT_BATCH, SHORT_BATCH) } else { (SMALLEST_BATCH, 1) };
        let from = move |start: usize| {
            let size = ((start - first) / fraction).max(least).min(largest);
            (start < total).then(|| start..total.min(start + size))
        };
        let random = std::iter::successors(from(first), move |batch| from(batch.end));
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        self.listed_batches.iter().cloned().chain(random).skip(number - 1).step_by(of)
    }

    pub(crate) fn case(&self, index: usize, stop: &Stop) -> Result<Listed<P::Case>, Halt> {
        let Some((count, index)) = self.random.zip(index.checked_sub(self.listed.len())) else {
            return Ok(self.listed[index].clone());
        };
        let draw = Draw { seed: self.seed, index, count };
        Ok((draw.name(), self.problem.random_case(draw, stop)?).into())
    }
}

/// One of the equal parts of a run, written `I/N` with `I` from 1 to `N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) number: usize,
    pub(crate) of: usize,
}

impl Shard {
    const MOST: usize = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let parts =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match parts {
            Some((number, of)) if (1..=of).contains(&number) && of <= Shard::MOST => {
                Ok(Shard { number, of })
            }
            _ => Err(format!("expected I/N with 1 ≤ I ≤ N ≤ {}, such as 2/4", Shard::MOST)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
