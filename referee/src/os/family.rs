//! The processes that belong to a bot, found in Linux's `/proc`. Without it there is just the bot.

use std::fs;

use rustix::process::Pid;

/// The `leader` of a process group and all its descendants, each after its parent. That takes in
/// those that have left the group, as `timeout` and a shell's jobs do.
pub fn descendants(leader: Pid) -> Vec<Pid> {
    let mut found = vec![leader];
    let mut done = 0;
    while let Some(&parent) = found.get(done) {
        done += 1;
        let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_pid()));
        for thread in threads.into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().filter_map(parse));
        }
    }
    found
}

/// The descendants, and the orphans that are still in the group.
pub fn members(leader: Pid) -> Vec<Pid> {
    let everyone = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = everyone.filter_map(|entry| parse(entry.file_name().to_str()?));
    let mut members = descendants(leader);
    members.extend(pids.filter(|&pid| group_of(pid) == leader.as_raw_pid()));
    members.sort_unstable_by_key(|pid| pid.as_raw_pid());
    members.dedup();
    members
}

fn parse(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Not rustix's `getpgid`, which assumes a positive answer: a kernel thread's group is 0.
#[allow(unsafe_code)]
fn group_of(pid: Pid) -> i32 {
    // SAFETY: the call takes a number and touches no memory.
    unsafe { libc::getpgid(pid.as_raw_pid()) }
}
