//! The types that every layer shares: bots, limits, rulings, and the traits that a judge implements.

mod bot;
mod evidence;
mod footage;
mod groups;
mod judge;
mod limits;
mod random;
mod ruling;
mod score;
mod stop;
mod turn;
mod verdict;

pub use bot::*;
pub use evidence::*;
pub use footage::*;
pub use groups::*;
pub use judge::*;
pub use limits::*;
pub use random::*;
pub use ruling::*;
pub use score::*;
pub use stop::*;
pub use turn::*;
pub use verdict::*;
