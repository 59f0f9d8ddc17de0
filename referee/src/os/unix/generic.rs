//! The fallback for a Unix of which we know only POSIX. A process tree is just its process group,
//! and is measured only when it ends.

// The macOS module replaces some of these functions, which are then unused.
#![allow(dead_code)]

use std::os::fd::OwnedFd;
use std::process::Command;

use rustix::process::{Pid, getpgrp, test_kill_process};

use super::pipes::PipeId;
use crate::os::usage::{Activity, Traffic, Usage};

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

/// A signal's sender is unknown here, so any signal to the foreground job counts as typed.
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
