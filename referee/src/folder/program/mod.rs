//! A command or a package's program, made into words that run from any folder.
//!
//! | The first word names | It is |
//! |---|---|
//! | a source file | built by its row of the table in `language` |
//! | a folder with a `Cargo.toml` | built by `cargo` |
//! | a folder with `build` or `run` | copied, built by the one and run by the other |
//! | another folder of sources | built from all those of its language |
//! | anything else | run as it is |
//!
//! Builds go to the `cache`, and nothing is written beside a source.

pub(crate) mod cache;
mod cargo;
mod imports;
mod java;
mod language;
mod sources;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf, is_separator};
use std::sync::OnceLock;
use std::{env, fs};

use language::{Language, shebang};
use serde::{Deserialize, Serialize};

use crate::engine::bot::Bot;
use crate::engine::stop::Halt;
use crate::io::text::{printable, printable_lines};

/// The options of `java` that take a class path.
const CLASS_PATH_FLAGS: [&str; 4] = ["-cp", "-classpath", "--class-path", "-Djava.class.path"];
/// Where systems keep their compilers, interpreters and headers.
const SYSTEM_FOLDERS: [&str; 7] =
    ["/bin", "/usr/bin", "/usr/include", "/usr/lib", "/Library", "/Applications", "/nix/store"];

/// A program that may have to be built before it runs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    /// What messages call it.
    pub label: String,
    /// The program and its arguments, which may hold `{placeholders}`.
    pub words: Vec<String>,
    /// What relative paths start from.
    pub base: PathBuf,
    /// Whether it comes from a package, whose files often lose their right to be executed.
    pub packaged: bool,
    /// More folders to look for C and C++ headers in.
    pub headers: Vec<PathBuf>,
    /// A folder whose subfolder for the program's language, or `default`, is laid over its files.
    pub added: Option<PathBuf>,
    /// What `{{name}}` stands for in those of its files that come from a package.
    pub constants: BTreeMap<String, String>,
    /// Which of a cargo package's binaries is meant, if not its default one.
    pub binary: Option<String>,
    /// Its language's name in the Kattis format, where its files would suggest another.
    pub language: Option<String>,
    /// The file or class at which it starts, if it has several.
    pub entry: Option<String>,
    /// The memory limit that it will run under, if it has one.
    pub memory_mb: Option<u64>,
    /// The flags for its language's standard, to be tried in turn, if not the usual ones.
    pub variants: Vec<String>,
    /// Whether a single file may use no module or class from beside it.
    pub is_alone: bool,
    /// Whether it is a bot, and not one of a problem's own programs.
    pub is_bot: bool,
}

/// The result of a build.
#[derive(Default, Serialize, Deserialize)]
struct Build {
    /// The command that runs it.
    words: Vec<String>,
    /// The user's files that went into it.
    sources: Vec<PathBuf>,
}

/// What the first word of a program names.
enum Kind {
    Ready,
    Sources(&'static Language),
    Scripts,
    Cargo,
}

static ANNOUNCE: OnceLock<fn(&str)> = OnceLock::new();

/// Has `say` told of each slow step, such as `building a.cpp`, before it starts.
pub fn announce_with(say: fn(&str)) {
    let _ = ANNOUNCE.set(say);
}

pub(crate) fn announce(step: &str) {
    if let Some(say) = ANNOUNCE.get() {
        say(&printable(step));
    }
}

/// The bot after its build. One that needs no build stays as it is.
pub fn built(bot: &Bot, memory_mb: u64) -> Result<Bot, Halt> {
    Program { memory_mb: Some(memory_mb), ..Program::of(bot) }.build_or(bot)
}

impl Program {
    /// Splits `command` into words as a shell would. Its relative paths start from `base`.
    pub fn parse(command: &str, base: &Path) -> Result<Program, String> {
        Ok(Program { base: base.to_owned(), is_bot: false, ..Program::of(&command.parse()?) })
    }

    /// The command of `bot`, in the current folder.
    pub fn of(bot: &Bot) -> Program {
        let (label, words) = (bot.label().to_owned(), bot.words());
        Program { label, words, is_bot: true, ..Program::default() }
    }

    /// The file or folder of a package.
    pub fn at(path: &Path) -> Program {
        let label = path.display().to_string();
        Program { words: vec![label.clone()], label, packaged: true, ..Program::default() }
    }

    /// Says why not, if its language is unknown or cannot be built here.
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
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        let mut bot = Bot::new(&self.label, &words[0], &arguments);
        bot.is_built = is_built;
        Ok(bot)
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

    /// Its build, or `ready` if it needs none.
    pub(super) fn build_or(&self, ready: &Bot) -> Result<Bot, Halt> {
        if matches!(self.kind(), Kind::Ready) { Ok(ready.clone()) } else { self.build() }
    }

