//! The whole program as one list of tokens, crate after crate, with every file read in.

use std::fmt::Display;
use std::ops::Range;

use crate::error::Error;
use crate::syntax::{Origin, Token};

#[derive(Default)]
pub struct Program {
    pub tokens: Vec<Token>,
    /// The tokens of each of the project's crates.
    pub crates: Vec<Range<usize>>,
    pub sources: Sources,
    pub warnings: Vec<String>,
}

impl Program {
    pub fn crate_of(&self, index: usize) -> usize {
        self.crates.partition_point(|tokens| tokens.end <= index)
    }

    /// An error at the token `index`.
    pub fn error(&self, index: usize, message: impl Display) -> Error {
        self.sources.error(self.tokens[index].origin, message)
    }

    /// A message about the token `index`, after its place.
    pub fn remark(&self, index: usize, message: impl Display) -> String {
        format!("{}: {message}", self.sources.place(self.tokens[index].origin))
    }
}

/// The names of the files that origins refer to.
#[derive(Debug, Default)]
pub struct Sources(Vec<String>);

impl Sources {
    pub fn add(&mut self, name: String) -> u32 {
        self.0.push(name);
        self.0.len() as u32 - 1
    }

    pub fn name(&self, file: u32) -> &str {
        &self.0[file as usize]
    }

    /// `file:line`.
    pub fn place(&self, origin: Origin) -> String {
        format!("{}:{}", self.name(origin.file), origin.line)
    }

    pub fn error(&self, origin: Origin, message: impl Display) -> Error {
        Error::Project(format!("{}: {message}", self.place(origin)))
    }
}
