//! Windows. A child and its descendants form a job object, which the system kills when our handle
//! to it closes, however we die. There are no signals, so a crash shows as an exit code.

#![allow(unsafe_code)]

mod child;
pub mod guest;
mod handles;
pub mod limits;
mod pipes;
pub(super) mod signals;

pub use child::{Child, wait};
pub use pipes::{Inlet, Outlet, PipeId, is_hung_up, pipe};

/// Makes `link` lead to the file or folder `original`. Most users may not create links, so a file
/// is copied instead.
pub fn link(original: &std::path::Path, link: &std::path::Path) -> std::io::Result<()> {
    if original.is_dir() {
        return std::os::windows::fs::symlink_dir(original, link);
    }
    std::fs::copy(original, link).map(drop)
}
