//! 1010: its problem files and drawings.

pub mod draw;
mod problem;
mod problem_json;
mod problem_text;

pub use problem::{Problem, Task, read_blocks};
