//! The console's events: Ctrl-C, Ctrl-Break, and the closing of its window.

use std::sync::OnceLock;
use std::{io, thread};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::check;

static ARRIVE: OnceLock<fn(bool)> = OnceLock::new();

/// No shell here asks how a command died, so `arrive` is never told that Ctrl-C was typed.
pub fn catch_ctrl_c(arrive: fn(bool)) -> io::Result<()> {
    if ARRIVE.set(arrive).is_err() {
        return Ok(());
    }
    // SAFETY: the handler is a function, which lasts, and it runs in a thread of its own.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

/// One handler gets every event.
pub fn catch_the_rest(_: fn(bool)) -> io::Result<()> {
    Ok(())
}

extern "system" fn handle(event: u32) -> BOOL {
    if let Some(arrive) = ARRIVE.get() {
        arrive(false);
    }
    if !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        // To return would end the process, which otherwise gets some seconds to save its results.
        loop {
            thread::park();
        }
    }
    1
}

pub fn die_of_ctrl_c() {}

pub fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}

pub fn prepare_to_exit() {}
