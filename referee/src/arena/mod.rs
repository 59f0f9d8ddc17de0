//! Bots against one another, under a game's own referee.
//!
//! A `hosted` referee starts the bots itself. For a `relayed` one, we start them and carry its lines.

mod game;
mod hosted;
mod referee;
mod relayed;

pub use referee::*;
