//! Finds out what kind of program a command names, and builds it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::language::{self, Language, shebang};
use super::program::{Build, Program, absolute, is_installed};
use super::{cargo, imports, sources, walk};
use crate::model::{Bot, Halt};

/// What the first word of a program names.
enum Kind {
    Ready,
    Sources(&'static Language),
    Scripts,
    Cargo,
}

/// Builds the bot. One that needs no build is returned unchanged.
pub fn built(bot: &Bot, memory_mb: u64) -> Result<Bot, Halt> {
    Program { memory_mb: Some(memory_mb), ..Program::of(bot) }.build_or(bot)
}

impl Program {
    /// Fails with the reason if the program's language is unknown or cannot be built here.
    pub fn can_run(&self) -> Result<(), String> {
        let path = self.path();
        match self.kind() {
            Kind::Sources(language) => language.tools().map(drop),
            Kind::Cargo => language::find(&["cargo"]).map(drop),
            Kind::Ready if self.packaged && !path.exists() => Err("it is missing".to_owned()),
            Kind::Ready if self.packaged => {
                let line = shebang(&path).ok_or("its language is unknown")?;
                let is_tool = |word: &&str| !word.ends_with("/env") && !word.starts_with('-');
                let needed = line.split_whitespace().find(is_tool).unwrap_or_default();
                language::find(&[needed]).map(drop)
            }
            Kind::Ready | Kind::Scripts => Ok(()),
        }
    }

    /// Builds it, unless the cache has it, and gives the command that runs it.
    pub fn build(&self) -> Result<Bot, Halt> {
        let is_command = matches!(self.kind(), Kind::Ready) || self.script_interpreter().is_some();
        let is_built = self.packaged || !is_command;
        let mut words = language::with_memory(self.compile()?.words, self.memory_mb);
        words.extend(self.arguments(is_built && self.is_bot));
        let files = match self.kind() {
            Kind::Sources(language) => self.included(language),
            _ => None,
        };
        Ok(Bot { label: self.label.clone(), words, is_built, files })
    }

    fn compile(&self) -> Result<Build, Halt> {
        self.can_run().map_err(|cause| self.failure(&cause))?;
        let words = match self.kind() {
            Kind::Sources(language) => return sources::build(self, language),
            Kind::Scripts => return sources::build_by_script(self),
            Kind::Cargo => return cargo::build(self),
            Kind::Ready if self.is_command() => {
                return Ok(Build { words: vec![self.first().to_owned()], ..Build::default() });
            }
            Kind::Ready if self.packaged => sources::starting(&self.path()),
            Kind::Ready => vec![self.anchored(self.first(), false)],
        };
        let path = self.path();
        let on_path = which::which(path.file_name().unwrap_or_default()).is_ok_and(|it| it == path);
        let is_users = !on_path && !is_installed(&path, Path::new(""));
        Ok(Build { words, sources: if is_users { imports::with_imports(&path) } else { vec![] } })
    }

    /// Builds the program, or returns `ready` if it needs no build.
    pub fn build_or(&self, ready: &Bot) -> Result<Bot, Halt> {
        if matches!(self.kind(), Kind::Ready) { Ok(ready.clone()) } else { self.build() }
    }

    /// Whether it is compiled to machine code.
    pub fn is_native(&self) -> bool {
        matches!(self.kind(), Kind::Sources(language) if language.run.starts_with("{out}"))
    }

    /// The user's files that decide what it does, in an order that is the same on every machine.
    ///
    /// Only a build shows which headers and classes it uses, so this builds it unless that is cached.
    pub fn sources(&self) -> Result<Vec<PathBuf>, Halt> {
        let mut files = self.compile()?.sources;
        for (_, value, is_class_path) in self.split_arguments() {
            if !is_class_path {
                let file = Some(absolute(&self.base.join(value))).filter(|it| it.is_file());
                let file = file.filter(|it| !is_installed(it, Path::new("")));
                files.extend(file.iter().flat_map(|it| imports::with_imports(it)));
                continue;
            }
            for entry in self.class_path(value) {
                match entry.parent().filter(|_| entry.ends_with("*")) {
                    Some(folder) => {
                        let jars = walk::ending_in("jar", folder);
                        files.extend(jars.filter(|it| it.parent() == Some(folder)));
                    }
                    None if entry.is_dir() => files.extend(walk::ending_in("class", &entry)),
                    None => files.push(entry),
                }
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file| file.is_file() && seen.insert(fs::canonicalize(file).ok()));
        Ok(files)
    }

    /// The program's files and those added to it, as far as they are known without a build.
    pub fn files(&self) -> Vec<PathBuf> {
        let places = self.added.iter().map(|added| absolute(added)).chain([self.path()]);
        places.flat_map(|place| walk::files(&place)).collect()
    }

    fn kind(&self) -> Kind {
        let path = self.path();
        let has = |name| path.join(name).is_file();
        if let Some(code) = self.language.as_ref().filter(|_| path.exists()) {
            Language::called(code).map_or(Kind::Ready, Kind::Sources)
        } else if path.is_file() {
            // An executable script keeps its own interpreter, unless that is the usual one.
            let line = self.script_interpreter();
            let is_usual = |it: &&Language| line.as_ref().is_none_or(|line| it.is_run_by(line));
            Language::of(&path).filter(is_usual).map_or(Kind::Ready, Kind::Sources)
        } else if self.first().is_empty() || !path.is_dir() || self.is_command() {
            Kind::Ready
        } else if (has("build") || has("run")) && (self.packaged || !has("Cargo.toml")) {
            Kind::Scripts
        } else if has("Cargo.toml") {
            Kind::Cargo
        } else if self.packaged {
            Language::of_most(&walk::files(&path)).map_or(Kind::Ready, Kind::Sources)
        } else {
            Kind::Ready
        }
    }
}

#[cfg(test)]
mod tests {
    use std::env;

    use super::*;

    #[test]
    fn a_commands_sources_are_its_files_their_imports_and_its_class_path() {
        let folder = tempfile::tempdir().unwrap();
        let main = "import os, a as b\nfrom lib import (\n  x,  # first\n  y,\n)";
        let files =
            [("check.py", main), ("lib/x.py", "from .z import f"), ("a.py", "import check")];
        let empty =
            "lib/y.py lib/z.py lib/unused.py bot.py data/1.in book jars/a.jar out/p/A.class";
        for (name, text) in files.into_iter().chain(empty.split(' ').map(|name| (name, ""))) {
            crate::io::write_whole(&folder.path().join(name), text).unwrap();
        }
        let sources = |command: &str| {
            let files = Program::parse(command, folder.path()).unwrap().sources().unwrap();
            let name =
                |file: &PathBuf| file.strip_prefix(folder.path()).unwrap().display().to_string();
            Vec::from_iter(files.iter().map(name)).join(" ").replace('\\', "/")
        };
        assert_eq!(
            sources("cargo check.py ./data --book=book"),
            "check.py a.py lib/x.py lib/y.py lib/z.py book"
        );
        let class_path = env::join_paths(["out", "jars/*"]).unwrap();
        let command = format!("cargo -cp {} p.A", class_path.display());
        assert_eq!(sources(&command), "out/p/A.class jars/a.jar");
    }
}
