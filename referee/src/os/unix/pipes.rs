//! Pipes that never block us, and one `poll` over them and the exits of children.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::Child;

/// How often an exit is looked for on a system that has no descriptor for it.
const EXIT_POLL: Duration = Duration::from_millis(1);

/// The reading end of a pipe.
#[derive(Default)]
pub struct Inlet {
    pipe: Option<PipeReader>,
    ready: bool,
}

impl Inlet {
    /// A new pipe, and its writing end.
    pub fn open() -> io::Result<(Inlet, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        Ok((Inlet::new(reader)?, writer))
    }

    /// Takes over a pipe that has served another reader.
    pub fn new(pipe: PipeReader) -> io::Result<Inlet> {
        Ok(Inlet { pipe: Some(pipe), ready: false })
    }

    pub fn is_open(&self) -> bool {
        self.pipe.is_some()
    }

    /// What the last [`wait`] found, which is empty at the pipe's end.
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

/// The writing end of a pipe, with what it has not yet taken.
pub struct Outlet {
    pipe: Option<PipeWriter>,
    unsent: VecDeque<u8>,
    closing: bool,
}

impl Outlet {
    pub fn new(pipe: PipeWriter) -> io::Result<Outlet> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Outlet { pipe: Some(pipe), unsent: VecDeque::new(), closing: false })
    }

    /// Writes what the pipe takes now; [`wait`] writes the rest.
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

/// Tells one pipe from another, whichever end a process holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PipeId(pub(super) u64);

impl PipeId {
    pub fn of(end: &impl AsFd) -> io::Result<PipeId> {
        Ok(PipeId(rustix::fs::fstat(end)?.st_ino))
    }
}

/// Waits up to `patience` for an inlet to be ready, the outlet to take more, or a child to exit.
pub fn wait(
    inlets: &mut [&mut Inlet],
    outlet: Option<&mut Outlet>,
    children: &[&Child],
    mut patience: Duration,
) -> io::Result<()> {
    let outlet = outlet.filter(|outlet| !outlet.unsent.is_empty());
    let readers = inlets.iter().filter_map(|inlet| inlet.pipe.as_ref());
    let mut polled: Vec<PollFd> = readers.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    let writer = outlet.as_ref().and_then(|outlet| outlet.pipe.as_ref());
    polled.extend(writer.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
    for child in children {
        match child.exit_notice() {
            Some(notice) => polled.push(PollFd::new(notice, PollFlags::IN)),
            None => patience = patience.min(EXIT_POLL),
        }
    }
    poll_for(&mut polled, patience)?;
    let answers: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
    for (inlet, ready) in inlets.iter_mut().filter(|inlet| inlet.is_open()).zip(answers) {
        inlet.ready = ready;
    }
    if let Some(outlet) = outlet {
        outlet.send(&[]);
    }
    Ok(())
}

/// Whether everybody has closed the writing end.
pub fn is_hung_up(pipe: &impl AsFd) -> bool {
    hangs_up_within(pipe.as_fd(), PollFlags::IN, Duration::ZERO)
}

/// macOS reports a hang-up only to those who ask for some other event, such as `interest`.
pub(super) fn hangs_up_within(end: BorrowedFd, interest: PollFlags, patience: Duration) -> bool {
    let interest = if cfg!(target_os = "linux") { PollFlags::empty() } else { interest };
    let mut polled = [PollFd::from_borrowed_fd(end, interest)];
    poll_for(&mut polled, patience).is_ok()
        && polled[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

fn poll_for(polled: &mut [PollFd], patience: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    match poll(polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(e) => Err(e.into()),
    }
}
