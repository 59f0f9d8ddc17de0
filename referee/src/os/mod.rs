//! Everything that depends on the operating system, behind one interface.
//!
//! Each system's folder provides the same names:
//!
//! | Name | Purpose |
//! |---|---|
//! | `Child`, `wait` | A process and its descendants, and one wait for their pipes and exits |
//! | `Inlet`, `Outlet` | The ends of pipes, which never block |
//! | `signals` | Ctrl-C, Ctrl-Z and similar signals |
//! | `limits` | What the system allows, and which limits it cannot enforce |
//! | `guest` | Standing in for a bot that a host starts |
//!
//! The files beside this one are the same on every system.

pub mod clock;
mod constants;
mod exit;
pub mod interrupt;
mod process;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;
pub mod words;

pub use constants::*;
pub use exit::Exit;
pub use process::Process;
#[cfg(unix)]
pub use unix::*;
pub use usage::*;
#[cfg(windows)]
pub use windows::*;
