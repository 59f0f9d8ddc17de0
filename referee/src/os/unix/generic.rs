//! A Unix of which we know only POSIX. A family is its process group, and is measured at its end.

// A system that knows better hides some of these.
#![allow(dead_code)]

use std::os::fd::OwnedFd;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, getpgrp, test_kill_process};

use super::PipeId;
use crate::os::{Activity, Traffic, Usage};

/// How long a process must be seen to listen before that is believed.
pub const SETTLING: Duration = Duration::from_millis(100);

pub fn adopt_orphans() {}

pub fn orphans(_: impl Iterator<Item = Pid>) -> Vec<Pid> {
    Vec::new()
}

pub fn children(_: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn parent(_: Pid) -> Option<Pid> {
    None
}

pub fn is_alive(pid: Pid) -> bool {
    test_kill_process(pid).is_ok()
}

pub fn holds_as_stderr(_: Pid, _: PipeId) -> bool {
    false
}

pub fn exit_notice(_: Pid) -> Option<OwnedFd> {
    None
}

pub fn tie_to_us(_: &mut Command) {}

/// A signal does not say where it came from, so one to the terminal's foreground job is taken as typed.
pub fn is_from_terminal(_: &libc::siginfo_t) -> bool {
    rustix::termios::tcgetpgrp(rustix::stdio::stdin()) == Ok(getpgrp())
}

pub fn machine_bytes() -> u64 {
    u64::MAX
}

pub fn can_measure() -> bool {
    false
}

pub fn usage(_: &[Pid], _: u64) -> Usage {
    Usage::default()
}

pub fn traffic(_: &[Pid]) -> Traffic {
    Traffic::default()
}

pub fn activity(_: &[Pid], _: &[PipeId]) -> Activity {
    Activity::Listening
}

pub fn own_peak_kb(_: u64) -> Option<u64> {
    None
}
