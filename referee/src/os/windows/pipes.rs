//! Pipes that never block us, and one wait over them and the exits of children.
//!
//! An anonymous pipe cannot be waited for, so we read from named ones, each with one overlapped read
//! under way. Writing is left to a thread, since no deadline depends on when it is done.

use std::ffi::OsStr;
use std::fs::OpenOptions;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{ptr, thread};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{
    ERROR_BROKEN_PIPE, ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_OPERATION_ABORTED,
    GetLastError, WAIT_FAILED,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_INBOUND, ReadFile,
};
use windows_sys::Win32::System::IO::{
    CancelIoEx, GetOverlappedResult, IO_STATUS_BLOCK, OVERLAPPED,
};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, CreatePipe, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::{CreateEventW, WaitForMultipleObjects};

use super::{Child, check, is_signalled, milliseconds, own};
use crate::os::PIPE_BYTES;

const READ_BYTES: usize = PIPE_BYTES / 4;

/// A pipe that holds as much as Linux's, so that a talk that works there cannot jam here.
pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the call opens two handles, and needs no attributes.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, ptr::null(), PIPE_BYTES as u32))?;
        Ok((own(reader)?.into(), own(writer)?.into()))
    }
}

/// The reading end of a pipe.
#[derive(Default)]
pub struct Inlet {
    reading: Option<Reading>,
    ready: bool,
}

impl Inlet {
    /// A new pipe, and its writing end.
    pub fn open() -> io::Result<(Inlet, PipeWriter)> {
        let name = format!(r"\\.\pipe\stickler-{:x}", rand::random::<u128>());
        let wide: Vec<u16> = OsStr::new(&name).encode_wide().chain([0]).collect();
        let access = PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let (mode, size) = (PIPE_REJECT_REMOTE_CLIENTS, PIPE_BYTES as u32);
        // SAFETY: the name ends in NUL, and neither call needs attributes.
        let (pipe, event) = unsafe {
            let pipe = CreateNamedPipeW(wide.as_ptr(), access, mode, 1, size, size, 0, ptr::null());
            (own(pipe)?, own(CreateEventW(ptr::null(), 1, 0, ptr::null()))?)
        };
        let writer = OwnedHandle::from(OpenOptions::new().write(true).open(name)?);
        let lent = Box::into_raw(Box::new(Lent { state: OVERLAPPED::default(), bytes: [0; _] }));
        let reading = Some(Reading { pipe, event, lent, is_under_way: false });
        Ok((Inlet { reading, ready: false }, writer.into()))
    }

    /// Takes over a pipe that has served another reader.
    pub fn new(mut pipe: PipeReader) -> io::Result<Inlet> {
        let (inlet, mut writer) = Inlet::open()?;
        thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut writer))?;
        Ok(inlet)
    }

    pub fn is_open(&self) -> bool {
        self.reading.is_some()
    }

    /// What the last [`wait`] found, which is empty at the pipe's end.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
        let (Some(reading), true) = (&mut self.reading, std::mem::take(&mut self.ready)) else {
            return Ok(None);
        };
        // The read that was under way has only the first write, and more may stand behind it.
        let mut length = 0;
        while length + READ_BYTES <= buffer.len() {
            match reading.start().and_then(|()| reading.finish(&mut buffer[length..])) {
                Ok(0) | Err(ERROR_IO_INCOMPLETE | ERROR_OPERATION_ABORTED) => break,
                Ok(more) => length += more,
                Err(ERROR_BROKEN_PIPE) => {
                    self.reading = None;
                    break;
                }
                Err(code) => return Err(io::Error::from_raw_os_error(code as i32)),
            }
        }
        Ok(Some(&buffer[..length]))
    }
}

/// What the system writes to during a read.
struct Lent {
    state: OVERLAPPED,
    bytes: [u8; READ_BYTES],
}

struct Reading {
    pipe: OwnedHandle,
    event: OwnedHandle,
    /// From a `Box`, and not to be touched while a read is under way.
    lent: *mut Lent,
    is_under_way: bool,
}

// SAFETY: `lent` is owned, and only reached through `&mut self`.
unsafe impl Send for Reading {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reading {}

impl Reading {
    /// Sees that a read is under way, or gives the system's code for why not.
    fn start(&mut self) -> Result<(), u32> {
        if self.is_under_way {
            return Ok(());
        }
        // SAFETY: no read is under way, and `lent` stays until this one is over.
        unsafe {
            let (state, bytes) = (&raw mut (*self.lent).state, &raw mut (*self.lent).bytes);
            *state = OVERLAPPED { hEvent: self.event.as_raw_handle(), ..OVERLAPPED::default() };
            let pipe = self.pipe.as_raw_handle();
            let is_done = ReadFile(pipe, bytes.cast(), READ_BYTES as u32, ptr::null_mut(), state);
            match GetLastError() {
                code if is_done == 0 && code != ERROR_IO_PENDING => return Err(code),
                _ => self.is_under_way = true,
            }
        }
        Ok(())
    }

