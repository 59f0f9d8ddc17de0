//! What can be measured of a process and its descendants.

use std::time::Duration;

#[derive(Debug, Default, Clone, Copy)]
pub struct Usage {
    /// Processor time so far, including that of processes which have ended.
    pub cpu: Duration,
    /// Resident memory: the current total, or the peak of any one process if that is larger.
    pub memory_kb: Option<u64>,
}

/// The bytes moved through pipes and files. Only Linux reports them; elsewhere they are 0.
#[derive(Debug, Default, Clone, Copy)]
pub struct Traffic {
    pub read: u64,
    pub written: u64,
}

/// What a thread is doing. The activity of several threads is the greatest of theirs.
///
/// Only Linux can tell these apart. Elsewhere, a thread that is not running counts as listening.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    /// Waits for a child, a lock or a disk, or has ended.
    Blocked,
    /// Waits for a timer.
    Sleeping,
    /// Appears to wait for the other end of one of the pipes that the caller named.
    Listening,
    /// Has a processor, or waits for one.
    Running,
}
