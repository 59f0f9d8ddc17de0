//! Makes a failure small.
//!
//! The `shrinker` tries candidates in place of a failed case, for any judge. The other files edit
//! an input's text: `counts` guesses at its structure, `cuts` and `values` make edits from the
//! guesses, and `order` decides which is tried when.

mod counts;
mod cut;
mod cuts;
mod order;
mod pass;
mod records;
mod shrinker;
mod text;
mod values;

pub use order::*;
pub use pass::*;
pub use shrinker::*;
