//! Which cases a run plays, and how they are grouped into matches.
//!
//! A case and its batch depend on the seed and the index alone, so `-j` and `--shard` change
//! who plays a batch and nothing else.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::builtin::game::Game;
use crate::engine::random::{self, fingerprint};
use crate::io::text::counted;

/// The first batch of random cases. Later ones double, up to the game's largest match: a short
/// run still spreads over the cores, and a long one does not wait for many start-ups.
const SMALLEST_BATCH: usize = 25;

/// A case with what a run needs to know about it.
#[derive(Debug, Clone)]
pub(crate) struct Planned<Case> {
    pub name: String,
    pub case: Case,
    /// The seed of the replay that it came from, which outranks the run's.
    pub seed: Option<u64>,
    /// A file that holds this case and no other.
    pub file: Option<PathBuf>,
}

impl<Case> From<(String, Case)> for Planned<Case> {
    fn from((name, case): (String, Case)) -> Self {
        Planned { name, case, seed: None, file: None }
    }
}

/// Listed cases, and then random ones.
pub struct Plan<G: Game> {
    listed: Vec<Planned<G::Case>>,
    listed_batches: Vec<Range<usize>>,
    random: Option<(G, usize)>,
    seed: u64,
    shard: Option<Shard>,
}

impl<G: Game> Plan<G> {
    /// No cases yet. `seed` decides the random cases and the judge's choices; a shard
    /// keeps only every `N`th batch.
    pub fn new(seed: u64, shard: Option<Shard>) -> Self {
        Plan { listed: Vec::new(), listed_batches: Vec::new(), random: None, seed, shard }
    }

    /// Adds named cases that share a process as far as the game allows, as those of one file do.
    pub fn list(&mut self, cases: impl IntoIterator<Item = (String, G::Case)>) {
        self.list_planned(cases.into_iter().map(Planned::from));
    }

    pub(crate) fn list_planned(&mut self, cases: impl IntoIterator<Item = Planned<G::Case>>) {
        let first = self.listed.len();
        self.listed.extend(cases);
        let end = self.listed.len();
        let starts = (first..end).step_by(G::LARGEST_MATCH);
        self.listed_batches.extend(starts.map(|start| start..end.min(start + G::LARGEST_MATCH)));
    }

    /// Ends the plan with `count` random cases.
    pub fn fuzz(&mut self, game: G, count: usize) {
        self.random = Some((game, count));
    }

    /// The number of cases that will be played.
    pub fn count(&self) -> usize {
        self.batches().map(|batch| batch.len()).sum()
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
        self.listed.len() + self.random.as_ref().map_or(0, |(_, count)| *count)
    }

    /// The cases in words.
    pub(crate) fn selection(&self) -> String {
        let listed = counted(self.listed.len(), "case");
        match &self.random {
            None => listed,
            Some((_, count)) if self.listed.is_empty() => counted(*count, "random case"),
            Some((_, count)) => format!("{listed} and {count} random"),
        }
    }

    /// The same for all shards of a run, and different for runs of other cases.
    pub(crate) fn fingerprint(&self) -> String {
        let start = fingerprint(format!("{:?}", self.random).as_bytes());
        let fold = |hash, planned: &Planned<G::Case>| {
            fingerprint(format!("{hash}{}", G::write(&planned.case)).as_bytes())
        };
        format!("{:016x}", self.listed.iter().fold(start, fold))
    }

    /// The indices of each batch of this shard, in order.
    pub(crate) fn batches(&self) -> impl Iterator<Item = Range<usize>> + Send {
        let (first, total) = (self.listed.len(), self.total());
        let from = move |start: usize| {
            let size = (start - first).max(SMALLEST_BATCH).min(G::LARGEST_MATCH);
            (start < total).then(|| start..total.min(start + size))
        };
        let random = std::iter::successors(from(first), move |batch| from(batch.end));
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        self.listed_batches.iter().cloned().chain(random).skip(number - 1).step_by(of)
    }

    pub(crate) fn case(&self, index: usize) -> Planned<G::Case> {
        match (&self.random, index.checked_sub(self.listed.len())) {
            (Some((game, _)), Some(index)) => {
                let mut random = random::stream(self.seed, &(index as u64).to_le_bytes());
                (format!("random-{}", index + 1), game.generate(&mut random)).into()
            }
            _ => self.listed[index].clone(),
        }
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
