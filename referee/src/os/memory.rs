//! The memory that a process group has in use, read from Linux's `/proc`.
//!
//! Only resident pages count. A limit on address space would stop Java and Node, which reserve
//! gigabytes that they never touch. Without `/proc` nothing is measured.

use std::fs;

use rustix::process::Pid;

/// The group's use in KiB: the sum over its processes now, or the highest that one ever reached.
pub fn used_kb(group: Pid) -> Option<u64> {
    let members = members(group);
    let peaks = members.iter().filter_map(|&pid| figure(pid, "status", "VmHWM:"));
    let highest = peaks.max()?;
    if members.len() == 1 {
        return Some(highest);
    }
    let resident: u64 = members.iter().filter_map(|&pid| figure(pid, "status", "VmRSS:")).sum();
    Some(highest.max(resident))
}

/// Like [`used_kb`], but pages that forked processes share count once. It walks page tables,
/// which is slow, so it is the second opinion before a verdict.
pub fn unshared_kb(group: Pid) -> u64 {
    let members = members(group);
    let highest = members.iter().filter_map(|&pid| figure(pid, "status", "VmHWM:")).max();
    let share = |&pid| figure(pid, "smaps_rollup", "Pss:").or(figure(pid, "status", "VmRSS:"));
    highest.unwrap_or(0).max(members.iter().filter_map(share).sum())
}

fn members(group: Pid) -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        .filter(|&pid| pid == group || group_of(pid) == group.as_raw_pid())
        .collect()
}

/// Not rustix's `getpgid`, which assumes a positive answer: a kernel thread's group is 0.
#[allow(unsafe_code)]
fn group_of(pid: Pid) -> i32 {
    // SAFETY: the call takes a number and touches no memory.
    unsafe { libc::getpgid(pid.as_raw_pid()) }
}

/// The number after `label` in one of the process's files. A process that has exited has none.
fn figure(pid: Pid, file: &str, label: &str) -> Option<u64> {
    let bytes = fs::read(format!("/proc/{}/{file}", pid.as_raw_nonzero())).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}
