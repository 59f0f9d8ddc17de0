//! A child in a process group of its own, with three pipes that never block us.
//!
//! One `poll` waits on all three, so a turn costs a write, a poll and a read, and no thread.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{self as sys, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::{Exit, family, memory};

/// A pipe's capacity on Linux, so that one read empties it.
const PIPE_BYTES: usize = 64 << 10;

/// Dropping it kills and reaps the whole group, and the descendants that have left it.
pub struct Process {
    /// Not reaped before the drop, which keeps its ID, the group's, from being reused.
    child: Child,
    unsent: VecDeque<u8>,
    buffer: Box<[u8]>,
}

/// Bytes from the child.
pub enum Arrived<'a> {
    Stdout(&'a [u8]),
    Stderr(&'a [u8]),
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Process> {
        // A bot's orphans then become our children, and need no init process to reap them.
        #[cfg(target_os = "linux")]
        let _ = sys::set_child_subreaper(Some(sys::getpid()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.process_group(0).spawn()?;
        let process =
            Process { child, unsent: VecDeque::new(), buffer: vec![0; PIPE_BYTES].into() };
        if let Some(stdin) = &process.child.stdin {
            ioctl_fionbio(stdin, true)?;
        }
        Ok(process)
    }

    fn group(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Writes what the pipe takes now; [`Process::wait`] writes the rest.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        while let (Some(stdin), false) = (&mut self.child.stdin, self.unsent.is_empty()) {
            match stdin.write(self.unsent.as_slices().0) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(e) if e.kind() == ErrorKind::WouldBlock => return,
                Err(e) if e.kind() == ErrorKind::Interrupted => {}
                // A bot may stop reading, or exit, with its replies already in the pipe.
                Err(_) => self.close_input(),
            }
        }
        self.unsent.clear();
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn output_is_open(&self) -> bool {
        self.child.stdout.is_some()
    }

    /// Waits up to `patience` for any pipe to be ready, and serves those that are.
    /// Returns whether stdout had anything to say.
    pub fn wait(&mut self, patience: Duration, mut take: impl FnMut(Arrived)) -> io::Result<bool> {
        let Child { stdin, stdout, stderr, .. } = &self.child;
        // Stdout is looked at first, so stderr written before a reply is seen with that reply.
        let pipes = [
            (stdout.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (stderr.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (stdin.as_ref().filter(|_| !self.unsent.is_empty()).map(AsFd::as_fd), PollFlags::OUT),
        ];
        let open = pipes.iter().filter_map(|&(fd, flag)| Some(PollFd::from_borrowed_fd(fd?, flag)));
        let mut polled: Vec<PollFd> = open.collect();
        let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
        match poll(&mut polled, Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(e) => return Err(e.into()),
        }
        let mut answers = polled.iter().map(|fd| !fd.revents().is_empty());
        let [stdout, stderr, stdin] =
            pipes.map(|(fd, _)| fd.is_some() && answers.next() == Some(true));
        if stdout {
            take(Arrived::Stdout(read(&mut self.child.stdout, &mut self.buffer)?));
        }
        if stderr {
            take(Arrived::Stderr(read(&mut self.child.stderr, &mut self.buffer)?));
        }
        if stdin {
            self.send(&[]);
        }
        Ok(stdout)
    }

    /// How the child ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = sys::waitid(WaitId::Pid(self.group()), options).ok()??;
        Some(match status.terminating_signal() {
            Some(number) => {
                let name = signal_hook::low_level::signal_name(number).map(str::to_owned);
                Exit::Signal { number, name }
            }
            None => Exit::Code { code: status.exit_status()? },
        })
    }

    /// The memory that the child and its own children use, in KiB.
    pub fn memory_kb(&self, limit_kb: u64) -> Option<u64> {
        memory::used_kb(&family::members(self.group()), limit_kb)
    }
}

/// One read from a pipe that is ready, which is closed at its end.
fn read<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    if length == 0 {
        *pipe = None;
    }
    Ok(&buffer[..length])
}

impl Drop for Process {
    fn drop(&mut self) {
        let descendants = family::descendants(self.group());
        let _ = sys::kill_process_group(self.group(), Signal::KILL);
        for &pid in &descendants {
            let _ = sys::kill_process(pid, Signal::KILL);
        }
        // Each becomes our child as its parent, which is earlier in the list, dies.
        for pid in descendants {
            while let Err(Errno::INTR) = sys::waitpid(Some(pid), WaitOptions::empty()) {}
        }
        while let Ok(_) | Err(Errno::INTR) = sys::waitpgid(self.group(), WaitOptions::empty()) {}
    }
}
