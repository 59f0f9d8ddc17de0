//! Other people's text and files, in and out.

pub mod files;
pub mod source;
pub mod stderr;
pub mod text;
