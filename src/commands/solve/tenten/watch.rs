//! Keeps an eye on a search: its deadline, Ctrl-C, and a line of progress once it takes a while.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use stickler_games::tenten::{Control, Progress};
use stickler_referee::interrupt;

use super::Mode;
use crate::progress;

/// The time before progress is first shown, and between updates.
const QUIET: Duration = Duration::from_millis(200);
/// What the program takes before it searches, in MiB.
const PROGRAM_MB: u64 = 8;
const BAR_STEPS: u64 = 1_000;

pub(super) struct Watch {
    mode: Mode,
    blocks: usize,
    limit: Option<Duration>,
    began: Instant,
    next_update: Duration,
    bar: Option<ProgressBar>,
}

impl Watch {
    pub(super) fn new(mode: Mode, blocks: usize, limit: Option<Duration>) -> Watch {
        Watch { mode, blocks, limit, began: Instant::now(), next_update: QUIET, bar: None }
    }

    /// Leaves room for the program itself in `memory_mb`, unless that takes most of it.
    pub(super) fn control(&mut self, memory_mb: u32) -> Control<'_> {
        let cap = u64::from(memory_mb) << 20;
        let bytes = cap.saturating_sub(PROGRAM_MB << 20).max(cap / 4);
        let control = Control::default().with_memory(bytes.try_into().unwrap_or(usize::MAX));
        control.with_watcher(|progress| self.look(progress))
    }

    fn look(&mut self, progress: Progress) -> ControlFlow<()> {
        let elapsed = self.began.elapsed();
        if interrupt::requested() || self.limit.is_some_and(|limit| elapsed >= limit) {
            return ControlFlow::Break(());
        }
        if elapsed >= self.next_update {
            self.next_update = elapsed + QUIET;
            self.show(progress, elapsed);
        }
        ControlFlow::Continue(())
    }

    fn show(&mut self, progress: Progress, elapsed: Duration) {
        let (done, message) = match self.mode {
            Mode::Greedy(_) => {
                let done = progress.dropped as f64 / self.blocks as f64;
                (Some(done), format!("{} of {} blocks dropped", progress.dropped, self.blocks))
            }
            Mode::Highest { .. } => {
                let best = progress.score.map(|score| format!("best so far {score}"));
                let best = best.unwrap_or_else(|| "no whole sequence yet".to_owned());
                let millions = progress.steps / 1_000_000;
                let message = format!("{best}, {millions} million steps; Ctrl-C stops");
                (self.limit.map(|limit| elapsed.div_duration_f64(limit)), message)
            }
        };
        let bar = self.bar.get_or_insert_with(|| {
            let bar = progress::bar(BAR_STEPS).with_elapsed(elapsed);
            // Nobody knows how long a proof will take, so without a deadline there is no bar.
            match ProgressStyle::with_template("{spinner:.cyan} {elapsed} {msg}") {
                Ok(spinner) if done.is_none() => bar.with_style(spinner),
                _ => bar,
            }
        });
        bar.set_position((done.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        bar.set_message(message);
    }
}
