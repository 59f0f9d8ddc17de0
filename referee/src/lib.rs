//! Runs any program as a bot and judges it.

pub mod bot;
pub mod channel;
pub mod files;
pub mod game;
pub mod limits;
mod os;
pub mod play;
pub mod random;
pub mod source;
pub mod stop;
pub mod tenten;
pub mod text;
pub mod verdict;

pub use os::interrupt;
