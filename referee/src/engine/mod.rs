//! Plans, matches, runs and shrinking, for any [`Problem`](problem::Problem).

pub mod arena;
pub mod bot;
pub mod groups;
pub mod limits;
pub mod lines;
pub mod plan;
pub mod problem;
pub mod random;
pub mod ruling;
pub mod run;
pub mod score;
pub mod shrink;
pub mod stop;
pub mod turn;
pub mod verdict;
