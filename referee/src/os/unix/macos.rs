//! Inspects processes on macOS, through libproc.
//!
//! Memory is the footprint that Activity Monitor shows: it leaves out the system's shared
//! libraries, and takes in pages that have been compressed.

#![allow(unsafe_code)]

use std::time::Duration;
use std::{mem, ptr};

use libc::{c_int, c_void, pid_t};
use mach2::mach_time::{mach_timebase_info, mach_timebase_info_data_t};
use rustix::process::Pid;

pub use super::generic::*;
use super::pipes::PipeId;
use crate::os::usage::{Activity, Usage};

/// Processes beyond this number in one list are not measured, but still die with their group.
const MOST_LISTED: usize = 1024;

/// Lists all members of `groups`, since orphans here are adopted by launchd and not by us.
pub fn orphans(groups: impl Iterator<Item = Pid>) -> Vec<Pid> {
    groups.flat_map(|group| list(libc::proc_listpgrppids, group)).collect()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    list(libc::proc_listchildpids, parent)
}

fn list(call: unsafe extern "C" fn(pid_t, *mut c_void, c_int) -> c_int, of: Pid) -> Vec<Pid> {
    let mut pids: [pid_t; MOST_LISTED] = [0; MOST_LISTED];
    // SAFETY: both calls write at most as many bytes as they are told that the buffer holds.
    unsafe { call(of.as_raw_pid(), pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().map_while(Pid::from_raw).collect()
}

pub fn can_measure() -> bool {
    true
}

pub fn usage(members: &[Pid], _: u64) -> Usage {
    let accounts: Vec<_> = members.iter().filter_map(|&pid| account(pid)).collect();
    let times = accounts.iter().flat_map(|one| {
        [one.ri_user_time, one.ri_system_time, one.ri_child_user_time, one.ri_child_system_time]
    });
    let sum: u64 = accounts.iter().map(|one| one.ri_phys_footprint).sum();
    let highest = accounts.iter().map(|one| one.ri_lifetime_max_phys_footprint).max();
    Usage { cpu: from_ticks(times.sum()), memory_kb: highest.map(|peak| peak.max(sum) / 1024) }
}

fn account(pid: Pid) -> Option<libc::rusage_info_v4> {
    // SAFETY: the struct holds only integers, and is the one that the flavour names.
    unsafe {
        let mut account: libc::rusage_info_v4 = mem::zeroed();
        let buffer = ptr::from_mut(&mut account).cast();
        (libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V4, buffer) == 0)
            .then_some(account)
    }
}

/// A tick is a nanosecond on Intel's processors, and about forty on Apple's.
fn from_ticks(ticks: u64) -> Duration {
    let mut base = mach_timebase_info_data_t { numer: 1, denom: 1 };
    // SAFETY: the call fills in the struct.
    unsafe { mach_timebase_info(&mut base) };
    Duration::from_nanos(ticks.saturating_mul(base.numer.into()) / u64::from(base.denom))
}

pub fn activity(processes: &[Pid], _: &[PipeId]) -> Activity {
    let runs = |pid: &Pid| {
        // SAFETY: the struct holds only integers, and the call is told its size.
        unsafe {
            let mut task: libc::proc_taskinfo = mem::zeroed();
            let (buffer, size) = (ptr::from_mut(&mut task).cast(), size_of_val(&task) as c_int);
            libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, buffer, size);
            task.pti_numrunning > 0
        }
    };
    if processes.iter().any(runs) { Activity::Running } else { Activity::Listening }
}

/// The peak that `wait4` gave for a child, which is in bytes here.
pub fn own_peak_kb(reported: u64) -> Option<u64> {
    Some(reported / 1024)
}
