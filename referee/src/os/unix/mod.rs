//! Unix: a family is a process group, and whatever has been seen to leave it.
//!
//! Processes start through `posix_spawn`, which costs half of a `fork` but runs none of our code in
//! the child. So a child's limits are inherited or sampled, and never set between the two.

mod child;
#[cfg(not(target_os = "linux"))]
mod generic;
pub mod guest;
pub mod limits;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod pipes;
mod roll;
pub mod signals;

pub use std::io::pipe;

pub use child::Child;
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
use generic as kernel;
pub use kernel::SETTLING;
#[cfg(target_os = "linux")]
use linux as kernel;
#[cfg(target_os = "macos")]
use macos as kernel;
pub use pipes::{Inlet, Outlet, PipeId, is_hung_up, wait};

/// Makes `link` lead to the file or folder `original`.
pub fn link(original: &std::path::Path, link: &std::path::Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}
