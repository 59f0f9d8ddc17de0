//! A child that we converse with, over three pipes that never block us.
//!
//! One wait covers all three, so a turn costs a write, a wait and a read.

use std::io;
use std::process::Command;
use std::time::Duration;

use super::{Activity, Child, Exit, Inlet, Outlet, PIPE_BYTES, Usage, pipe, wait};
use crate::io::stderr::Stderr;

/// Dropping it ends the child and all that it started.
pub struct Process {
    child: Child,
    stdin: Outlet,
    stdout: Inlet,
    stderr_pipe: Inlet,
    stderr: Stderr,
    buffer: Box<[u8]>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Process> {
        let ((its_stdin, stdin), (stdout, its_stdout)) = (pipe()?, Inlet::open()?);
        command.stdin(its_stdin).stdout(its_stdout);
        let stdin = Outlet::new(stdin)?;
        let (child, stderr_pipe) = Child::spawn(command)?;
        let buffer = vec![0; PIPE_BYTES].into();
        Ok(Process { child, stdin, stdout, stderr_pipe, stderr: Stderr::default(), buffer })
    }

    /// Writes what the pipe takes now; [`Process::wait`] writes the rest.
    pub fn send(&mut self, bytes: &[u8]) {
        self.stdin.send(bytes);
    }

    /// Ends the child's input, after what was sent.
    pub fn close_input(&mut self) {
        self.stdin.close();
    }

    pub fn output_is_open(&self) -> bool {
        self.stdout.is_open()
    }

    /// Waits up to `patience` for any pipe to be ready, and serves those that are. `take` gets what
    /// came on stdout. Returns whether that had anything to say.
    pub fn wait(&mut self, patience: Duration, take: impl FnOnce(&[u8])) -> io::Result<bool> {
        // Stdout is looked at first, so stderr written before a reply is seen with that reply.
        wait(&mut [&mut self.stdout, &mut self.stderr_pipe], Some(&mut self.stdin), &[], patience)?;
        let spoke = self.stdout.read(&mut self.buffer)?.map(take);
        if let Some(bytes) = self.stderr_pipe.read(&mut self.buffer)? {
            self.stderr.push(bytes);
        }
        Ok(spoke.is_some())
    }

    /// What has come on stderr since this was last asked.
    pub fn take_stderr(&mut self) -> String {
        std::mem::take(&mut self.stderr).into_text()
    }

    /// How the child ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        self.child.exit()
    }

    /// What the child and its own children have used. Memory is exact where it is over `limit_kb`.
    pub fn usage(&mut self, limit_kb: u64) -> Usage {
        self.child.usage(limit_kb)
    }

    /// Whether none of them has a processor or waits for one.
    pub fn is_idle(&mut self) -> bool {
        self.child.look(u64::MAX, &[]).1 != Activity::Running
    }
}
