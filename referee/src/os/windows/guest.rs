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

use super::{PipeId, is_hung_up, is_signalled, own};
use crate::os::{Activity, Exit, words};

/// Where to put files when the user's temporary folder has an awkward name.
pub fn plain_temporary_folder() -> PathBuf {
    let shared = || env::var_os("ProgramData").map_or_else(env::temp_dir, PathBuf::from);
    short_path(&env::temp_dir()).unwrap_or_else(shared)
}

/// Another path to `program`, whose name is plain if that of `folder` is.
pub fn alias(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    let copy = folder.join("stickler.exe");
    short_path(program).map_or_else(|| fs::copy(program, &copy).map(|_| copy), Ok)
}

/// Its old eight-and-three form, if the disk keeps one and that is plain.
fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; MAX_PATH as usize];
    // SAFETY: the path ends in NUL, and the call is told the buffer's length.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), MAX_PATH) };
    let short = OsString::from_wide(short.get(..length as usize)?);
    (length > 0 && words::is_plain(short.to_str()?)).then(|| short.into())
}

/// What the host is doing cannot be seen, so its time counts for a bot that waits for it.
pub fn host_activity(_: u32, _: &[PipeId]) -> Activity {
    Activity::Listening
}

/// Whether the host has stopped reading our output, or does within `patience`.
pub fn output_is_refused(patience: Duration) -> bool {
    let start = Instant::now();
    while !is_hung_up(&stdout()) && start.elapsed() < patience {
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

/// Ends as the bot did.
pub fn exit_as(exit: &Exit) -> ! {
    let (Exit::Code { code } | Exit::Signal { number: code, .. }) = *exit;
    process::exit(code)
}
