//! The whole program as one list of tokens, crate after crate, with every file read in.

use std::fmt::Display;
use std::ops::Range;

use index_vec::{Idx, IndexVec};

use crate::error::Error;
use crate::ids::{CrateId, FileId};
use crate::syntax::{Origin, Token};

/// Stands for a variable whose value is a path on this machine.
pub const LOCAL_PATH: &str = "\"(a path that the bundler left out)\"";

#[derive(Default)]
pub struct Program {
    pub tokens: Vec<Token>,
    /// The tokens of each of the project's crates.
    pub crates: IndexVec<CrateId, Range<usize>>,
    pub sources: Sources,
    pub warnings: Vec<String>,
    /// Where [`LOCAL_PATH`] was written, with the refusal that is due if that code is used.
    pub local_paths: Vec<(Origin, String)>,
}

impl Program {
    pub fn crate_of(&self, index: usize) -> CrateId {
        CrateId::from_usize(self.crates.raw.partition_point(|tokens| tokens.end <= index))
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
pub struct Sources(IndexVec<FileId, String>);

impl Sources {
    pub fn add(&mut self, name: String) -> FileId {
        self.0.push(name)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.0[file]
    }

    /// `file:line`.
    pub fn place(&self, origin: Origin) -> String {
        format!("{}:{}", self.name(origin.file), origin.line)
    }

    pub fn error(&self, origin: Origin, message: impl Display) -> Error {
        Error::Project(format!("{}: {message}", self.place(origin)))
    }
}
