//! The console's events: Ctrl-C, Ctrl-Break, and the closing of its window.

pub use std::process::exit as exit_at_once;
use std::sync::OnceLock;
use std::{io, thread};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::handles::check;

static ON_SIGNAL: OnceLock<fn(bool)> = OnceLock::new();

/// No Windows shell checks how a command died, so `on_signal` is never told that Ctrl-C was typed.
pub fn catch_ctrl_c(on_signal: fn(bool)) -> io::Result<()> {
    if ON_SIGNAL.set(on_signal).is_err() {
        return Ok(());
    }
    // SAFETY: the handler is a plain function, so it stays valid, and it runs on its own thread.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

/// There is nothing to do, since the handler for Ctrl-C receives every event.
pub fn catch_the_rest(_: fn(bool)) -> io::Result<()> {
    Ok(())
}

extern "system" fn handle(event: u32) -> BOOL {
    if let Some(on_signal) = ON_SIGNAL.get() {
        on_signal(false);
    }
    if !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        // Returning would end the process at once. Staying here gives it seconds to save results.
        loop {
            thread::park();
        }
    }
    1
}

pub fn die_of_ctrl_c() {}

pub fn prepare_to_exit() {}
