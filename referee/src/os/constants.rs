//! Constants that depend on the system.

use std::time::Duration;

/// A pipe's capacity on Linux, so that one read empties it.
pub const PIPE_BYTES: usize = 64 << 10;

/// How long a process must appear to be listening before we believe that it is.
pub const SETTLING: Duration =
    Duration::from_millis(if cfg!(target_os = "linux") { 0 } else { 100 });

/// The file that reads the user's keyboard, whatever stdin is.
pub const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };

/// Whether a file with a `#!` line can be started.
pub const RUNS_SCRIPTS: bool = cfg!(unix);

/// Whether a process can make a copy of itself.
pub const CAN_FORK: bool = cfg!(unix);

/// Commands for Python 3, best first. On Windows `python3` is usually a stub that opens the Store.
pub const PYTHONS: [&str; 3] =
    if cfg!(windows) { ["py", "python", "python3"] } else { ["python3", "pypy3", "python"] };

/// Makes a C compiler link a stack of 512 MiB, on systems where we cannot raise the limit that far.
pub const STACK_FLAG: Option<&str> = if cfg!(windows) {
    Some("-Wl,--stack,0x20000000")
} else if cfg!(target_os = "macos") {
    Some("-Wl,-stack_size,0x20000000")
} else {
    None
};
