//! One of a problem's own programs: a judge, a generator, a validator or a reference. Its failure
//! is never a verdict on the bot, but a [`Breakdown`].

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::case::Case;
use super::exception::is_uncaught;
use super::program::Program;
use super::refusal;
use super::scratch::Scratches;
use super::wiring::{self, Breach, Budget, Ended, Launch, Side, Trouble};
use crate::engine::bot::Bot;
use crate::engine::problem::Exhibit;
use crate::engine::stop::{Breakdown, Halt, Stop};
use crate::io::files::{digest_of, digest_of_files};
use crate::io::text::printable;
use crate::os;

/// The most that it may write to its stdout.
const OUTPUT_BYTES: u64 = 1 << 30;
/// It may have more, since a stack that was allowed to a bot is never taken back.
const STACK_MB: u64 = 256;
const LAST_LINES: usize = 12;

/// A placeholder and what it stands for. One that is a whole argument may stand for several words.
pub(super) type Value = (&'static str, Vec<OsString>);

pub(super) fn value(placeholder: &'static str, word: impl Into<OsString>) -> Value {
    (placeholder, vec![word.into()])
}

#[derive(Debug)]
pub(super) struct Tool {
    /// Such as `checker`.
    pub role: &'static str,
    pub program: Program,
    /// Arguments after its own, which may be placeholders too.
    pub added: Vec<String>,
    /// The folders that it works in.
    pub scratches: Scratches,
    seconds: u64,
    memory_mb: Option<u64>,
    built: Mutex<Option<Bot>>,
}

impl Tool {
    /// It works among the files of the problem's `folder`; one from a package, among its own.
    pub fn new(role: &'static str, program: &Program, seconds: u64, folder: &Path) -> Tool {
        let own = program.named_paths().next().filter(|it| it.is_dir() && program.binary.is_none());
        let home = if program.packaged { own } else { Some(folder.to_owned()) };
        let (program, built, scratches) =
            (program.clone(), Mutex::default(), Scratches::mirroring(home));
        Tool { role, program, added: Vec::new(), scratches, seconds, memory_mb: None, built }
    }

    /// Covers its files and its other words, but not where the files lie.
    pub fn digest(&self) -> Result<String, Halt> {
        let files = digest_of_files(&self.program.sources()?)?;
        let words = self.program.words.iter().zip(self.program.named_paths());
        let words = words.filter(|(_, path)| !path.exists()).map(|(word, _)| word);
        let all = serde_json::json!([files, Vec::from_iter(words.chain(&self.added))]);
        Ok(digest_of(all.to_string().as_bytes())?)
    }

    /// It with so much memory, all of which its stack may take.
    pub fn within(self, memory_mb: u64) -> Tool {
        Tool { memory_mb: Some(memory_mb), ..self }
    }

    /// It with the `usual` arguments added, unless it names one of these placeholders itself.
    pub fn or_given(mut self, placeholders: &[&str], usual: &str) -> Tool {
        if !placeholders.iter().any(|placeholder| self.takes(placeholder)) {
            self.added = usual.split_whitespace().map(String::from).collect();
        }
        self
    }

    /// Whether its arguments hold this placeholder.
    pub fn takes(&self, placeholder: &str) -> bool {
        self.program.words.iter().chain(&self.added).any(|word| word.contains(placeholder))
    }

    /// What it may take for a case.
    pub fn time(&self) -> Duration {
        Duration::from_secs(self.seconds)
    }

    /// Builds it, the first time.
    pub fn built(&self) -> Result<Bot, Halt> {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        let bot = built.take().map_or_else(|| self.program.build(), Ok)?;
        Ok(built.insert(bot).clone())
    }

    /// It as it works in `folder`, with its placeholders filled and `more` arguments.
    pub fn launch(&self, values: &[Value], more: &[String], folder: &Path) -> Result<Launch, Halt> {
        os::limits::allow_stack(STACK_MB);
        let own = self.built()?.command();
        let mut command = Command::new(own.get_program());
        let words = own.get_args().map(|word| word.to_string_lossy());
        for word in words.chain(self.added.iter().map(Into::into)) {
            command.args(filled(&word, values));
        }
        command.args(more).current_dir(folder);
        let (wall, memory_mb, output_bytes) = (self.time(), self.memory_mb, Some(OUTPUT_BYTES));
        Ok(Launch { command, budget: Budget { cpu: None, wall, memory_mb, output_bytes } })
    }

    /// Runs it by itself.
    pub fn run(
        &self,
        launch: Launch,
        stdin: Option<&Path>,
        stdout: &Path,
        stop: &Stop,
    ) -> Result<Ended, Halt> {
        wiring::alone(launch, stdin, stdout, stop).map_err(|trouble| self.halt(trouble))
    }

    /// Why it could not be run by itself.
    pub fn halt(&self, trouble: Trouble) -> Halt {
        match trouble {
            Trouble::CannotStart(_, error) => self.cannot_start(&error),
            other => halt(other, &[], None),
        }
    }

    /// Its failure on `case`, unless it `ended` cleanly.
    pub fn check(&self, ended: &Ended, case: &Case) -> Result<(), Halt> {
        if ended.is_fault() { Err(self.failure(ended, &ended.stderr, case)) } else { Ok(()) }
    }

    pub fn cannot_start(&self, error: &io::Error) -> Halt {
        let cause = match self.built().map(|bot| bot.cannot_start(error)) {
            Ok(Halt::CannotStart { cause, .. }) => cause,
            _ => error.to_string(),
        };
        self.breakdown(&format!("cannot be started: {cause}"), "", None)
    }

    /// Its failure on `case`, in which it `ended` so.
    pub fn failure(&self, ended: &Ended, words: &str, case: &Case) -> Halt {
        self.breakdown(&self.ending(ended), words, Some(case))
    }

    /// How it came to a bad end, in words.
    pub fn ending(&self, ended: &Ended) -> String {
        match (ended.breach, &ended.exit) {
            (Some(Breach::Output), _) => format!("wrote more than {} MiB", OUTPUT_BYTES >> 20),
            (None, Some(_)) if is_uncaught(&ended.stderr) => "died of an uncaught exception".into(),
            (None, Some(exit)) => exit.to_string(),
            _ => format!("did not end within {} s", self.seconds),
        }
    }

    /// Its failure: `what` it did, with its last `words`.
    pub fn breakdown(&self, what: &str, words: &str, case: Option<&Case>) -> Halt {
        let on = case.map(|case| format!(" on {}", case.name)).unwrap_or_default();
        let mut message =
            printable(&format!("the {} {} {what}{on}", self.role, self.program.label));
        if !words.trim().is_empty() {
            let words = Exhibit::ending("its last words", words);
            message += &format!("\n{}", words.shown(LAST_LINES).trim_end());
        }
        let input = case.and_then(|case| Some((case.name.clone(), case.input()?.clone())));
        Halt::Breakdown(Box::new(Breakdown { message, input }))
    }
}

/// Why a match of `judge` and the `bots`, by their seats, could not be played.
pub(super) fn halt(trouble: Trouble, bots: &[&Bot], judge: Option<&Tool>) -> Halt {
    match (trouble, judge) {
        (Trouble::CannotStart(Side::Bot(seat), error), _) if seat < bots.len() => {
            bots[seat].cannot_start(&error)
        }
        (Trouble::CannotStart(Side::Judge, error), Some(judge)) => judge.cannot_start(&error),
        (Trouble::CannotStart(_, error), _) => error.into(),
        (Trouble::File(path, error), _) => {
            refusal(&path, format!("cannot be opened: {error}")).into()
        }
        (Trouble::Halt(halt), _) => halt,
    }
}

fn filled(word: &str, values: &[Value]) -> Vec<OsString> {
    if let Some((_, words)) = values.iter().find(|(placeholder, _)| *placeholder == word) {
        return words.clone();
    }
    let fill = |word: String, (placeholder, words): &Value| {
        word.replace(placeholder, &words.join(" ".as_ref()).to_string_lossy())
    };
    vec![values.iter().fold(word.to_owned(), fill).into()]
}