    /// Whether it is compiled to machine code.
    pub(super) fn is_native(&self) -> bool {
        matches!(self.kind(), Kind::Sources(language) if language.run.starts_with("{out}"))
    }

    /// The user's files that decide what it does, in an order that is the same on every machine.
    ///
    /// Only a build shows which headers and classes it uses, so this builds it unless that is cached.
    pub(super) fn sources(&self) -> Result<Vec<PathBuf>, Halt> {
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
                    Some(folder) => files.extend(
                        sources::ending_in("jar", folder).filter(|it| it.parent() == Some(folder)),
                    ),
                    None if entry.is_dir() => files.extend(sources::ending_in("class", &entry)),
                    None => files.push(entry),
                }
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file| file.is_file() && seen.insert(fs::canonicalize(file).ok()));
        Ok(files)
    }

    /// Its own files and those that are added to it, as far as they are known without a build.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let places = self.added.iter().map(|added| absolute(added)).chain([self.path()]);
        places.flat_map(|place| sources::files(&place)).collect()
    }

    /// What each of its words would name, were that a path.
    pub(super) fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.words.iter().map(|word| self.base.join(word))
    }

    /// Tells that it is being built, by the name of its source without any arguments.
    fn announce(&self) {
        announce(&format!(
            "building {}",
            if self.words.len() > 1 { self.first() } else { &self.label }
        ));
    }

    fn first(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// Where the first word points.
    fn path(&self) -> PathBuf {
        absolute(&self.base.join(self.first()))
    }

    /// Whether the first word is a command on the `PATH`. As in a shell, a file here does not hide it.
    fn is_command(&self) -> bool {
        !self.packaged && !self.first().contains(is_separator) && which::which(self.first()).is_ok()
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
            Language::of_most(&sources::files(&path)).map_or(Kind::Ready, Kind::Sources)
        } else {
            Kind::Ready
        }
    }

    /// The `#!` line of a user's executable script.
    fn script_interpreter(&self) -> Option<String> {
        let path = self.path();
        (!self.packaged && is_executable(&path)).then(|| shebang(&path))?
    }

    /// Each argument as its `--key=` if it has one, its value, and whether that is a class path.
    fn split_arguments(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        self.words.windows(2).map(|pair| {
            let at = pair[1].find('=').filter(|_| !self.base.join(&pair[1]).exists());
            let (key, value) = pair[1].split_at(at.map_or(0, |at| at + 1));
            let flag = key.strip_suffix('=').unwrap_or(&pair[0]);
            (key, value, CLASS_PATH_FLAGS.contains(&flag))
        })
    }

    fn class_path(&self, list: &str) -> Vec<PathBuf> {
        env::split_paths(list).map(|entry| absolute(&self.base.join(entry))).collect()
    }

    /// Its arguments with their paths made absolute. If `all`, then also bare folder names and the
    /// values of `--key=value`.
    fn arguments(&self, all: bool) -> impl Iterator<Item = String> {
        self.split_arguments().map(move |(key, value, is_class_path)| {
            let list = is_class_path.then(|| self.class_path(value));
            let list = list.filter(|it| it.iter().any(|it| it.exists() || it.ends_with("*")));
            match list.and_then(|entries| env::join_paths(entries).ok()) {
                Some(list) => format!("{key}{}", list.display()),
                None if all || key.is_empty() => format!("{key}{}", self.anchored(value, all)),
                None => format!("{key}{value}"),
            }
        })
    }

    /// The word as an absolute path, if it names a file or a folder. A folder's bare name may be an
    /// ordinary word, and counts only if `any_folder`.
    fn anchored(&self, word: &str, any_folder: bool) -> String {
        let path = absolute(&self.base.join(word));
        let is_folder = any_folder || word == "." || word == ".." || word.contains(is_separator);
        let is_named = path.is_file() || is_folder && !word.is_empty() && path.is_dir();
        if is_named { text(&path) } else { word.to_owned() }
    }

    fn failure(&self, cause: &str) -> Halt {
        Halt::CannotBuild { program: printable(&self.label), cause: printable_lines(cause) }
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The text of `file`, or nothing if it cannot be read.
fn read_text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// Whether `file` belongs to the system, or to the installation that `tool` is part of.
fn is_installed(file: &Path, tool: &Path) -> bool {
    let prefix = tool.ancestors().nth(2).filter(|prefix| prefix.parent().is_some());
    SYSTEM_FOLDERS.iter().map(Path::new).chain(prefix).any(|folder| file.starts_with(folder))
}

fn is_executable(path: &Path) -> bool {
    which::which(path).is_ok()
}

#[cfg(test)]
mod tests {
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
            crate::io::files::write_whole(&folder.path().join(name), text).unwrap();
        }
        let sources = |command: &str| {
            let files = Program::parse(command, folder.path()).unwrap().sources().unwrap();
            let name = |file: &PathBuf| text(file.strip_prefix(folder.path()).unwrap());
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
