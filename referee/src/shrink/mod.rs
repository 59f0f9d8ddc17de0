//! Makes a failure small.
//!
//! The `shrinker` tries candidates in place of a failed case, for any judge. `draws` edits the
//! `tape` of a generator's random draws, in which `loops` finds the items. The other files edit an
//! input's text: `counts` guesses at its structure, `cuts` and `values` make edits from the guesses,
//! and `order` decides which is tried when.

mod counts;
mod cut;
mod cuts;
mod draws;
mod loops;
mod order;
mod pass;
mod records;
mod shrinker;
mod tape;
mod text;
mod values;

pub use draws::*;
pub use order::*;
pub use pass::*;
pub use shrinker::*;
pub use tape::Trace;
