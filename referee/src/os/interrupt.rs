//! Ctrl-C as a request to stop, so that bots are killed and results so far are printed.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static UNWATCHED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// Until [`watch`] is called, Ctrl-C exits at once with `status`. That covers reading cases, which
/// can block or take a long search, and leaves nothing to clean up.
pub fn exit_until_watched(status: i32) -> io::Result<()> {
    signal_hook::flag::register_conditional_shutdown(SIGINT, status, Arc::clone(&UNWATCHED))?;
    Ok(())
}

/// From now on Ctrl-C, Ctrl-\, SIGTERM and a hang-up set [`requested`] instead of ending the process.
///
/// Call it after reading standard input: a blocked read does not notice the request.
pub fn watch() -> io::Result<()> {
    for signal in [SIGINT, SIGQUIT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    UNWATCHED.store(false, Ordering::SeqCst);
    Ok(())
}

/// Whether one of the watched signals has arrived.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
