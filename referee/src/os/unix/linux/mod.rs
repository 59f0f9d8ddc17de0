//! Inspects processes on Linux, mostly through `/proc`. Only our own processes' entries are read.

mod activity;
mod memory;
mod proc;

use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub use activity::activity;
pub use memory::own_peak_kb;
use rustix::process::{self as sys, Pid, PidfdFlags, Signal};

use self::proc::{Stat, number_after, parse, pipe_at, read, threads};
use super::pipes::PipeId;
use crate::os::usage::{Traffic, Usage};

/// Makes our descendants' orphans our own children, so that we can measure, kill and reap them.
pub fn adopt_orphans() {
    let _ = sys::set_child_subreaper(Some(sys::getpid()));
}

/// Lists the children of our main thread, which include all the orphans that we have adopted.
pub fn orphans(_groups: impl Iterator<Item = Pid>) -> Vec<Pid> {
    children_of_thread(sys::getpid(), sys::getpid())
}

pub fn children(parent: Pid) -> Vec<Pid> {
    threads(parent).flat_map(|thread| children_of_thread(parent, thread)).collect()
}

fn children_of_thread(parent: Pid, thread: Pid) -> Vec<Pid> {
    read(parent, &format!("task/{thread}/children")).split_whitespace().filter_map(parse).collect()
}

pub fn parent(pid: Pid) -> Option<Pid> {
    Stat::read(pid, "stat")?.parent
}

pub fn is_alive(pid: Pid) -> bool {
    Stat::read(pid, "stat").is_some_and(|stat| stat.state != "Z")
}

pub fn holds_as_stderr(pid: Pid, pipe: PipeId) -> bool {
    pipe_at(pid, "fd/2") == Some(pipe)
}

pub fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    sys::pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// Makes the kernel kill the child when we die. This needs a slow `fork`, so only guests get it.
#[allow(unsafe_code)]
pub fn tie_to_us(command: &mut Command) {
    let tie = || Ok(sys::set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: the closure makes one system call, and takes no lock and no memory.
    unsafe { command.pre_exec(tie) };
}

pub fn is_from_terminal(signal: &libc::siginfo_t) -> bool {
    signal.si_code == libc::SI_KERNEL
}

pub fn machine_bytes() -> u64 {
    let machine = rustix::system::sysinfo();
    (machine.totalram as u64).saturating_mul(machine.mem_unit.into())
}

pub fn can_measure() -> bool {
    Path::new("/proc/self/status").exists()
}

/// Each of `members` comes after its parent. So a child that is reaped during the measurement may
/// be missed this once, but is never counted twice.
pub fn usage(members: &[Pid], limit_kb: u64) -> Usage {
    let cpu = |&pid: &Pid| Some(Stat::read(pid, "stat")?.reaped_cpu + own_cpu(pid)?);
    let memory_kb = memory::used_kb(members, limit_kb);
    Usage { cpu: members.iter().filter_map(cpu).sum(), memory_kb }
}

pub fn traffic(members: &[Pid]) -> Traffic {
    let accounts: Vec<String> = members.iter().map(|&pid| read(pid, "io")).collect();
    let sum = |label| accounts.iter().filter_map(|account| number_after(account, label)).sum();
    Traffic { read: sum("rchar:"), written: sum("wchar:") }
}

/// A process's own processor time in nanoseconds. `stat` has only hundredths of a second.
#[allow(unsafe_code)]
fn own_cpu(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: the struct holds only integers, and each call writes one live value of its type.
    unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        let is_read = libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}
