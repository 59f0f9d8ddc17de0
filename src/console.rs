//! Results go to stdout, progress and errors to stderr. Neither ever panics on a closed pipe,
//! and styles are dropped off a terminal or under `NO_COLOR`.

use std::io;

use anstyle::{AnsiColor, Style};
use stickler_referee::text::printable_lines;

use crate::status::Status;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();

/// Writes a line of results; evaluates to an `io::Result`.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write as _;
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
    Status::BadInput
}
