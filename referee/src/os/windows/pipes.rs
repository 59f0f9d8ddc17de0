//! The ends of pipes, which never block.
//!
//! An anonymous pipe cannot be waited for, so we read from named pipes, each with one overlapped
//! read pending. A thread does the writing, since no deadline depends on when a write finishes.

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
    ERROR_BROKEN_PIPE, ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_OPERATION_ABORTED, GetLastError,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_INBOUND, ReadFile,
};
use windows_sys::Win32::System::IO::{
    CancelIoEx, GetOverlappedResult, IO_STATUS_BLOCK, OVERLAPPED,
};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, CreatePipe, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::CreateEventW;

use super::handles::{check, is_signalled, own};
use crate::os::constants::PIPE_BYTES;

const READ_BYTES: usize = PIPE_BYTES / 4;

/// Opens a pipe as large as Linux's, so that a dialogue that works there cannot deadlock here.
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
    pub(super) reading: Option<Reading>,
    pub(super) ready: bool,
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
        let memory =
            Box::into_raw(Box::new(ReadBuffer { state: OVERLAPPED::default(), bytes: [0; _] }));
        let reading = Some(Reading { pipe, event, memory, is_pending: false });
        Ok((Inlet { reading, ready: false }, writer.into()))
    }

    /// Takes over an existing pipe.
    pub fn new(mut pipe: PipeReader) -> io::Result<Inlet> {
        let (inlet, mut writer) = Inlet::open()?;
        thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut writer))?;
        Ok(inlet)
    }

    pub fn is_open(&self) -> bool {
        self.reading.is_some()
    }

    /// Reads what the last `wait` found, if anything. The slice is empty at the end of the pipe.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
        let (Some(reading), true) = (&mut self.reading, std::mem::take(&mut self.ready)) else {
            return Ok(None);
        };
        // The pending read holds only the first write, and more data may be waiting behind it.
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

/// The memory that the system writes to during a read.
struct ReadBuffer {
    state: OVERLAPPED,
    bytes: [u8; READ_BYTES],
}

pub(super) struct Reading {
    pipe: OwnedHandle,
    pub event: OwnedHandle,
    /// Comes from a `Box`, and must not be touched while a read is pending.
    memory: *mut ReadBuffer,
    is_pending: bool,
}

// SAFETY: `memory` is owned, and only reached through `&mut self`.
unsafe impl Send for Reading {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reading {}

impl Reading {
    pub fn is_finished(&self) -> bool {
        !self.is_pending || is_signalled(&self.event, Duration::ZERO)
    }

    /// Starts a read unless one is pending. An error is the system's error code.
    pub fn start(&mut self) -> Result<(), u32> {
        if self.is_pending {
            return Ok(());
        }
        // SAFETY: no read is pending, and `memory` stays alive until this read is over.
        unsafe {
            let (state, bytes) = (&raw mut (*self.memory).state, &raw mut (*self.memory).bytes);
            *state = OVERLAPPED { hEvent: self.event.as_raw_handle(), ..OVERLAPPED::default() };
            let pipe = self.pipe.as_raw_handle();
            let is_done = ReadFile(pipe, bytes.cast(), READ_BYTES as u32, ptr::null_mut(), state);
            match GetLastError() {
                code if is_done == 0 && code != ERROR_IO_PENDING => return Err(code),
                _ => self.is_pending = true,
            }
        }
        Ok(())
    }

    /// If the pending read has finished, copies its bytes into `buffer`.
    fn finish(&mut self, buffer: &mut [u8]) -> Result<usize, u32> {
        let mut length = 0;
        // SAFETY: the state is that of this pipe's read, and the bytes are taken once that is over.
        unsafe {
            let (pipe, state) = (self.pipe.as_raw_handle(), &raw const (*self.memory).state);
            if GetOverlappedResult(pipe, state, &mut length, 0) == 0 {
                let code = GetLastError();
                self.is_pending = code == ERROR_IO_INCOMPLETE;
                return Err(code);
            }
            self.is_pending = false;
            let bytes = &(*self.memory).bytes;
            buffer[..length as usize].copy_from_slice(&bytes[..length as usize]);
        }
        Ok(length as usize)
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        // SAFETY: `memory` is freed only after any read into it has been cancelled and awaited.
        unsafe {
            if self.is_pending {
                let (pipe, state) = (self.pipe.as_raw_handle(), &raw const (*self.memory).state);
                CancelIoEx(pipe, state);
                GetOverlappedResult(pipe, state, &mut 0, 1);
            }
            drop(Box::from_raw(self.memory));
        }
    }
}

/// The writing end of a pipe, with a queue of unsent bytes.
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

/// This holds nothing, since Windows cannot tell which pipe a process waits for.
#[derive(Debug, Clone, Copy)]
pub struct PipeId;

impl PipeId {
    pub fn of(_: &impl AsRawHandle) -> io::Result<PipeId> {
        Ok(PipeId)
    }
}

/// Whether every handle to the other end has been closed.
pub fn is_hung_up(end: &impl AsRawHandle) -> bool {
    let (handle, class) = (end.as_raw_handle(), FilePipeLocalInformation);
    let mut pipe = FILE_PIPE_LOCAL_INFORMATION::default();
    let (buffer, size) = (ptr::from_mut(&mut pipe).cast(), size_of_val(&pipe) as u32);
    // SAFETY: the handle is open, and the struct is the one that the class names.
    unsafe { NtQueryInformationFile(handle, &mut IO_STATUS_BLOCK::default(), buffer, size, class) };
    pipe.NamedPipeState == FILE_PIPE_CLOSING_STATE
}
