//! Problems that come as folders.

pub mod program;
pub mod wiring;
