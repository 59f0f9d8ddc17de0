//! A later bot against the first, and the one sentence that says what came of it.
//!
//! A bot is called better, or faster, only if its lead on the cases that both passed is beyond
//! chance, and it fails no case that the other passes.

use super::sample::{FEWEST, Lean};
use super::score_ratio::{ScorePairs, ScoreRatio};
use super::time_ratio::{Ratio, TimePairs};
use crate::io::counted;
use crate::model::Goal;
use crate::store::{CaseRecords, Record};

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Finding {
    /// All of it in one printable sentence, which numbers the bots from 1.
    pub sentence: String,
    /// The bot, from 0, that is shown to be the better one.
    pub winner: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Comparison {
    goal: Option<Goal>,
    /// Whether the bots played in different runs, so that the machine may have changed in between.
    timed_apart: bool,
    times: TimePairs,
    scores: ScorePairs,
    /// The cases that only the first bot failed, and those that only the later one did.
    failed_alone: [usize; 2],
}

impl Comparison {
    pub fn new(goal: Option<Goal>, timed_apart: bool) -> Comparison {
        Comparison { goal, timed_apart, ..Comparison::default() }
    }

    pub fn add(&mut self, case: &CaseRecords, first: &Record, later: &Record) {
        self.times.add(first, later);
        if let (Some(goal), Some(from), Some(to)) =
            (self.goal, first.accepted_score(), later.accepted_score())
        {
            self.scores.add(goal, case, from, to);
        }
        if first.passed() != later.passed() {
            self.failed_alone[usize::from(first.passed())] += 1;
        }
    }

    pub fn time_ratio(&self) -> Option<Ratio> {
        let ratio = self.times.ratio()?;
        Some(Ratio { interval: ratio.interval.filter(|_| !self.timed_apart), ..ratio })
    }

    pub fn score_ratio(&self) -> Option<ScoreRatio> {
        self.scores.ratio()
    }

    /// The later bot is number `later`, from 0, and one of so many `comparisons` with the first.
    pub fn finding(&self, later: usize, comparisons: usize) -> Finding {
        let names = ["bot 1".to_owned(), format!("bot {}", later + 1)];
        let failures = |side: usize| {
            let cases = counted(self.failed_alone[side], "case");
            (self.failed_alone[side] > 0)
                .then(|| format!("{} fails {cases} that {} passes", names[side], names[1 - side]))
        };
        let all_failures = Vec::from_iter([1, 0].into_iter().filter_map(failures)).join(", and ");
        let figures = match self.goal {
            Some(_) => self.score_ratio().map(|ratio| ratio.to_string()),
            None => self.time_ratio().map(|ratio| ratio.to_string()),
        };
        let figures = figures.map(|text| format!(" ({}'s {text})", names[1])).unwrap_or_default();
        let (good, leads) = match self.goal {
            Some(Goal::Max) => ("better", "scores higher"),
            Some(Goal::Min) => ("better", "scores lower"),
            None => ("faster", "takes less time"),
        };
        let (sentence, winner) = match self.leader(comparisons) {
            Ok(side) if self.failed_alone[side] == 0 => {
                let (winner, loser) = (&names[side], &names[1 - side]);
                let more = failures(1 - side).map(|text| format!(", and {text}"));
                let more = more.unwrap_or_default();
                (format!("{winner} is {good} than {loser}{figures}{more}"), Some(side * later))
            }
            Ok(side) => {
                let lead = format!("{} {leads} where both passed{figures}", names[side]);
                (format!("cannot tell which to prefer: {lead}, but {all_failures}"), None)
            }
            Err(why) => {
                let [first, later] = &names;
                let doubt = format!("cannot tell whether {first} or {later} is {good}: {why}");
                match all_failures.is_empty() {
                    true => (doubt + &figures, None),
                    false => (format!("{all_failures}; apart from that, {doubt}{figures}"), None),
                }
            }
        };
        Finding { sentence: format!("{}{}.", sentence[..1].to_uppercase(), &sentence[1..]), winner }
    }

    /// The side that leads on the cases that both passed, 0 for the first bot, or why neither does.
    fn leader(&self, comparisons: usize) -> Result<usize, String> {
        let (sample, what, units) = match self.goal {
            Some(_) => (self.scores.sample(), "score", "different inputs"),
            None => (self.times.sample(), "time", "processes"),
        };
        let more_is_better = self.goal == Some(Goal::Max);
        Err(match sample.lean(comparisons) {
            _ if sample.values() == 0 => format!("no case gives a {what} for both"),
            _ if self.goal.is_none() && self.timed_apart => {
                "they were timed in different runs".into()
            }
            Lean::Above => return Ok(usize::from(more_is_better)),
            Lean::Below => return Ok(usize::from(!more_is_better)),
            Lean::Level => format!("every {what} is the same"),
            Lean::TooFew => format!("that takes at least {FEWEST} {units} that point one way"),
            Lean::Noise => "the difference may be noise".into(),
            Lean::OneOfMany => format!("among {comparisons} comparisons, this may be chance"),
        })
    }
}
