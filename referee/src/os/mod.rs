//! Everything that depends on the operating system: process groups, pipes, memory and signals.

#[cfg(not(unix))]
compile_error!("Stickler needs Unix process groups; on Windows, install it inside WSL");

mod family;
pub mod interrupt;
mod memory;
mod process;

pub(crate) use process::{Arrived, Process};
