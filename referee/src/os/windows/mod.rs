//! Windows: a family is a job object, which the system ends when our handle to it is closed, however
//! we die. There are no signals, so a crash is an exit code.

#![allow(unsafe_code)]

mod child;
pub mod guest;
pub mod limits;
mod pipes;
pub mod signals;

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::time::Duration;

pub use child::Child;
pub use pipes::{Inlet, Outlet, PipeId, is_hung_up, pipe, wait};
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{INFINITE, WaitForSingleObject};
use windows_sys::core::BOOL;

/// How long a process must be seen to listen before that is believed.
pub const SETTLING: Duration = Duration::from_millis(100);

/// Makes `link` lead to the file or folder `original`. Most users may not make links, so a file is
/// copied instead.
pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_dir() {
        return std::os::windows::fs::symlink_dir(original, link);
    }
    std::fs::copy(original, link).map(drop)
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call that opens one has just returned.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nobody else has it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Whether a process exits, or an event is set, within `patience`.
fn is_signalled(handle: &impl AsRawHandle, patience: Duration) -> bool {
    // SAFETY: the handle is open while it is borrowed.
    unsafe { WaitForSingleObject(handle.as_raw_handle(), milliseconds(patience)) == WAIT_OBJECT_0 }
}

fn milliseconds(time: Duration) -> u32 {
    time.as_micros().div_ceil(1000).min((INFINITE - 1).into()) as u32
}
