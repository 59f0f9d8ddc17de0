//! Everything that depends on the operating system: process groups, pipes, memory and signals.

#[cfg(not(unix))]
compile_error!("Stickler needs Unix process groups; on Windows, install it inside WSL");

mod exit;
mod family;
pub mod interrupt;
mod memory;
mod process;

pub use exit::Exit;
pub(crate) use process::{Arrived, Process};
