//! The memory that a bot's processes have in use, read from Linux's `/proc`.
//!
//! Only resident pages count. A limit on address space would stop Java and Node, which reserve
//! gigabytes that they never touch. Without `/proc` nothing is measured.

use std::fs;

use rustix::process::Pid;

/// Their use in KiB: the sum over them now, or the most that one of them ever had.
///
/// Pages that forked processes share should count once, but finding those walks the page tables,
/// which is slow. It is done only when the plain sum is over `limit_kb`.
pub fn used_kb(processes: &[Pid], limit_kb: u64) -> Option<u64> {
    let statuses: Vec<String> = processes.iter().map(|&pid| read(pid, "status")).collect();
    let highest = statuses.iter().filter_map(|status| figure(status, "VmHWM:")).max()?;
    let resident = statuses.iter().map(|status| figure(status, "VmRSS:").unwrap_or(0));
    let mut sum: u64 = resident.clone().sum();
    if sum > limit_kb && highest <= limit_kb {
        let share =
            |(&pid, resident)| figure(&read(pid, "smaps_rollup"), "Pss:").unwrap_or(resident);
        sum = processes.iter().zip(resident).map(share).sum();
    }
    Some(highest.max(sum))
}

/// Empty once the process has gone.
fn read(pid: Pid, file: &str) -> String {
    let bytes = fs::read(format!("/proc/{}/{file}", pid.as_raw_pid())).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn figure(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}
