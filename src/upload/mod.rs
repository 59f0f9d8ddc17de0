//! What `bundle` and `ship` share: choosing a bot's project, and making its file.

mod bot;
mod choice;

pub use bot::{Bot, settle};
pub use choice::{ProjectArgs, linked_sources};
