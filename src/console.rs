//! Results go to stdout, and errors to stderr. Neither ever panics on a closed pipe.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use stickler_referee::io::{printable_json, printable_lines};
use stickler_referee::model::Halt;
use stickler_referee::show::terminal::BAD;

use crate::status::Status;

static STDOUT_IS_USED: AtomicBool = AtomicBool::new(false);

/// Stdout, without styles if it is not a terminal or `NO_COLOR` is set.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        STDOUT_IS_USED.store(true, Ordering::Relaxed);
        anstream::stdout().lock().write_all(bytes).map(|()| bytes.len())
    }

    /// A style must not be split between two writes.
    fn write_fmt(&mut self, text: std::fmt::Arguments) -> io::Result<()> {
        self.write_all(text.to_string().as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Writes a line of results; evaluates to an `io::Result`.
macro_rules! say {
    ($($format:tt)*) => {
        std::io::Write::write_fmt(&mut $crate::console::Stdout, format_args!("{}\n", format_args!($($format)*)))
    };
}

macro_rules! note {
    ($($format:tt)*) => { stickler_referee::show::terminal::note(format_args!($($format)*)) };
}

/// Reports the error that ended a command, and gives its status.
pub fn fail(error: &anyhow::Error) -> Status {
    let system = match error.downcast_ref() {
        Some(Halt::System(error)) => Some(error),
        _ => error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()),
    };
    if system.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Status::ClosedPipe;
    }
    note!("{BAD}error:{BAD:#} {}", printable_lines(&format!("{error:#}")));
    fail_in_json(&format!("{error:#}"));
    Status::BadInput
}

/// Under `--json`, stdout holds one object however the command ends.
pub fn fail_in_json(error: &str) {
    if std::env::args_os().any(|word| word == "--json") && !STDOUT_IS_USED.load(Ordering::Relaxed) {
        let object = serde_json::json!({"format": 1, "error": error});
        let _ = say!("{}", printable_json(&object.to_string()));
    }
}
