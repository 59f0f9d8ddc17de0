//! Saved matches and runs for people: as words for a terminal, and as web pages.

pub mod evidence;
pub mod page;
pub mod story;
