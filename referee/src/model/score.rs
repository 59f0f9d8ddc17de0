//! What a judge gives for an accepted answer, where answers are better or worse.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Number;

/// A finite number. Whole ones are exact from −2⁶³ to 2⁶⁴ − 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Score(Number);

impl Score {
    /// `None` unless `value` is finite.
    pub fn real(value: f64) -> Option<Score> {
        let is_whole = value.fract() == 0.0 && value.abs() < i64::MAX as f64;
        (if is_whole { Some((value as i64).into()) } else { Number::from_f64(value) }).map(Score)
    }

    /// Its exact value, if it has no fraction.
    pub fn whole(&self) -> Option<i128> {
        self.0.as_i128()
    }

    /// The nearest floating-point number.
    pub fn value(&self) -> f64 {
        self.0.as_f64().unwrap_or_default()
    }

    /// It less `other`. Whole ones are subtracted before they are rounded.
    pub fn less(&self, other: &Score) -> f64 {
        match self.whole().zip(other.whole()) {
            Some((own, other)) => (own - other) as f64,
            None => self.value() - other.value(),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        self.value().total_cmp(&other.value()).then(self.whole().cmp(&other.whole()))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Score {
    type Err = ();

    fn from_str(text: &str) -> Result<Score, ()> {
        let whole = text.parse().ok().and_then(Number::from_i128).map(Score);
        whole.or_else(|| Score::real(text.parse().ok()?)).ok_or(())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

/// Which scores are better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Max,
    Min,
}

impl Goal {
    /// `Greater` if `one` is the better score.
    pub fn rank(self, one: &Score, other: &Score) -> Ordering {
        if self == Goal::Max { one.cmp(other) } else { other.cmp(one) }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(if *self == Goal::Max { "max" } else { "min" })
    }
}
