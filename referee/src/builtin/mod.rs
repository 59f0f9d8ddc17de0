//! The three built-in games, and what they share: a judge that sends a prompt and takes one line.

pub mod cases;
pub mod channel;
mod closing;
pub mod game;
mod hints;
pub mod live;
pub mod picture;
pub mod play;
mod problem;
pub mod retell;
pub mod tenten;
pub mod tetrasticks;
pub mod tetris;
