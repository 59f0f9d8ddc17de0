//! For a process that stands between a host and the bot that the host believes it has started.

use std::io::{self, stdout};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::process::{Pid, Resource, Rlimit, getpid, getppid, setrlimit};

use super::pipes::{PipeId, hangs_up_within};
use super::{kernel, signals};
use crate::os::exit::Exit;
use crate::os::usage::Activity;

/// A temporary folder to use when the path of the usual one would need quoting.
pub fn plain_temporary_folder() -> PathBuf {
    PathBuf::from("/tmp")
}

/// Returns another path to `program`, which needs no quoting as long as `folder` needs none.
pub fn alias(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    let link = folder.join("stickler");
    std::os::unix::fs::symlink(program, &link).map(|()| link)
}

/// The activity of the host and its descendants, apart from us. The host is the ancestor of ours
/// that the process `referee` started.
pub fn host_activity(referee: u32, pipes: &[PipeId]) -> Activity {
    let ancestors = std::iter::successors(getppid(), |&pid| kernel::parent(pid));
    let host = ancestors.take_while(|pid| pid.as_raw_pid() as u32 != referee).last();
    let (mut members, mut done) = (Vec::from_iter(host), 0);
    while let Some(&parent) = members.get(done) {
        done += 1;
        members.extend(kernel::children(parent).into_iter().filter(|&child| child != getpid()));
    }
    kernel::activity(&members, pipes)
}

/// Whether the host has stopped reading our output, or does within `timeout`.
pub fn output_is_refused(timeout: Duration) -> bool {
    hangs_up_within(stdout().as_fd(), PollFlags::OUT, timeout)
}

/// Whether the process `id` has yet to exit.
pub fn is_alive(id: u32) -> bool {
    Pid::from_raw(id as i32).is_some_and(kernel::is_alive)
}

/// Exits in the same way as the bot did.
pub fn exit_as(exit: &Exit) -> ! {
    match *exit {
        Exit::Code { code } => std::process::exit(code),
        Exit::Signal { number, .. } => {
            let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
            signals::die_of(number);
            std::process::exit(128 + number)
        }
    }
}
