//! The ends of pipes, which never block.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

/// The reading end of a pipe.
#[derive(Default)]
pub struct Inlet {
    pub(super) pipe: Option<PipeReader>,
    pub(super) ready: bool,
}

impl Inlet {
    /// A new pipe, and its writing end.
    pub fn open() -> io::Result<(Inlet, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        Ok((Inlet::new(reader)?, writer))
    }

    /// Takes over an existing pipe.
    pub fn new(pipe: PipeReader) -> io::Result<Inlet> {
        Ok(Inlet { pipe: Some(pipe), ready: false })
    }

    pub fn is_open(&self) -> bool {
        self.pipe.is_some()
    }

    /// Reads what the last `wait` found, if anything. The slice is empty at the end of the pipe.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<Option<&'a [u8]>> {
        let (Some(pipe), true) = (&mut self.pipe, std::mem::take(&mut self.ready)) else {
            return Ok(None);
        };
        let length = pipe.read(buffer)?;
        if length == 0 {
            self.pipe = None;
        }
        Ok(Some(&buffer[..length]))
    }
}

/// The writing end of a pipe, with a queue of unsent bytes.
pub struct Outlet {
    pub(super) pipe: Option<PipeWriter>,
    pub(super) unsent: VecDeque<u8>,
    closing: bool,
}

impl Outlet {
    pub fn new(pipe: PipeWriter) -> io::Result<Outlet> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Outlet { pipe: Some(pipe), unsent: VecDeque::new(), closing: false })
    }

    /// Writes as much as the pipe takes now. `wait` writes the rest.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        while let (Some(pipe), false) = (&mut self.pipe, self.unsent.is_empty()) {
            match pipe.write(self.unsent.as_slices().0) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(e) if e.kind() == ErrorKind::WouldBlock => return,
                Err(e) if e.kind() == ErrorKind::Interrupted => {}
                // A bot may stop reading, or exit, with its replies already in the pipe.
                Err(_) => self.pipe = None,
            }
        }
        self.unsent.clear();
        if self.closing {
            self.pipe = None;
        }
    }

    /// Closes the pipe once all is written.
    pub fn close(&mut self) {
        self.closing = true;
        self.send(&[]);
    }
}

/// Identifies a pipe. Both of its ends have the same ID.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PipeId(pub(super) u64);

impl PipeId {
    pub fn of(end: &impl AsFd) -> io::Result<PipeId> {
        Ok(PipeId(rustix::fs::fstat(end)?.st_ino))
    }
}

/// Whether every descriptor of the writing end has been closed.
pub fn is_hung_up(pipe: &impl AsFd) -> bool {
    hangs_up_within(pipe.as_fd(), PollFlags::IN, Duration::ZERO)
}

/// macOS reports a hang-up only to a caller that also asks for some other event: the `interest`.
pub(super) fn hangs_up_within(end: BorrowedFd, interest: PollFlags, timeout: Duration) -> bool {
    let interest = if cfg!(target_os = "linux") { PollFlags::empty() } else { interest };
    let mut polled = [PollFd::from_borrowed_fd(end, interest)];
    poll_for(&mut polled, timeout).is_ok()
        && polled[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

pub(super) fn poll_for(polled: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(e) => Err(e.into()),
    }
}
