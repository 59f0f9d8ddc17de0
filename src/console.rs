//! Results go to stdout, progress and errors to stderr. Neither ever panics on a closed pipe,
//! and styles are dropped off a terminal or under `NO_COLOR`.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use stickler_referee::text::{printable_json, printable_lines};

use crate::status::Status;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();

static STDOUT_IS_USED: AtomicBool = AtomicBool::new(false);

pub fn mark_stdout_used() {
    STDOUT_IS_USED.store(true, Ordering::Relaxed);
}

/// Writes a line of results; evaluates to an `io::Result`.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        $crate::console::mark_stdout_used();
        writeln!(anstream::stdout().lock(), $($format)*)
    }};
}

/// Writes a line to stderr, if anybody is listening.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(anstream::stderr().lock(), $($format)*);
    }};
}

pub fn warn(message: impl std::fmt::Display) {
    note!("{WARN}warning:{WARN:#} {}", printable_lines(&message.to_string()));
}

/// Reports the error that ended a command, and gives its status.
pub fn fail(error: &anyhow::Error) -> Status {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Status::ClosedPipe;
    }
    note!("{BAD}error:{BAD:#} {}", printable_lines(&format!("{error:#}")));
    // Under `--json`, stdout holds one object however the command ends.
    if std::env::args_os().any(|word| word == "--json") && !STDOUT_IS_USED.load(Ordering::Relaxed) {
        let object = serde_json::json!({"format": 1, "error": format!("{error:#}")});
        let _ = say!("{}", printable_json(&object.to_string()));
    }
    Status::BadInput
}
