//! A clock that stands still under Ctrl-Z, as every process that we started does.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

static PAUSED: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// The time, less all pauses. Compare it only with other readings of this clock.
pub fn now() -> Instant {
    let paused = PAUSED.lock().unwrap_or_else(PoisonError::into_inner);
    Instant::now() - *paused
}

/// Leaves out the time that `pause` takes. Nobody reads the clock before that is done.
#[cfg(unix)]
pub(super) fn stopped_for(pause: impl FnOnce()) {
    let mut paused = PAUSED.lock().unwrap_or_else(PoisonError::into_inner);
    let start = Instant::now();
    pause();
    *paused += start.elapsed();
}
