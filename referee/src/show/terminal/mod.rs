//! A run as text.

mod cases;
mod reporter;
mod style;
mod table;

pub use reporter::*;
pub use style::*;
pub use table::*;
