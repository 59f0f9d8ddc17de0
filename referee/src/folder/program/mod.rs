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
mod language;
mod sources;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf, is_separator};
use std::sync::OnceLock;

use language::Language;
use language::shebang;

use crate::engine::bot::Bot;
use crate::engine::stop::Halt;
use crate::io::text::{printable, printable_lines};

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
    /// What `{{name}}` stands for in its files.
    pub constants: BTreeMap<String, String>,
    /// Which of a cargo package's binaries is meant, if not its default one.
    pub binary: Option<String>,
    /// Its language's name in the Kattis format, where its files would suggest another.
    pub language: Option<String>,
    /// The file or class at which it starts, if it has several.
    pub entry: Option<String>,
    /// The memory limit that it will run under, if it has one.
    pub memory_mb: Option<u64>,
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
        Ok(Program { base: base.to_owned(), ..Program::of(&command.parse()?) })
    }

    /// The command of `bot`, in the current folder.
    pub fn of(bot: &Bot) -> Program {
        Program { label: bot.label().to_owned(), words: bot.words(), ..Program::default() }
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
        self.can_run().map_err(|cause| self.failure(&cause))?;
        let mut words = match self.kind() {
            Kind::Sources(language) => sources::build(self, language)?,
            Kind::Scripts => sources::build_by_script(self)?,
            Kind::Cargo => cargo::build(self)?,
            Kind::Ready if self.packaged => sources::starting(&self.path()),
            Kind::Ready if self.is_command() => vec![self.first().to_owned()],
            Kind::Ready => vec![self.anchored(self.first())],
        };
        words.extend(self.words.iter().skip(1).map(|word| self.anchored(word)));
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        let mut bot = Bot::new(&self.label, &words[0], &arguments);
        bot.is_built = self.packaged || !matches!(self.kind(), Kind::Ready);
        Ok(bot)
    }

    /// Its build, or `ready` if it needs none.
    pub(super) fn build_or(&self, ready: &Bot) -> Result<Bot, Halt> {
        if matches!(self.kind(), Kind::Ready) { Ok(ready.clone()) } else { self.build() }
    }

    /// Whether it is compiled to machine code.
    pub(super) fn is_native(&self) -> bool {
        matches!(self.kind(), Kind::Sources(language) if language.run.starts_with("{out}"))
    }

    /// Its own files, and those that are added to it.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let places = self.added.iter().map(|added| absolute(added)).chain([self.path()]);
        places.flat_map(|place| sources::files(&place)).collect()
    }

    /// The user's files that decide what it does, in an order that is the same on every machine.
    pub(super) fn sources(&self) -> Result<Vec<PathBuf>, Halt> {
        let named = self.named_paths().skip(1).filter(|path| path.is_file());
        Ok(self.files().into_iter().chain(named.map(|path| absolute(&path))).collect())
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
            let is_script = !self.packaged && is_executable(&path) && shebang(&path).is_some();
            Language::of(&path).filter(|_| !is_script).map_or(Kind::Ready, Kind::Sources)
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

    /// The word as an absolute path, if it names a file or is plainly meant as a folder.
    fn anchored(&self, word: &str) -> String {
        let path = absolute(&self.base.join(word));
        let is_folder =
            (word == "." || word == ".." || word.contains(is_separator)) && path.is_dir();
        if path.is_file() || is_folder { text(&path) } else { word.to_owned() }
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

fn is_executable(path: &Path) -> bool {
    which::which(path).is_ok()
}
