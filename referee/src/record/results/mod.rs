//! What a run leaves: a header, the records of each case, and figures drawn from those.
//!
//! A live run and a merge of saved runs produce the same things, so they are reported alike.

mod comparison;
mod junit;
mod merge;
mod scores;
mod standings;
mod summary;
mod tally;
mod times;
mod writer;

use serde::{Deserialize, Serialize};

#[doc(no_inline)]
pub use CaseRecords as Entry;
pub use comparison::{Change, Finding, Ratio, ScoreRatio};
pub use junit::Junit;
pub use merge::Merged;
pub use scores::{ScoreSummary, Total};
pub use standings::{DuelTerms, Pairing, Standings};
pub use summary::Summary;
pub use tally::Tally;
pub use times::Times;
pub use writer::Writer;

use crate::engine::groups::Group;
use crate::engine::limits::Limits;
use crate::engine::plan::{Plan, Shard};
use crate::engine::problem::{Bout, Figures, Goal, Problem, Score};
use crate::engine::run::{Outcome, Run};
use crate::engine::verdict::Verdict;
pub use crate::record::statistics::Estimate;

/// What was run. Like all text in results, its own is not yet printable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The problem's name.
    pub game: String,
    /// What was found in a problem's folder, a line each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<String>,
    /// Which scores are better, if the judge gives any.
    pub goal: Option<Goal>,
    /// A package's rules for the score of the whole run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub groups: Option<Group>,
    /// The name of its rules, if they are not the usual ones.
    #[serde(default)]
    pub rules: Option<String>,
    /// A digest of its judge and of how outputs are compared. Built-in games and older files have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// Set if the bots play one another. Each case is then one game, with one record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duel: Option<DuelTerms>,
    /// Each bot's command.
    pub bots: Vec<String>,
    /// The seed of the random cases and of the judge.
    pub seed: u64,
    /// The limits on each process.
    pub limits: Limits,
    /// The cases in words.
    pub selection: String,
    /// Tells runs of different cases apart.
    pub fingerprint: String,
    /// The number of cases in all shards together.
    pub total: usize,
    /// The part that was played, if not the whole.
    pub shard: Option<Shard>,
    /// Whether its bots played in different runs, whose results were then put side by side.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joined: bool,
}

impl Header {
    /// The number from 1 of the bot at `index`, if its command alone does not tell which it is.
    pub(crate) fn number_of(&self, index: usize) -> Option<usize> {
        let alike = self.bots.iter().filter(|&command| *command == self.bots[index]);
        (alike.count() > 1).then_some(index + 1)
    }
}

impl Run {
    /// What results say of this run before its first case.
    pub fn header<P: Problem>(&self, plan: &Plan<P>) -> Header {
        Header {
            game: plan.problem().name().to_owned(),
            about: plan.problem().about(),
            goal: plan.problem().goal(),
            groups: plan.problem().groups().filter(|_| plan.is_listed()),
            rules: plan.problem().rules().map(str::to_owned),
            judge: plan.problem().rules_digest(),
            duel: None,
            bots: self.bots.iter().map(|bot| bot.label().to_owned()).collect(),
            seed: plan.seed(),
            limits: self.limits,
            selection: plan.selection(),
            fingerprint: plan.fingerprint(),
            total: plan.total(),
            shard: plan.shard(),
            joined: false,
        }
    }
}

/// Every bot's record of one case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseRecords {
    /// The case's name.
    pub name: String,
    /// Its place in the whole run, from 0.
    pub index: usize,
    /// What tells its input from any other, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(flatten)]
    records: Records,
}

/// A lone bot's record stands in the case's own object; a comparison lists them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a case lacks its verdict, turns or times")]
enum Records {
    Several { results: Vec<Record> },
    One(Box<Record>),
}

impl CaseRecords {
    /// A case with one record for each bot.
    pub fn new(name: String, index: usize, records: Vec<Record>) -> CaseRecords {
        let records = match <[Record; 1]>::try_from(records) {
            Ok([record]) => Records::One(Box::new(record)),
            Err(results) => Records::Several { results },
        };
        CaseRecords { name, index, digest: None, records }
    }

