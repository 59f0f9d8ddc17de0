//! What the system allows.

use std::io;

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_NOT_ENOUGH_MEMORY,
    ERROR_TOO_MANY_OPEN_FILES,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::core::{s, w};

/// Handles run to millions.
pub fn most_matches() -> usize {
    usize::MAX
}

/// Whether a start failed for want of handles or memory, and not for its program.
pub fn is_exhaustion(error: &io::Error) -> bool {
    let wants = [
        ERROR_TOO_MANY_OPEN_FILES,
        ERROR_NOT_ENOUGH_MEMORY,
        ERROR_NO_SYSTEM_RESOURCES,
        ERROR_COMMITMENT_LIMIT,
    ];
    error.raw_os_error().is_some_and(|code| wants.contains(&(code as u32)))
}

/// A program's stack is fixed when it is linked.
pub fn allow_stack(_: u64) {}

/// What cannot be held to here, for a run whose bots are timed by the processor and have a stack as
/// large as their memory, if `in_folder`.
pub fn caveats(_: u64, in_folder: bool) -> Vec<String> {
    let stack =
        "on Windows a stack is fixed by the linker: 512 MB for C and C++ that Stickler builds";
    let time = "Wine does not count processor time, so only the clock stops a bot";
    let caveats = [(stack, in_folder), (time, in_folder && is_wine())];
    caveats.into_iter().filter(|&(_, holds)| holds).map(|(text, _)| text.to_owned()).collect()
}

fn is_wine() -> bool {
    // SAFETY: both names end in NUL, and every process has ntdll loaded.
    unsafe { GetProcAddress(GetModuleHandleW(w!("ntdll.dll")), s!("wine_get_version")).is_some() }
}
