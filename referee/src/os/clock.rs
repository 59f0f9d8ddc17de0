//! A clock that stops during Ctrl-Z, as all of our child processes do.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

static PAUSED: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// The time, minus all pauses. Compare it only with other readings of this clock.
pub fn now() -> Instant {
    let paused = PAUSED.lock();
    Instant::now() - *paused
}

/// Runs `pause` with the clock stopped. Other threads cannot read the clock until it returns.
#[cfg(unix)]
pub(super) fn stopped_for(pause: impl FnOnce()) {
    let mut paused = PAUSED.lock();
    let start = Instant::now();
    pause();
    *paused += start.elapsed();
}
