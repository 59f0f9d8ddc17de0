//! Watches a search: stops it at its deadline or on Ctrl-C, and shows its progress if it is slow.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::ProgressStyle;
use stickler_games::tenten::Progress;
use stickler_referee::interrupt;
use stickler_referee::tenten::{Question, Task};

use crate::progress;

/// The time before progress is first shown, and between updates.
const INTERVAL: Duration = Duration::from_millis(200);
const BAR_STEPS: u64 = 1_000;

pub fn watcher(
    question: &Question,
    limit: Option<Duration>,
) -> impl FnMut(Progress) -> ControlFlow<()> {
    let (began, mut next_update, mut bar) = (Instant::now(), INTERVAL, None);
    move |progress| {
        let elapsed = began.elapsed();
        if interrupt::requested() || limit.is_some_and(|limit| elapsed >= limit) {
            return ControlFlow::Break(());
        }
        if elapsed < next_update {
            return ControlFlow::Continue(());
        }
        next_update = elapsed + INTERVAL;
        let (done, message) = if question.task == Task::Greedy {
            let (dropped, all) = (progress.dropped, question.blocks.len());
            (Some(dropped as f64 / all as f64), format!("{dropped} of {all} blocks dropped"))
        } else {
            let best = progress.score.map(|score| format!("best so far {score}"));
            let best = best.unwrap_or_else(|| "no whole sequence yet".to_owned());
            let millions = progress.steps / 1_000_000;
            let message = format!("{best}, {millions} million steps; Ctrl-C stops");
            (limit.map(|limit| elapsed.div_duration_f64(limit)), message)
        };
        let bar = bar.get_or_insert_with(|| {
            let bar = progress::bar(BAR_STEPS).with_elapsed(elapsed);
            // Nobody knows how long a proof will take, so without a deadline there is no bar.
            match ProgressStyle::with_template("{spinner:.cyan} {elapsed} {msg}") {
                Ok(spinner) if done.is_none() => bar.with_style(spinner),
                _ => bar,
            }
        });
        bar.set_position((done.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        bar.set_message(message);
        ControlFlow::Continue(())
    }
}
