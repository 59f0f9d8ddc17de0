//! The memory that a family has in use.
//!
//! Only resident pages count. A limit on address space would stop Java and Node, which reserve
//! gigabytes that they never touch.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Pid, getpid};

use super::{Stat, figure, read, threads};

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
            let (now_kb, peak_kb) = (figure(&status, "VmRSS:")?, figure(&status, "VmHWM:")?);
            Some(Resident { pid, thread, now_kb, peak_kb })
        };
        through(pid).or_else(|| threads(pid).find_map(through))
    }

    /// Each page divided among those who share it. That walks the page tables, which is slow.
    fn share_kb(&self) -> u64 {
        let rollup = read(self.pid, &format!("task/{}/smaps_rollup", self.thread));
        figure(&rollup, "Pss:").unwrap_or(self.now_kb)
    }

    /// Whether it is on its way to another program, and meanwhile runs in its parent's memory.
    #[allow(unsafe_code)]
    fn is_borrowed(&self, parent: &Resident) -> bool {
        const SAME_MEMORY: libc::c_long = 1;
        let [own, parents] = [self, parent].map(|one| libc::c_long::from(one.thread.as_raw_pid()));
        // SAFETY: the call compares two processes, and touches no memory.
        match unsafe { libc::syscall(libc::SYS_kcmp, own, parents, SAME_MEMORY, 0, 0) } {
            // Containers forbid the call. A true copy starts without its parent's pages of code.
            -1 => self.now_kb == parent.now_kb,
            order => order == 0,
        }
    }
}

/// Their use in KiB: the sum over them now, or the most that one of them ever had.
///
/// The plain sum counts shared pages many times, so one over `limit_kb` is counted again with care.
pub fn used_kb(processes: &[Pid], limit_kb: u64) -> Option<u64> {
    let all: Vec<Resident> = processes.iter().filter_map(|&pid| Resident::of(pid)).collect();
    let highest = all.iter().map(|one| one.peak_kb).max()?;
    if highest > limit_kb || all.len() == 1 {
        return Some(highest);
    }
    let owners: Vec<(&Resident, bool)> = all.iter().filter_map(|one| owner(one, &all)).collect();
    // A copy's pages are mostly its parent's.
    let certain = owners.iter().filter(|(_, is_copy)| !is_copy).map(|(one, _)| one.now_kb).sum();
    if owners.iter().map(|(one, _)| one.now_kb).sum::<u64>() <= limit_kb {
        return Some(highest.max(certain));
    }
    let shares: Vec<u64> = owners.iter().map(|(one, _)| one.share_kb()).collect();
    // One that has ended or become another program meanwhile left its share to those read after it.
    let is_unchanged = |&(one, was_copy): &(&Resident, bool)| {
        Resident::of(one.pid).is_some()
            && Stat::read(one.pid, "stat").is_some_and(|stat| stat.is_copy == was_copy)
    };
    let lasting = owners.iter().zip(shares).filter(|(owner, _)| is_unchanged(owner));
    Some(highest.max(lasting.map(|(_, share)| share).sum()))
}

/// `one`, and whether it is a copy, unless its figures are those of another among `all`.
fn owner<'a>(one: &'a Resident, all: &[Resident]) -> Option<(&'a Resident, bool)> {
    let stat = Stat::read(one.pid, "stat")?;
    let parent = all.iter().find(|other| Some(other.pid) == stat.parent);
    let is_borrowed = stat.is_copy && parent.is_some_and(|parent| one.is_borrowed(parent));
    // A peak never falls, but by becoming another program.
    let is_stale = Resident::of(one.pid)?.peak_kb + COUNTING_SLACK_KB < one.peak_kb;
    (!is_borrowed && !is_stale).then_some((one, stat.is_copy))
}

/// The peak that `wait4` gave for a child, unless it may be ours: a child starts in our memory,
/// and the kernel counts that for it.
pub fn own_peak_kb(reported_kb: u64) -> Option<u64> {
    static OURS_KB: AtomicU64 = AtomicU64::new(0);
    let is_above = |ours_kb| reported_kb > ours_kb + COUNTING_SLACK_KB;
    if is_above(OURS_KB.load(Relaxed)) {
        OURS_KB.fetch_max(Resident::of(getpid())?.peak_kb, Relaxed);
    }
    is_above(OURS_KB.load(Relaxed)).then_some(reported_kb)
}
