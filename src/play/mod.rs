//! 1010 for a person. [`Game`] owns the score, the dealing and undo, and does no input or output.
//! [`plain`] and [`screen`] are two front ends for it, which share their hints and their wording.

mod deal;
mod game;
mod hint;
mod inbox;
pub mod plain;
pub mod screen;
mod words;

pub use deal::Deal;
pub use game::Game;
pub use words::summary;
