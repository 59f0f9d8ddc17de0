//! What differs between systems only in name.

/// The file that reads the user's keyboard, whatever stdin is.
pub const KEYBOARD: &str = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };

/// Whether a file with a `#!` line can be started.
pub const RUNS_SCRIPTS: bool = cfg!(unix);

/// Python 3, best first. On Windows `python3` is mostly a stub that opens the Store.
pub const PYTHONS: [&str; 3] =
    if cfg!(windows) { ["py", "python", "python3"] } else { ["python3", "pypy3", "python"] };

/// Has a C compiler link a stack of 512 MiB, on systems where we cannot raise it that far ourselves.
pub const STACK_FLAG: Option<&str> = if cfg!(windows) {
    Some("-Wl,--stack,0x20000000")
} else if cfg!(target_os = "macos") {
    Some("-Wl,-stack_size,0x20000000")
} else {
    None
};
