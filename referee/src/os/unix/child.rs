//! A child's process tree: the child itself, called the leader, its descendants, and their orphans.
//!
//! We register as a subreaper, so orphaned descendants become our children. An orphan's process
//! group or its stderr shows which tree it belongs to.

use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::process::{self as sys, Pid, Signal, WaitId, WaitIdOptions};

use super::pipes::{Inlet, Outlet, PipeId, poll_for};
use super::registry::{self, Entry};
use super::{kernel, limits, signals};
use crate::os::exit::Exit;
use crate::os::usage::{Activity, Traffic, Usage};

/// Killing may take several rounds, since a process can fork before it is killed.
const KILL_ROUNDS: usize = 100;
/// How often to check for an exit on a system that has no descriptor to wait on.
const EXIT_POLL: Duration = Duration::from_millis(1);

/// Dropping this kills and reaps the process tree.
pub struct Child {
    /// The leader is reaped last, so that its ID, which is also the group's, cannot be reused.
    leader: Pid,
    /// The leader's group, then those that its descendants have made.
    groups: Vec<Entry>,
    /// `None` after [`Child::spawn_guest`].
    stderr: Option<PipeId>,
    /// Becomes readable when the leader exits, on systems that have such a descriptor.
    exit_notice: OnceLock<Option<OwnedFd>>,
    ended: Option<Usage>,
}

impl Child {
    /// Starts `command` in a process group of its own, and also returns its stderr.
    pub fn spawn(mut command: Command) -> io::Result<(Child, Inlet)> {
        limits::prepare();
        signals::pass_on_ctrl_z();
        let (read_end, write_end) = io::pipe()?;
        let id = PipeId::of(&read_end)?;
        command.stderr(write_end).process_group(0);
        let entry = registry::register_new(|| Ok(Pid::from_child(&command.spawn()?)))?;
        Ok((Child::new(entry.group, vec![entry], Some(id)), Inlet::new(read_end)?))
    }

    /// Starts `command` as a guest: our only child, which shares our streams and group, and dies with us.
    pub fn spawn_guest(mut command: Command) -> io::Result<Child> {
        kernel::adopt_orphans();
        kernel::tie_to_us(&mut command);
        Ok(Child::new(Pid::from_child(&command.spawn()?), Vec::new(), None))
    }

    fn new(leader: Pid, groups: Vec<Entry>, stderr: Option<PipeId>) -> Child {
        Child { leader, groups, stderr, exit_notice: OnceLock::new(), ended: None }
    }

