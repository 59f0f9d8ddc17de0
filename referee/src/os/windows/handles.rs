//! Helpers for the handles and results of system calls.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{INFINITE, WaitForSingleObject};
use windows_sys::core::BOOL;

pub fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be the fresh result of a call that opens a handle.
pub unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the handle is open, and has no other owner.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Whether a process exits, or an event is set, within `timeout`.
pub fn is_signalled(handle: &impl AsRawHandle, timeout: Duration) -> bool {
    // SAFETY: the handle is open while it is borrowed.
    unsafe { WaitForSingleObject(handle.as_raw_handle(), milliseconds(timeout)) == WAIT_OBJECT_0 }
}

pub fn milliseconds(time: Duration) -> u32 {
    time.as_micros().div_ceil(1000).min((INFINITE - 1).into()) as u32
}
