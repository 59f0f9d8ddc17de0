//! 1010: its problem files and drawings, and the judge that checks a solver against our own.
//! `docs/1010-judge.md` describes the protocol and the diagnoses.

mod answer;
mod case;
mod diagnose;
pub mod draw;
mod effort;
mod frames;
mod generate;
mod hints;
mod judge;
pub mod picture;
mod problem;
mod problem_json;
mod problem_text;
mod round;
mod scene;
mod simplify;

pub use judge::TenTen;
pub use problem::{Problem, Task, read_blocks};
