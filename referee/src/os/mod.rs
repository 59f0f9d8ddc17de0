//! Everything that depends on the operating system, behind one interface.
//!
//! Each system's folder gives the same names:
//!
//! | Name | What |
//! |---|---|
//! | `Child` | A process and all that it starts: their time, memory and activity, and their end |
//! | `Inlet`, `Outlet`, `wait` | Pipes that never block us, and one wait for them and for exits |
//! | `signals` | Ctrl-C, Ctrl-Z and their like |
//! | `limits` | What the system allows, and what it cannot enforce |
//! | `guest` | Standing in for a bot that a host starts |
//!
//! The files beside this one are built on those, and are the same everywhere.

pub mod clock;
mod exit;
pub mod interrupt;
mod names;
mod process;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod words;

use std::time::Duration;

pub use exit::Exit;
pub use names::*;
pub use process::Process;
pub use system::{
    Child, Inlet, Outlet, PipeId, SETTLING, guest, is_hung_up, limits, link, pipe, wait,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

/// A pipe's capacity on Linux, so that one read empties it.
pub const PIPE_BYTES: usize = 64 << 10;

/// What a process and its descendants have used so far.
#[derive(Debug, Default, Clone, Copy)]
pub struct Usage {
    /// Processor time, of the living and the dead.
    pub cpu: Duration,
    /// Resident memory: their sum now, or the most that one of them ever had.
    pub memory_kb: Option<u64>,
}

/// The bytes that a process and its descendants have moved, through pipes and files alike.
/// Only Linux tells; elsewhere they are 0.
#[derive(Debug, Default, Clone, Copy)]
pub struct Traffic {
    pub read: u64,
    pub written: u64,
}

/// What a thread is doing. Of several, the greatest speaks for all.
///
/// Only Linux tells them apart. Elsewhere, whatever does not run is taken to listen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    /// Waits for a child, a lock or a disk, or has ended.
    Blocked,
    /// Waits for a timer.
    Sleeping,
    /// Waits, as far as can be told, for the other end of a pipe that was asked about.
    Listening,
    /// Has a processor, or waits for one.
    Running,
}