    /// One for each bot.
    pub fn records(&self) -> &[Record] {
        match &self.records {
            Records::Several { results } => results,
            Records::One(record) => std::slice::from_ref(record),
        }
    }

    /// Whether every bot was accepted.
    pub fn passed(&self) -> bool {
        self.records().iter().all(Record::passed)
    }

    /// Whether the bots got different verdicts.
    pub fn differs(&self) -> bool {
        self.records().windows(2).any(|pair| pair[0].verdict != pair[1].verdict)
    }
}

/// An [`Outcome`] as results keep it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Who played and who won, in a duel.
    #[serde(flatten)]
    pub bout: Option<Bout>,
    /// The ruling.
    pub verdict: Verdict,
    /// The number of replies asked for.
    pub turns: usize,
    /// The reason for a failure.
    pub detail: Option<String>,
    /// Likely causes, and the right answer.
    pub notes: Vec<String>,
    /// The problem's own counts.
    pub figures: Figures,
    /// Whether this is the second try, after a timeout.
    pub retried: bool,
    /// The time of its process's first turn, if this case had that turn.
    pub first_turn_us: Option<u64>,
    /// The times of the other turns.
    pub later_turns_us: Vec<u64>,
    /// The processor time of the whole case, where replies are not timed one by one.
    pub cpu_us: Option<u64>,
    /// The score, where the judge gives one.
    pub score: Option<Score>,
    /// The score over the best before the run, or the inverse where less is better; 0 for a failure.
    /// `None` without a file of best scores, and where a ratio would mean nothing.
    pub relative: Option<Score>,
    /// The most memory that the process had used by then.
    pub peak_memory_kb: Option<u64>,
    /// The file that holds a failed case.
    pub case_file: Option<String>,
    /// The command that repeats a failure.
    pub repeat: Option<String>,
    /// The saved replay.
    pub replay: Option<String>,
}

impl Record {
    /// Whether the bot was accepted.
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub(crate) fn accepted_score(&self) -> Option<&Score> {
        self.score.as_ref().filter(|_| self.passed())
    }

    /// Whether the bot was started for this case.
    fn starts_process(&self) -> bool {
        self.first_turn_us.is_some() || self.later_turns_us.is_empty()
    }

    /// The time of the whole case, with any start-up.
    pub fn time_us(&self) -> u64 {
        let times = self.first_turn_us.iter().chain(&self.later_turns_us).chain(&self.cpu_us);
        times.fold(0, |sum, &time| sum.saturating_add(time))
    }
}

impl From<&Outcome> for Record {
    fn from(outcome: &Outcome) -> Record {
        let ruling = &outcome.played;
        let asked = || ruling.turns.iter().filter(|turn| !turn.closing);
        let times = |first| asked().filter(move |t| t.first == first).map(|t| t.time_us);
        Record {
            bout: ruling.bout.clone(),
            verdict: ruling.verdict(),
            turns: asked().count(),
            detail: ruling.fault.as_ref().map(|fault| fault.detail.clone()),
            notes: ruling.notes.clone(),
            figures: ruling.figures.clone(),
            retried: outcome.retried,
            first_turn_us: times(true).next(),
            later_turns_us: times(false).collect(),
            cpu_us: ruling.cpu_us,
            score: ruling.score.clone(),
            relative: None,
            peak_memory_kb: outcome.peak_kb,
            case_file: None,
            repeat: None,
            replay: None,
        }
    }
}

/// A failure made small.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shrunk {
    /// The name of the case that it came from.
    pub from: String,
    /// The smaller case, as a case file holds it.
    pub case: String,
    /// What goes wrong in it.
    pub detail: Option<String>,
    /// The length of the failed case's file.
    pub bytes_before: Option<u64>,
    /// The length of the smaller one's.
    pub bytes_after: Option<u64>,
    /// Likely causes, and the right answer.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Where it was saved.
    pub case_file: Option<String>,
    /// The command that repeats it.
    pub repeat: Option<String>,
    /// Its saved replay.
    pub replay: Option<String>,
}
