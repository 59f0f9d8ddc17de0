//! For a process that stands between a host and the bot that the host believes it has started.

use std::ffi::OsString;
use std::io::{self, stdout};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use windows_sys::Win32::Foundation::MAX_PATH;
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SYNCHRONIZE};

use super::handles::{is_signalled, own};
use super::pipes::{PipeId, is_hung_up};
use crate::os::exit::Exit;
use crate::os::usage::Activity;
use crate::os::words;

/// A temporary folder to use when the path of the usual one would need quoting.
pub fn plain_temporary_folder() -> PathBuf {
    let shared = || env::var_os("ProgramData").map_or_else(env::temp_dir, PathBuf::from);
    short_path(&env::temp_dir()).unwrap_or_else(shared)
}

/// Returns another path to `program`, which needs no quoting as long as `folder` needs none.
pub fn alias(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    let copy = folder.join("stickler.exe");
    short_path(program).map_or_else(|| fs::copy(program, &copy).map(|_| copy), Ok)
}

/// The old 8.3 form of `path`, if the disk keeps one and it needs no quoting.
fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; MAX_PATH as usize];
    // SAFETY: the path ends in NUL, and the call is told the buffer's length.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), MAX_PATH) };
    let short = OsString::from_wide(short.get(..length as usize)?);
    (length > 0 && words::is_plain(short.to_str()?)).then(|| short.into())
}

/// The host's activity cannot be seen here, so a bot is charged for the time it waits for the host.
pub fn host_activity(_: u32, _: &[PipeId]) -> Activity {
    Activity::Listening
}

/// Whether the host has stopped reading our output, or does within `timeout`.
pub fn output_is_refused(timeout: Duration) -> bool {
    let start = Instant::now();
    while !is_hung_up(&stdout()) && start.elapsed() < timeout {
        thread::sleep(Duration::from_millis(5));
    }
    is_hung_up(&stdout())
}

/// Whether the process `id` has yet to exit.
pub fn is_alive(id: u32) -> bool {
    // SAFETY: the call takes numbers, and opens a handle.
    let process = unsafe { own(OpenProcess(PROCESS_SYNCHRONIZE, 0, id)) };
    process.is_ok_and(|process| !is_signalled(&process, Duration::ZERO))
}

/// Exits in the same way as the bot did.
pub fn exit_as(exit: &Exit) -> ! {
    let (Exit::Code { code } | Exit::Signal { number: code, .. }) = *exit;
    process::exit(code)
}
