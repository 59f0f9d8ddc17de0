//! The ratio of a later bot's times to the first bot's.
//!
//! A process's first turn holds its start-up, so a case in which either bot had that turn is left
//! out. Where each case has a process of its own, that turn is the work, and whole cases are compared.

use std::fmt;

use serde::Serialize;

use super::sample::{Estimate, Sample, figure};
use crate::io::counted;
use crate::store::Record;

/// A bot's time over the first bot's, case by case, where both were accepted.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Ratio {
    /// The number of such cases.
    pub pairs: usize,
    /// The geometric mean of the ratios, in which each of the `processes` counts once.
    pub mean: f64,
    /// Its 95% interval; `None` from a single process, or from runs that were timed apart.
    pub interval: Option<(f64, f64)>,
    /// The number of independent observations: the times that both bots were started afresh.
    pub processes: usize,
    /// Whether each case had a process of its own, whose start-up is part of its time.
    pub with_start_up: bool,
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let figure = figure(Estimate { mean: self.mean, interval: self.interval }, 1.0, 2);
        write!(f, "time ratio {figure}; {}", counted(self.pairs, "pair"))?;
        match (self.with_start_up, self.processes) {
            (true, _) => write!(f, ", start-up included"),
            (false, 1) => write!(f, " in 1 process"),
            (false, processes) => write!(f, " in {processes} processes"),
        }
    }
}

/// The logarithms of the ratios.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct TimePairs {
    /// Cases in which both bots were already running, grouped by process.
    running: Sample,
    /// Cases in which both bots were newly started.
    started: Sample,
}

impl TimePairs {
    pub fn add(&mut self, first: &Record, later: &Record) {
        let starts = (first.starts_process(), later.starts_process());
        // Cases stay correlated as long as either bot keeps its process.
        if starts == (true, true) {
            self.running.end_group();
        }
        let log = (later.time_us().max(1) as f64 / first.time_us().max(1) as f64).ln();
        match starts {
            _ if !(first.passed() && later.passed()) => {}
            (true, true) => self.started.add_alone(log),
            (false, false) => self.running.add(log),
            _ => {}
        }
    }

    fn needs_start_up(&self) -> bool {
        self.running.groups() < 2 && self.started.values() > self.running.values()
    }

    pub fn sample(&self) -> Sample {
        if self.needs_start_up() { self.started } else { self.running }
    }

    pub fn ratio(&self) -> Option<Ratio> {
        let sample = self.sample();
        let Estimate { mean, interval } = sample.estimate()?.exp();
        let (pairs, processes) = (sample.values(), sample.groups());
        Some(Ratio { pairs, mean, interval, processes, with_start_up: self.needs_start_up() })
    }
}
