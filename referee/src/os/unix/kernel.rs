//! Selects the module that knows how to inspect processes on this kind of Unix.

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub use super::generic::*;
#[cfg(target_os = "linux")]
pub use super::linux::*;
#[cfg(target_os = "macos")]
pub use super::macos::*;
