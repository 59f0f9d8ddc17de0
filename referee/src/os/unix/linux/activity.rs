//! What threads wait for, read from the system call that each is in.

use libc::c_long;
use rustix::process::Pid;

use super::proc::{Stat, pipe_at, read, threads};
use crate::os::unix::pipes::PipeId;
use crate::os::usage::Activity;

/// Calls whose first argument is the descriptor that they wait for.
const TRANSFERS: [c_long; 6] = [
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_splice,
    libc::SYS_sendfile,
];
/// Calls that may be waiting for any descriptor.
const POLLS: &[c_long] = &[
    libc::SYS_ppoll,
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    libc::SYS_io_uring_enter,
    libc::SYS_restart_syscall,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];
/// Calls whose first argument counts descriptors. Older programs sleep by passing a count of 0.
const SELECTS: &[c_long] = &[
    libc::SYS_pselect6,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];
const SLEEPS: [c_long; 2] = [libc::SYS_nanosleep, libc::SYS_clock_nanosleep];

/// The greatest activity among the threads of `processes`, or `Listening` if none can be seen.
pub fn activity(processes: &[Pid], pipes: &[PipeId]) -> Activity {
    let mut greatest = None;
    for &pid in processes {
        for thread in threads(pid) {
            let Some(stat) = Stat::read(pid, &format!("task/{thread}/stat")) else { continue };
            if stat.state == "R" {
                return Activity::Running;
            }
            if pipes.is_empty() {
                greatest = Some(Activity::Blocked);
            } else if greatest < Some(Activity::Listening) {
                // The system call is hidden unless we are allowed to trace the process.
                let wait = thread_activity(pid, thread, pipes).unwrap_or(Activity::Listening);
                greatest = greatest.max(Some(wait));
            }
        }
    }
    greatest.unwrap_or(Activity::Listening)
}

fn thread_activity(pid: Pid, thread: Pid, pipes: &[PipeId]) -> Option<Activity> {
    let text = match std::fs::read_to_string(format!("/proc/{pid}/task/{thread}/syscall")) {
        Ok(text) => text,
        Err(_) if !read(pid, &format!("task/{thread}/status")).contains("VmRSS") => {
            return Some(Activity::Blocked);
        }
        Err(_) => return None,
    };
    let mut words = text.split_whitespace();
    // The file starts with the call's number, or else says "running".
    let Ok(call) = words.next()?.parse::<c_long>() else { return Some(Activity::Running) };
    let first = u64::from_str_radix(words.next()?.trim_start_matches("0x"), 16).ok()? as u32;
    let is_asked_about =
        || pipe_at(pid, &format!("task/{thread}/fd/{first}")).is_some_and(|id| pipes.contains(&id));
    Some(if SLEEPS.contains(&call) || SELECTS.contains(&call) && first == 0 {
        Activity::Sleeping
    } else if POLLS.contains(&call)
        || SELECTS.contains(&call)
        || TRANSFERS.contains(&call) && is_asked_about()
    {
        Activity::Listening
    } else {
        Activity::Blocked
    })
}
