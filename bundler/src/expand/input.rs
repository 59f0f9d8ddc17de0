//! Reads files for the first stage, within the limits, and remembers their names.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::edition::Edition;
use crate::error::Result;
use crate::files::{Files, shown};
use crate::ids::FileId;
use crate::limits;
use crate::program::Sources;
use crate::syntax::{self, Grammar, Origin, Token};

pub struct Input<'a> {
    pub files: &'a Files,
    pub sources: Sources,
    numbers: BTreeMap<PathBuf, FileId>,
    /// The files being copied, outermost first.
    open: Vec<PathBuf>,
    reads: usize,
    bytes: usize,
    tokens: usize,
}

impl<'a> Input<'a> {
    pub fn new(files: &'a Files) -> Self {
        let (sources, numbers, open) = Default::default();
        Input { files, sources, numbers, open, reads: 0, bytes: 0, tokens: 0 }
    }

    pub fn bytes(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path)?;
        self.reads += 1;
        self.bytes += bytes.len();
        if self.reads > limits::FILES || self.bytes > limits::TOTAL_BYTES {
            let (files, size) = (limits::FILES, limits::TOTAL_BYTES >> 20);
            let message = format!("the project is past the limit of {files} files or {size} MiB");
            return Err(io::Error::other(message));
        }
        Ok(bytes)
    }

    /// Accounts for the tokens that come into the program because of `at`.
    pub fn spend(&mut self, tokens: usize, at: &Token) -> Result<()> {
        self.tokens += tokens + 1;
        if self.tokens > limits::TOKENS {
            let message = format!("the program grows past the limit of {} tokens", limits::TOKENS);
            return Err(self.sources.error(at.origin, message));
        }
        Ok(())
    }

    pub fn text(&mut self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.bytes(path)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
            io::Error::other(format!("its line {line} is not UTF-8"))
        })
    }

    pub fn parse(
        &mut self,
        path: &Path,
        text: &str,
        edition: Edition,
        grammar: Grammar,
    ) -> Result<Vec<Token>> {
        let add = || self.sources.add(shown(path));
        let file = *self.numbers.entry(path.to_owned()).or_insert_with(add);
        let tokens = syntax::parse(text, file, edition, grammar).map_err(|fault| {
            self.sources.error(Origin { file, line: fault.line }, fault.message)
        })?;
        self.spend(tokens.len(), &tokens[0])?;
        Ok(tokens)
    }

    /// Notes that `path` is being copied, or describes the cycle if it is already.
    pub fn enter(&mut self, path: &Path) -> Result<(), String> {
        let identity = self.files.identity(path);
        if let Some(first) = self.open.iter().position(|open| *open == identity) {
            let cycle: Vec<_> = self.open[first..].iter().chain([&identity]).map(shown).collect();
            return Err(format!("files include one another in a cycle: {}", cycle.join(" -> ")));
        }
        self.open.push(identity);
        Ok(())
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }
}
