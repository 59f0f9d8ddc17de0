//! Ctrl-C as a request to stop, so that bots are killed and results so far are printed.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};

#[cfg(unix)]
use super::unix::signals;
#[cfg(windows)]
use super::windows::signals;

static WATCHED: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);
static TYPED: AtomicBool = AtomicBool::new(false);
static UNWATCHED_STATUS: AtomicI32 = AtomicI32::new(0);

/// Until [`watch`] is called, Ctrl-C exits at once with `status`. That covers reading cases, which
/// can block or take a long search, and leaves nothing to clean up.
pub fn exit_until_watched(status: i32) -> io::Result<()> {
    UNWATCHED_STATUS.store(status, SeqCst);
    signals::catch_ctrl_c(on_signal)
}

/// From now on Ctrl-C, Ctrl-\, SIGTERM and a hang-up set [`requested`] instead of ending the
/// process. Under `nohup` a hang-up is still ignored.
///
/// Call it after reading standard input: a blocked read does not notice the request.
pub fn watch() -> io::Result<()> {
    WATCHED.store(true, SeqCst);
    signals::catch_ctrl_c(on_signal)?;
    signals::catch_the_rest(on_signal)
}

/// Whether one of the watched signals has arrived.
pub fn requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// Ends the process with `status`. After a Ctrl-C that was typed at a terminal, the process dies
/// of SIGINT instead, which tells a shell to leave its loop.
pub fn exit(status: i32) -> ! {
    signals::prepare_to_exit();
    if TYPED.load(SeqCst) {
        signals::die_of_ctrl_c();
    }
    std::process::exit(status)
}

/// This runs in a signal handler, so it must not lock or allocate.
fn on_signal(is_typed_ctrl_c: bool) {
    TYPED.fetch_or(is_typed_ctrl_c, SeqCst);
    if !WATCHED.load(SeqCst) {
        if is_typed_ctrl_c {
            signals::die_of_ctrl_c();
        }
        signals::exit_at_once(UNWATCHED_STATUS.load(SeqCst));
    }
    REQUESTED.store(true, SeqCst);
}
