//! Plans, matches, runs and shrinking, for any problem.

pub mod bot;
pub mod limits;
pub mod matches;
pub mod plan;
pub mod random;
pub mod run;
pub mod shrink;
pub mod stop;
pub mod verdict;
