//! Matches and runs as people and their tools see them: in a terminal, as web pages, as JSON and as JUnit XML.

mod json;
mod junit;
pub mod page;
pub mod progress;
pub mod story;
pub mod terminal;
mod view;

pub use json::*;
pub use junit::*;
