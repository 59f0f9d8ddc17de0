//! What the system allows.

use std::io;

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_NOT_ENOUGH_MEMORY,
    ERROR_TOO_MANY_OPEN_FILES,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::core::{s, w};

/// There is no practical limit, since a process may have millions of handles.
pub fn most_matches() -> usize {
    usize::MAX
}

/// Whether a start failed for lack of handles or memory, rather than through the program's fault.
pub fn is_exhaustion(error: &io::Error) -> bool {
    let code = error.raw_os_error().unwrap_or_default() as u32;
    matches!(code, ERROR_TOO_MANY_OPEN_FILES | ERROR_NOT_ENOUGH_MEMORY)
        || matches!(code, ERROR_NO_SYSTEM_RESOURCES | ERROR_COMMITMENT_LIMIT)
}

/// A program's stack is fixed when it is linked.
pub fn allow_stack(_: u64) {}

/// Describes the limits that cannot be enforced here. A run `in_folder` limits its bots' processor
/// time, and allows them a stack as large as their memory.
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
