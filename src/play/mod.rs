//! 1010 for a person. [`Solitaire`] owns the score, the dealing and undo, and does no input or
//! output. [`plain`] and [`screen`] are two front ends for it, which share their hints and wording.

mod deal;
mod hint;
mod inbox;
mod messages;
pub mod plain;
pub mod screen;
mod solitaire;

pub use deal::Deal;
pub use messages::summary;
pub use solitaire::Solitaire;
