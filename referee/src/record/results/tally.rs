//! A whole run's figures: each bot's summary, and how the bots compare.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{CaseRecords, Summary};
use crate::io::text::counted;

/// The running total of a run's entries, in memory that does not grow with them.
#[derive(Debug, Clone)]
pub struct Tally {
    summaries: Vec<Summary>,
    /// For each bot after the first.
    log_ratios: Vec<Moments>,
    passed: usize,
    failed: usize,
    differing: usize,
}

/// A bot's time over the first bot's, case by case, where both were accepted.
#[derive(Debug, Clone, Copy, serde::Serialize)]
#[non_exhaustive]
pub struct Ratio {
    /// The number of such cases.
    pub pairs: usize,
    /// The geometric mean of the ratios.
    pub mean: f64,
    /// Its 95% interval, by the normal approximation; `None` from too few pairs for that.
    pub interval: Option<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    count: usize,
    sum: f64,
    sum_of_squares: f64,
}

impl Moments {
    const FEWEST_FOR_INTERVAL: usize = 10;

    fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    fn ratio(self) -> Option<Ratio> {
        let count = self.count as f64;
        let mean = self.sum / count;
        let variance = (self.sum_of_squares - self.sum * mean).max(0.0) / (count - 1.0);
        let error = 1.96 * (variance / count).sqrt();
        let interval = (self.count >= Self::FEWEST_FOR_INTERVAL)
            .then(|| ((mean - error).exp(), (mean + error).exp()));
        (self.count > 0).then(|| Ratio { pairs: self.count, mean: mean.exp(), interval })
    }
}

impl Tally {
    /// No entries yet, for a run of so many bots.
    pub fn new(bots: usize) -> Tally {
        Tally {
            summaries: vec![Summary::default(); bots],
            log_ratios: vec![Moments::default(); bots.saturating_sub(1)],
            passed: 0,
            failed: 0,
            differing: 0,
        }
    }

    /// Counts a case.
    pub fn add(&mut self, entry: &CaseRecords) {
        *(if entry.passed() { &mut self.passed } else { &mut self.failed }) += 1;
        self.differing += usize::from(entry.differs());
        self.summaries
            .iter_mut()
            .zip(entry.records())
            .for_each(|(sum, record)| sum.add(entry, record));
        let Some((first, others)) = entry.records().split_first() else { return };
        for (moments, other) in self.log_ratios.iter_mut().zip(others) {
            if first.passed() && other.passed() {
                moments.add((other.time_us().max(1) as f64 / first.time_us().max(1) as f64).ln());
            }
        }
    }

    /// One for each bot.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// One for each bot after the first; `None` if they passed no case in common.
    pub fn ratios(&self) -> impl Iterator<Item = Option<Ratio>> {
        self.log_ratios.iter().map(|moments| moments.ratio())
    }

    /// Cases that every bot passed.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// In a comparison, the words to put after a bot's totals: which cases they cover.
    pub fn scope(&self) -> Option<String> {
        let cases = counted(self.passed, "case");
        (self.summaries.len() > 1).then(|| format!("over the {cases} that every bot passed"))
    }

    /// Cases that some bot failed.
    pub fn failed(&self) -> usize {
        self.failed
    }

    /// Cases on which the bots got different verdicts.
    pub fn differing(&self) -> usize {
        self.differing
    }
}

/// The cases passed and failed, in words.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Tally { passed, failed, .. } = self;
        match self.summaries.len() {
            1 => write!(f, "{passed} passed, {failed} failed"),
            _ => write!(f, "{passed} passed by every bot, {failed} failed by some"),
        }
    }
}

/// A lone bot's summary stands for the run; a comparison lists them.
impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let [only] = &self.summaries[..] {
            return only.serialize(serializer);
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("passed", &self.passed)?;
        map.serialize_entry("failed", &self.failed)?;
        map.serialize_entry("differing", &self.differing)?;
        map.serialize_entry("bots", &self.summaries)?;
        map.serialize_entry("time_ratios", &self.ratios().collect::<Vec<_>>())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_a_geometric_mean_with_an_interval_around_it() {
        let mut moments = Moments::default();
        assert!(moments.ratio().is_none());
        [1.0f64, 4.0].iter().cycle().take(100).for_each(|ratio| moments.add(ratio.ln()));
        let Ratio { mean, interval, .. } = moments.ratio().unwrap();
        let (low, high) = interval.unwrap();
        assert_eq!(format!("{low:.2} {mean:.2} {high:.2}"), "1.74 2.00 2.29");
    }
}
