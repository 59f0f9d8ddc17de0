//! Measures the memory that a process tree uses.
//!
//! Only resident pages count. A limit on address space would stop Java and Node, which reserve
//! gigabytes that they never touch.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Pid, getpid};

use super::proc::{Stat, number_after, read, threads};

/// The kernel's counts of resident pages lag by a few pages for each processor.
const COUNTING_SLACK_KB: u64 = 2048;

/// A process's memory, as seen through one of its living threads: a main thread that has ended
/// shows none.
struct Resident {
    pid: Pid,
    thread: Pid,
    now_kb: u64,
    peak_kb: u64,
}

impl Resident {
    fn of(pid: Pid) -> Option<Resident> {
        let through = |thread| {
            let status = read(pid, &format!("task/{thread}/status"));
            let (now_kb, peak_kb) =
                (number_after(&status, "VmRSS:")?, number_after(&status, "VmHWM:")?);
            Some(Resident { pid, thread, now_kb, peak_kb })
        };
        through(pid).or_else(|| threads(pid).find_map(through))
    }

    /// Divides each page among the processes that share it. This walks the page tables, so is slow.
    fn share_kb(&self) -> u64 {
        let rollup = read(self.pid, &format!("task/{}/smaps_rollup", self.thread));
        number_after(&rollup, "Pss:").unwrap_or(self.now_kb)
    }

    /// Whether the process is between `vfork` and `exec`, and so runs in its parent's memory.
    #[allow(unsafe_code)]
    fn is_borrowed(&self, parent: &Resident) -> bool {
        const SAME_MEMORY: libc::c_long = 1;
        let [own, parents] = [self, parent].map(|one| libc::c_long::from(one.thread.as_raw_pid()));
        // SAFETY: the call compares two processes, and touches no memory.
        match unsafe { libc::syscall(libc::SYS_kcmp, own, parents, SAME_MEMORY, 0, 0) } {
            // Containers forbid the call, so sizes are compared instead: a real copy is smaller
            // than its parent, because it starts without the parent's pages of code.
            -1 => self.now_kb == parent.now_kb,
            order => order == 0,
        }
    }
}

/// The memory of `processes` in KiB: their current total, or the peak of any one if that is larger.
///
/// A plain total counts shared pages repeatedly, so a total over `limit_kb` is recounted exactly.
pub fn used_kb(processes: &[Pid], limit_kb: u64) -> Option<u64> {
    let all: Vec<Resident> = processes.iter().filter_map(|&pid| Resident::of(pid)).collect();
    let highest = all.iter().map(|one| one.peak_kb).max()?;
    if highest > limit_kb || all.len() == 1 {
        return Some(highest);
    }
    let owners: Vec<(&Resident, bool)> = all.iter().filter_map(|one| owner(one, &all)).collect();
    // A forked copy shares most of its pages with its parent.
    let certain = owners.iter().filter(|(_, is_copy)| !is_copy).map(|(one, _)| one.now_kb).sum();
    if owners.iter().map(|(one, _)| one.now_kb).sum::<u64>() <= limit_kb {
        return Some(highest.max(certain));
    }
    let shares: Vec<u64> = owners.iter().map(|(one, _)| one.share_kb()).collect();
    // If a process ended or called `exec` meanwhile, those read after it have inherited its share.
    let is_unchanged = |&(one, was_copy): &(&Resident, bool)| {
        Resident::of(one.pid).is_some()
            && Stat::read(one.pid, "stat").is_some_and(|stat| stat.is_copy == was_copy)
    };
    let lasting = owners.iter().zip(shares).filter(|(owner, _)| is_unchanged(owner));
    Some(highest.max(lasting.map(|(_, share)| share).sum()))
}

/// Pairs `one` with whether it is a forked copy. Returns `None` if its figures are really those of
/// another process in `all`.
fn owner<'a>(one: &'a Resident, all: &[Resident]) -> Option<(&'a Resident, bool)> {
    let stat = Stat::read(one.pid, "stat")?;
    let parent = all.iter().find(|other| Some(other.pid) == stat.parent);
    let is_borrowed = stat.is_copy && parent.is_some_and(|parent| one.is_borrowed(parent));
    // A peak can fall only through `exec`.
    let is_stale = Resident::of(one.pid)?.peak_kb + COUNTING_SLACK_KB < one.peak_kb;
    (!is_borrowed && !is_stale).then_some((one, stat.is_copy))
}

/// Returns the peak that `wait4` reported for a child, unless it could be our own peak: a child
/// starts in our memory, and the kernel counts that memory as the child's.
pub fn own_peak_kb(reported_kb: u64) -> Option<u64> {
    static OURS_KB: AtomicU64 = AtomicU64::new(0);
    let is_above = |ours_kb| reported_kb > ours_kb + COUNTING_SLACK_KB;
    if is_above(OURS_KB.load(Relaxed)) {
        OURS_KB.fetch_max(Resident::of(getpid())?.peak_kb, Relaxed);
    }
    is_above(OURS_KB.load(Relaxed)).then_some(reported_kb)
}
