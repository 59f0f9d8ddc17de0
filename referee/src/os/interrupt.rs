//! Ctrl-C as a request to stop, so that bots are killed and results so far are printed.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C, SIGTERM and a hang-up set [`requested`] instead of ending the process.
///
/// Call it after reading standard input: a blocked read does not notice the request.
pub fn watch() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    Ok(())
}

/// Whether one of the watched signals has arrived.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
