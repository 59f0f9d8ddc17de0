//! What Linux tells of processes, mostly through `/proc`. Only a family's own entries are read.

mod activity;
mod memory;

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub use activity::activity;
pub use memory::own_peak_kb;
use rustix::process::{self as sys, Pid, PidfdFlags, Signal};

use super::PipeId;
use crate::os::{Traffic, Usage};

/// How long a process must be seen to listen before that is believed.
pub const SETTLING: Duration = Duration::ZERO;

/// Our descendants' orphans become our children, to be measured, killed and reaped.
pub fn adopt_orphans() {
    let _ = sys::set_child_subreaper(Some(sys::getpid()));
}

/// The adopted, who go to our main thread, among any children of that thread's own.
pub fn orphans(_groups: impl Iterator<Item = Pid>) -> Vec<Pid> {
    children_of_thread(sys::getpid(), sys::getpid())
}

pub fn children(parent: Pid) -> Vec<Pid> {
    threads(parent).flat_map(|thread| children_of_thread(parent, thread)).collect()
}

fn children_of_thread(parent: Pid, thread: Pid) -> Vec<Pid> {
    read(parent, &format!("task/{thread}/children")).split_whitespace().filter_map(parse).collect()
}

fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| parse(entry.file_name().to_str()?))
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

fn pipe_at(pid: Pid, descriptor: &str) -> Option<PipeId> {
    let target = fs::metadata(format!("/proc/{pid}/{descriptor}")).ok()?;
    (!target.is_file()).then(|| PipeId(target.ino()))
}

pub fn exit_notice(pid: Pid) -> Option<OwnedFd> {
    sys::pidfd_open(pid, PidfdFlags::empty()).ok()
}

/// Has the kernel kill the child when we die. It takes a `fork`, so only guests are tied.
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

/// A child that is reaped while `members` are read is missed this once, and never counted twice,
/// as it comes after its parent.
pub fn usage(members: &[Pid], limit_kb: u64) -> Usage {
    let cpu = |&pid: &Pid| Some(Stat::read(pid, "stat")?.reaped_cpu + own_cpu(pid)?);
    Usage {
        cpu: members.iter().filter_map(cpu).sum(),
        memory_kb: memory::used_kb(members, limit_kb),
    }
}

pub fn traffic(members: &[Pid]) -> Traffic {
    let accounts: Vec<String> = members.iter().map(|&pid| read(pid, "io")).collect();
    let sum = |label| accounts.iter().filter_map(|account| figure(account, label)).sum();
    Traffic { read: sum("rchar:"), written: sum("wchar:") }
}

/// To the nanosecond, where `stat` counts hundredths of a second.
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

/// Some fields of a process's or thread's `stat`.
struct Stat {
    /// `R` if it runs or may, `Z` once it has exited.
    state: String,
    parent: Option<Pid>,
    /// It was forked, and has not yet become another program.
    is_copy: bool,
    reaped_cpu: Duration,
}

impl Stat {
    fn read(pid: Pid, file: &str) -> Option<Stat> {
        const FORKED_WITHOUT_EXEC: u64 = 0x40;
        let text = read(pid, file);
        // They follow the name, which may hold anything. proc(5) numbers them from 3.
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let reaped_ms =
            (number(16)? + number(17)?) * 1000 / rustix::param::clock_ticks_per_second();
        Some(Stat {
            state: fields[0].to_owned(),
            parent: parse(fields[1]),
            is_copy: number(9)? & FORKED_WITHOUT_EXEC != 0,
            reaped_cpu: Duration::from_millis(reaped_ms),
        })
    }
}

/// Empty once the process has gone.
fn read(pid: Pid, file: &str) -> String {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn figure(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn parse(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}
