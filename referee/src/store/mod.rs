//! The files that a run leaves: results, replays and best scores.
//!
//! The structs here are the stored formats, so their field names must not change. The files in
//! `tests/data` hold them to that.

mod best;
mod duel;
mod exhibit;
mod limits;
mod merge;
mod replay;
mod results;
mod results_file;
mod shard;
mod stamp;

pub use best::*;
pub use duel::*;
pub use exhibit::*;
pub use limits::*;
pub use merge::*;
pub use replay::*;
pub use results::*;
pub use results_file::*;
pub use shard::*;
pub use stamp::*;
