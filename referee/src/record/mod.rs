//! What a run leaves behind: results, replays and failed cases, and the figures drawn from them.

pub mod best;
pub mod elo;
pub mod keeper;
pub mod replay;
pub mod results;
pub mod statistics;
pub mod stored;
