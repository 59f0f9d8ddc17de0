//! The mean of paired differences, and whether it can be told from zero. It sees only numbers.
//!
//! Values come in groups. Those in one group may be correlated, as the times of one process are, so
//! each group counts once, by its mean. The interval is Student's t over those means.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The significance level: how often an interval may miss the true mean.
const RISK: f64 = 0.05;

/// The fewest groups on one side of zero that can show a difference. Five tosses of a fair coin
/// agree once in 16 times, which is over [`RISK`], however alike their sizes are.
pub const FEWEST: usize = 6;

/// Grouped values, summarised in constant memory.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    values: usize,
    /// The sum and the number of the values in the last group, which is not counted below.
    open: (f64, usize),
    groups: usize,
    above: usize,
    below: usize,
    mean: f64,
    /// The sum of squared distances from `mean`, by Welford's update.
    spread: f64,
}

/// A mean, with what is known of its error.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// Its 95% interval; `None` from a single observation.
    pub interval: Option<(f64, f64)>,
}

/// The outcome of testing whether the true mean differs from zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Above,
    Below,
    /// Every group's mean was zero.
    AllZero,
    /// Fewer than [`FEWEST`] groups lie on the side of the mean.
    TooFew,
    /// The interval holds zero.
    Noise,
    /// The interval excludes zero, but not after correcting for the number of comparisons.
    MultipleComparisons,
}

impl Sample {
    /// Adds a value to the last group.
    pub fn add(&mut self, value: f64) {
        self.values += 1;
        self.open = (self.open.0 + value, self.open.1 + 1);
    }

    /// Makes the next value the first of a new group.
    pub fn end_group(&mut self) {
        let (sum, count @ 1..) = std::mem::take(&mut self.open) else { return };
        let value = sum / count as f64;
        self.groups += 1;
        self.above += usize::from(value > 0.0);
        self.below += usize::from(value < 0.0);
        let step = value - self.mean;
        self.mean += step / self.groups as f64;
        self.spread += step * (value - self.mean);
    }

    /// Adds a value that is a group by itself.
    pub fn add_alone(&mut self, value: f64) {
        self.end_group();
        self.add(value);
    }

    pub fn values(self) -> usize {
        self.values
    }

    pub fn groups(mut self) -> usize {
        self.end_group();
        self.groups
    }

    /// `None` if it is empty.
    pub fn estimate(mut self) -> Option<Estimate> {
        self.end_group();
        let interval = self.margin(RISK).map(|margin| (self.mean - margin, self.mean + margin));
        (self.groups > 0).then_some(Estimate { mean: self.mean, interval })
    }

    /// Tests the mean against zero, with a Bonferroni correction for `samples` simultaneous tests.
    pub fn test(mut self, samples: usize) -> Outcome {
        self.end_group();
        let clears = |risk| self.margin(risk).is_some_and(|margin| self.mean.abs() > margin);
        let (direction, side) = if self.mean > 0.0 {
            (Outcome::Above, self.above)
        } else {
            (Outcome::Below, self.below)
        };
        match () {
            () if self.groups > 0 && self.above + self.below == 0 => Outcome::AllZero,
            () if self.groups >= FEWEST && !clears(RISK) => Outcome::Noise,
            () if side < FEWEST => Outcome::TooFew,
            () if !clears(RISK / samples as f64) => Outcome::MultipleComparisons,
            () => direction,
        }
    }

    fn margin(&self, risk: f64) -> Option<f64> {
        // Beyond this the quantile no longer changes in its first five digits.
        const MOST_FREEDOM: f64 = 1e5;
        let (count, freedom) = (self.groups as f64, self.groups as f64 - 1.0);
        let t = StudentsT::new(0.0, 1.0, freedom.min(MOST_FREEDOM)).ok()?;
        let margin = t.inverse_cdf(1.0 - risk / 2.0) * (self.spread / freedom / count).sqrt();
        margin.is_finite().then_some(margin)
    }
}

impl Estimate {
    /// Turns the estimate of a logarithm into the estimate of the ratio.
    pub(crate) fn exp(self) -> Estimate {
        let interval = self.interval.map(|(low, high)| (low.exp(), high.exp()));
        Estimate { mean: self.mean.exp(), interval }
    }
}

/// Formats the estimate with at least `decimals` places, and enough to tell it from `level`.
pub(super) fn figure(Estimate { mean, interval }: Estimate, level: f64, decimals: usize) -> String {
    let (low, high) = interval.unwrap_or((mean, mean));
    let gaps = [low - level, high - level, (high - low) / 4.0].map(f64::abs);
    let needed = gaps.into_iter().filter(|&gap| gap > 0.0).map(|gap| -gap.log10().floor() as usize);
    let decimals = needed.fold(decimals, usize::max).min(12);
    match interval {
        Some(_) => format!("{mean:.decimals$}, 95% interval {low:.decimals$} to {high:.decimals$}"),
        None => format!("{mean:.decimals$}"),
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::model::stream;

    fn sample(values: impl IntoIterator<Item = f64>) -> Sample {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add_alone(value));
        sample
    }

    #[test]
    fn the_margins_are_those_of_the_printed_table_of_t() {
        for (count, t) in [(2, 12.706), (4, 3.182), (10, 2.262), (100, 1.984), (400_000, 1.960)] {
            let signs = sample([1.0, -1.0].into_iter().cycle().take(count));
            let (_, high) = signs.estimate().unwrap().interval.unwrap();
            assert!((high * (count as f64 - 1.0).sqrt() - t).abs() < 0.0005, "{count}: {high}");
        }
        assert_eq!(sample([]).estimate(), None);
        assert_eq!(sample([3.0]).estimate(), Some(Estimate { mean: 3.0, interval: None }));
    }

    #[test]
    fn a_few_values_show_nothing_however_alike_they_are() {
        assert_eq!(sample([]).test(1), Outcome::TooFew);
        assert_eq!(sample([0.1; 5]).test(1), Outcome::TooFew);
        assert_eq!(sample([0.1; 6]).test(1), Outcome::Above);
        assert_eq!(sample([-0.1; 6]).test(1), Outcome::Below);
        assert_eq!(sample([0.0; 50]).test(1), Outcome::AllZero);
        assert_eq!(sample([0.1; 5].into_iter().chain([0.0; 50])).test(1), Outcome::TooFew);
    }

    /// The share of seeded runs that show a difference, where each of 30 processes has a
    /// speed of its own, and each of its cases some noise.
    fn alarms(shift: f64, samples: usize) -> f64 {
        let mut random = stream(1, b"times");
        let mut noise = |width: f64| width * (random.random::<f64>() - random.random::<f64>());
        let runs = (0..2000).filter(|_| {
            let mut sample = Sample::default();
            for process in 0..30 {
                let speed = noise(0.4);
                (0..10 + process).for_each(|_| sample.add(shift + speed + noise(0.5)));
                sample.end_group();
            }
            matches!(sample.test(samples), Outcome::Above | Outcome::Below)
        });
        runs.count() as f64 / 2000.0
    }

    #[test]
    fn equal_times_raise_an_alarm_once_in_twenty_runs_and_a_fifth_more_time_shows() {
        assert!((0.035..0.065).contains(&alarms(0.0, 1)), "{}", alarms(0.0, 1));
        assert!((0.003..0.018).contains(&alarms(0.0, 5)), "{}", alarms(0.0, 5));
        assert!(alarms(1.2f64.ln(), 1) > 0.99);
    }
}
