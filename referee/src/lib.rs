//! Runs any program as a bot and judges it.

pub mod bot;
pub mod cases;
pub mod channel;
pub mod files;
pub mod game;
pub mod limits;
mod matches;
mod os;
pub mod page;
pub mod picture;
pub mod plan;
pub mod play;
pub mod random;
pub mod replay;
pub mod results;
pub mod run;
pub mod shrink;
pub mod source;
pub mod stop;
mod stored;
pub mod story;
pub mod tenten;
pub mod tetrasticks;
pub mod tetris;
pub mod text;
pub mod verdict;

pub use os::interrupt;