    /// Copies out what the read under way has got, if it is over.
    fn finish(&mut self, buffer: &mut [u8]) -> Result<usize, u32> {
        let mut length = 0;
        // SAFETY: the state is that of this pipe's read, and the bytes are taken once that is over.
        unsafe {
            let (pipe, state) = (self.pipe.as_raw_handle(), &raw const (*self.lent).state);
            if GetOverlappedResult(pipe, state, &mut length, 0) == 0 {
                let code = GetLastError();
                self.is_under_way = code == ERROR_IO_INCOMPLETE;
                return Err(code);
            }
            self.is_under_way = false;
            let bytes = &(*self.lent).bytes;
            buffer[..length as usize].copy_from_slice(&bytes[..length as usize]);
        }
        Ok(length as usize)
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        // SAFETY: `lent` is freed only after any read into it has been cancelled and awaited.
        unsafe {
            if self.is_under_way {
                let (pipe, state) = (self.pipe.as_raw_handle(), &raw const (*self.lent).state);
                CancelIoEx(pipe, state);
                GetOverlappedResult(pipe, state, &mut 0, 1);
            }
            drop(Box::from_raw(self.lent));
        }
    }
}

/// The writing end of a pipe, with what it has not yet taken.
pub struct Outlet(Option<Sender<Vec<u8>>>);

impl Outlet {
    pub fn new(mut pipe: PipeWriter) -> io::Result<Outlet> {
        let (sender, unsent) = mpsc::channel::<Vec<u8>>();
        // A bot may stop reading, or exit, with its replies already in the pipe.
        let write = move || unsent.iter().try_for_each(|bytes| pipe.write_all(&bytes));
        thread::Builder::new().spawn(write).map(|_| Outlet(Some(sender)))
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(sender) = &self.0 {
            let _ = sender.send(bytes.to_vec());
        }
    }

    /// Closes the pipe once all is written.
    pub fn close(&mut self) {
        self.0 = None;
    }
}

/// Nothing here can tell which pipe a process waits for.
#[derive(Debug, Clone, Copy)]
pub struct PipeId;

impl PipeId {
    pub fn of(_: &impl AsRawHandle) -> io::Result<PipeId> {
        Ok(PipeId)
    }
}

/// Waits up to `patience` for an inlet to be ready or a child to exit.
pub fn wait(
    inlets: &mut [&mut Inlet],
    _: Option<&mut Outlet>,
    children: &[&Child],
    mut patience: Duration,
) -> io::Result<()> {
    let mut handles: Vec<_> =
        children.iter().map(|one| one.exit_notice().as_raw_handle()).collect();
    for reading in inlets.iter_mut().filter_map(|inlet| inlet.reading.as_mut()) {
        match reading.start() {
            Ok(()) => handles.push(reading.event.as_raw_handle()),
            // `read` meets the same error, and deals with it.
            Err(_) => patience = Duration::ZERO,
        }
    }
    if handles.is_empty() {
        thread::sleep(patience);
    } else {
        let (count, patience) = (handles.len() as u32, milliseconds(patience));
        // SAFETY: the handles are open while their owners are borrowed.
        let outcome = unsafe { WaitForMultipleObjects(count, handles.as_ptr(), 0, patience) };
        check((outcome != WAIT_FAILED).into())?;
    }
    for inlet in inlets {
        let is_over =
            |read: &Reading| !read.is_under_way || is_signalled(&read.event, Duration::ZERO);
        inlet.ready = inlet.reading.as_ref().is_some_and(is_over);
    }
    Ok(())
}

/// Whether everybody has closed the other end.
pub fn is_hung_up(end: &impl AsRawHandle) -> bool {
    let (mut status, mut pipe) =
        (IO_STATUS_BLOCK::default(), FILE_PIPE_LOCAL_INFORMATION::default());
    let (buffer, size) = (ptr::from_mut(&mut pipe).cast(), size_of_val(&pipe) as u32);
    // SAFETY: the handle is open, and the struct is the one that the class names.
    unsafe {
        NtQueryInformationFile(
            end.as_raw_handle(),
            &mut status,
            buffer,
            size,
            FilePipeLocalInformation,
        )
    };
    pipe.NamedPipeState == FILE_PIPE_CLOSING_STATE
}
