//! Problems that come as folders.

pub mod wiring;