    /// How the leader ended, if it has. Do not call this after [`Child::end`].
    pub fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = sys::waitid(WaitId::Pid(self.leader), options).ok()??;
        Some(match status.terminating_signal() {
            Some(number) => {
                let name = signal_hook::low_level::signal_name(number).map(str::to_owned);
                Exit::Signal { number, name }
            }
            None => Exit::Code { code: status.exit_status()? },
        })
    }

    /// Measures the process tree, and finds what it is doing. The memory figure is exact only if it is
    /// over `limit_kb`. The tree counts as listening only while it is blocked on one of `pipes`.
    pub fn look(&mut self, limit_kb: u64, pipes: &[PipeId]) -> (Usage, Activity) {
        let members = self.scan();
        (kernel::usage(&members, limit_kb), kernel::activity(&members, pipes))
    }

    pub fn traffic(&mut self) -> Traffic {
        kernel::traffic(&self.scan())
    }

    /// Lists the tree's processes and registers their groups. A group with no process left is
    /// unregistered, since its ID may be reused.
    fn scan(&mut self) -> Vec<Pid> {
        let members = self.members(vec![self.leader], true);
        let is_guest = self.stderr.is_none();
        if !is_guest {
            let mut groups: Vec<Pid> = members.iter().filter_map(|&pid| group_of(pid)).collect();
            groups.retain(|&group| group != sys::getpgrp());
            self.groups.retain(|own| own.group == self.leader || groups.contains(&own.group));
            for group in groups {
                if !self.has_group(group) {
                    self.groups.push(registry::register(group));
                }
            }
        }
        members
    }

    fn has_group(&self, group: Pid) -> bool {
        self.groups.iter().any(|own| own.group == group)
    }

    /// Lists `roots`, the tree's orphans and their descendants, each after its parent. The children of
    /// `roots` are looked for only if `walks_roots`.
    fn members(&self, roots: Vec<Pid>, walks_roots: bool) -> Vec<Pid> {
        let mut done = if walks_roots { 0 } else { roots.len() };
        let mut found = roots;
        let is_ours = |&orphan: &Pid| {
            // A guest is our only child, so every orphan belongs to its tree.
            let Some(stderr) = self.stderr else { return true };
            group_of(orphan).is_some_and(|group| self.has_group(group))
                || kernel::holds_as_stderr(orphan, stderr)
        };
        let orphans = kernel::orphans(self.groups.iter().map(|own| own.group));
        found.extend(orphans.into_iter().filter(|&pid| pid != self.leader).filter(is_ours));
        while let Some(&parent) = found.get(done) {
            done += 1;
            // A process whose parent dies during the walk can be met twice.
            let mut children = kernel::children(parent);
            children.retain(|child| !found.contains(child));
            found.extend(children);
        }
        found
    }

    /// Kills and reaps the process tree, and returns its final usage.
    pub fn end(&mut self) -> Usage {
        if let Some(usage) = self.ended {
            return usage;
        }
        let mut usage = Usage::default();
        let mut members = self.members(vec![self.leader], self.exit().is_none());
        for _ in 0..KILL_ROUNDS {
            for own in &self.groups {
                let _ = sys::kill_process_group(own.group, Signal::KILL);
            }
            // Kills each, and drops those that we may not kill, since waiting for them could hang.
            members.retain(|&pid| sys::kill_process(pid, Signal::KILL) != Err(Errno::PERM));
            // Each process becomes our child when its parent, which is earlier in the list, dies.
            // The leader is reaped last.
            for &pid in &members {
                if pid == self.leader {
                    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
                    while let Err(Errno::INTR) = sys::waitid(WaitId::Pid(pid), options) {}
                } else {
                    reap(pid, &mut usage);
                }
            }
            members = self.members(Vec::new(), false);
            if members.is_empty() {
                break;
            }
        }
        self.groups.clear();
        if self.exit().is_some() {
            reap(self.leader, &mut usage);
        }
        // The kernel may report our own peak memory as the child's; such a figure is dropped.
        usage.memory_kb = usage.memory_kb.and_then(kernel::own_peak_kb);
        *self.ended.insert(usage)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

/// Waits until an inlet is ready, the outlet can take more, a child exits, or `timeout` passes.
pub fn wait(
    inlets: &mut [&mut Inlet],
    outlet: Option<&mut Outlet>,
    children: &[&Child],
    mut timeout: Duration,
) -> io::Result<()> {
    let outlet = outlet.filter(|outlet| !outlet.unsent.is_empty());
    let readers = inlets.iter().filter_map(|inlet| inlet.pipe.as_ref());
    let mut polled: Vec<PollFd> = readers.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    let writer = outlet.as_ref().and_then(|outlet| outlet.pipe.as_ref());
    polled.extend(writer.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
    for child in children {
        match child.exit_notice.get_or_init(|| kernel::exit_notice(child.leader)) {
            Some(notice) => polled.push(PollFd::new(notice, PollFlags::IN)),
            None => timeout = timeout.min(EXIT_POLL),
        }
    }
    poll_for(&mut polled, timeout)?;
    // The open inlets come first in `polled`.
    let are_ready: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
    for (inlet, ready) in inlets.iter_mut().filter(|inlet| inlet.is_open()).zip(are_ready) {
        inlet.ready = ready;
    }
    if let Some(outlet) = outlet {
        // This adds nothing, but writes what is still unsent.
        outlet.send(&[]);
    }
    Ok(())
}

/// The group of `pid`, unless it has gone or lies outside our namespace. Such a group has the ID 0,
/// which rustix's `getpgid` does not allow for.
#[allow(unsafe_code)]
fn group_of(pid: Pid) -> Option<Pid> {
    // SAFETY: the call takes a number and touches no memory.
    Pid::from_raw(unsafe { libc::getpgid(pid.as_raw_pid()) }.max(0))
}

/// Waits for our child `pid`, and adds what it and the children that it reaped have used.
#[allow(unsafe_code)]
fn reap(pid: Pid, usage: &mut Usage) {
    // SAFETY: the struct holds only integers.
    let mut used: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the types that the call writes.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut 0, 0, &mut used) } < 0 {
        if io::Error::last_os_error().kind() != ErrorKind::Interrupted {
            return;
        }
    }
    for time in [used.ru_utime, used.ru_stime] {
        usage.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    usage.memory_kb = usage.memory_kb.max(Some(used.ru_maxrss as u64));
}
