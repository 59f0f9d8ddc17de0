//! A Kattis or ICPC package: legacy, 2025-09, or one of the drafts that mix the two.
//!
//! `reader` reads `problem.yaml` and finds the programs, `data` the cases, `scores` their groups,
//! and `labels` what is expected of each solution.

mod data;
mod labels;
pub(super) mod reader;
mod scores;
