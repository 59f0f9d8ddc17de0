//! Runs any program as a bot and judges it.

pub mod files;
pub mod source;
pub mod text;
