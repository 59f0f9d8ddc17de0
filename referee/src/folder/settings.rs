//! What is known of a folder's problem. A package fills it in first, then `stickler.toml`, then the
//! flags: the later wins. The last two set it by the same [`KEYS`].

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use super::convention::Convention;
use super::program::Program;
use super::tokens::tolerance;
use super::tool::Tool;
use crate::engine::limits::Limits;
use crate::engine::problem::Goal;
use crate::io::source::{InputError, Source};
use crate::io::text::{quoted, range};

/// The name of the settings file in a folder.
pub const FILE: &str = "stickler.toml";

const DEFAULT_TIME_MS: u64 = 10_000;
const DEFAULT_OUTPUT_BYTES: u64 = 64 << 20;
const DEFAULT_JUDGE_SECONDS: u64 = 60;
const TRUSTED_MB: u64 = 4096;
const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Each setting's name as a key and as a flag, what its value is, and what it means.
pub const KEYS: [(&str, &str, &str); 18] = [
    ("generator", "CMD", "Prints one input. Its seed is {seed}, or else its last argument"),
    ("size", "A..B", "What {size} is in the generator's first and last case"),
    ("validator", "CMD", "Reads an input on stdin, and exits with 0 or 42 if it is valid"),
    ("reference", "CMD", "A trusted solution, which answers inputs that have no answer"),
    ("checker", "CMD", "Rules on the bot's output [default: tokens are compared]"),
    ("interactor", "CMD", "Talks with the bot over its stdin and stdout"),
    ("host", "CMD", "Starts the bot itself, as {bot}; in a duel, as {bot1} and {bot2}"),
    (
        "convention",
        "NAME",
        "How the judge is called: plain (default), testlib, kattis, ahc; for duels, brutaltester, cgarena or psyleague",
    ),
    ("send-seed", "BOOL", "Send ###Seed before ###Start, which only some referees understand"),
    ("input-file", "NAME", "The file that the bot reads in place of stdin"),
    ("output-file", "NAME", "The file that the bot writes in place of stdout"),
    ("tolerance", "ERROR", "Absolute or relative error allowed between numbers"),
    ("exact", "BOOL", "Compare bytes, apart from line endings and blanks at the very end"),
    ("time-ms", "MS", "Processor time for one case or game [default: the problem's own, or 10000]"),
    ("memory-mb", "MB", "Memory for the bot and its children [default: the problem's own, or 768]"),
    ("goal", "max|min", "Which scores are better"),
    ("best", "FILE", "The best score so far on each input, which the run makes or updates"),
    ("site", "NAME", "Where the file that `ship` writes goes"),
];

/// The programs and limits of a problem. See [`KEYS`].
#[derive(Debug, Default)]
pub(super) struct Settings {
    /// The problem's folder.
    folder: PathBuf,
    pub cases: Vec<PathBuf>,
    pub generator: Option<Program>,
    /// A generator and the file of seeds that it makes the problem's own cases of.
    pub seed_list: Option<(Program, PathBuf)>,
    pub size: Option<RangeInclusive<usize>>,
    /// All must accept an input.
    pub validators: Vec<Program>,
    /// Whether only 42 means valid, and a case's own arguments are passed on.
    pub kattis_validators: bool,
    pub reference: Option<Program>,
    /// All must accept an output.
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
    pub host: Option<Program>,
    /// Draws a match from its `{input}` and the `{output}` that the host printed.
    pub visualiser: Option<Program>,
    pub convention: &'static Convention,
    /// Whether a referee of the old two-player protocol is sent `###Seed`.
    pub sends_seed: bool,
    pub tolerance: Option<f64>,
    pub exact: Option<bool>,
    pub time_ms: Option<u64>,
    pub memory_mb: Option<u64>,
    pub output_bytes: Option<u64>,
    /// Whether stderr counts against the output limit too.
    pub limits_stderr: bool,
    /// The names of the files that a bot reads and writes in place of stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// What each of the problem's own programs may take for a case.
    pub judge_seconds: Option<u64>,
    /// How often a bot may be started on one case, if more than once.
    pub passes: Option<usize>,
    pub goal: Option<Goal>,
    pub best: Option<PathBuf>,
    /// A site's name, or the path of its file.
    pub site: Option<String>,
}

impl Settings {
    /// The defaults for the problem in `folder`. A settings file that is misnamed there is refused.
    pub fn of(folder: &Path) -> Result<Settings, InputError> {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let meant = name.trim_start_matches('.').trim_end_matches(".txt");
            if [FILE, "problem.yaml", "problem.xml"].contains(&meant)
                && !folder.join(meant).exists()
            {
                let cause = format!("is not read under this name; rename it to {meant}");
                return Err(InputError::new(entry.path().display(), None, cause));
            }
        }
        Ok(Settings { folder: folder.to_owned(), ..Settings::default() })
    }

    /// Those of a bot on one case.
    pub fn limits(&self) -> Limits {
        self.limits_timed(self.time_ms.unwrap_or(DEFAULT_TIME_MS))
    }

    /// The same with another time.
    pub fn limits_timed(&self, time_ms: u64) -> Limits {
        let limits = Limits::whole_case(time_ms);
        Limits { memory_mb: self.memory_mb.unwrap_or(limits.memory_mb), ..limits }
    }

    pub fn output_limit(&self) -> u64 {
        self.output_bytes.unwrap_or(DEFAULT_OUTPUT_BYTES)
    }

    pub fn tool(&self, role: &'static str, program: &Program) -> Tool {
        Tool::new(role, program, self.judge_seconds.unwrap_or(DEFAULT_JUDGE_SECONDS), &self.folder)
    }

    /// One that is not held to the bot's memory, but must have at least the bot's stack.
    pub fn trusted_tool(&self, role: &'static str, program: &Program) -> Tool {
        self.tool(role, program).within(self.limits().memory_mb.max(TRUSTED_MB))
    }

    /// Applies the `stickler.toml` of `folder`, if it has one, and then the `(key, value)` flags,
    /// whose paths start from the current folder.
    pub fn overrule(
        &mut self,
        folder: &Path,
        flags: &[(String, String)],
    ) -> Result<(), InputError> {
        self.read_file(folder)?;
        for (key, value) in flags {
            let error = |cause| InputError::new(format!("--{key}"), None, cause);
            self.set(key, value, Path::new("")).map_err(error)?;
        }
        let settled = self.settle(|key| flags.iter().any(|flag| flag.0 == key));
        settled.map_err(|(key, cause)| InputError::new(format!("--{key}"), None, cause))
    }

    fn read_file(&mut self, folder: &Path) -> Result<(), InputError> {
        if !folder.join(FILE).exists() {
            return Ok(());
        }
        let source = Source::read(&folder.join(FILE))?;
        let error = |at: usize, cause: &str| {
            source.error(1 + source.text().bytes().take(at).filter(|&b| b == b'\n').count(), cause)
        };
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(source.text())
            .map_err(|e| error(e.span().map_or(0, |span| span.start), e.message()))?;
        for (key, value) in &table {
            let set = match (key.as_ref().as_str(), value) {
                ("format", Value::Integer(1)) => Ok(()),
                ("format", _) => Err(format!("is {value}; this version reads format 1")),
                ("cases", Value::Array(paths)) => {
                    paths.iter().try_for_each(|path| self.set("cases", &text(path)?, folder))
                }
                (key, value) => match KEYS.iter().any(|known| known.0 == key) || key == "cases" {
                    true => text(value).and_then(|value| self.set(key, &value, folder)),
                    false => Err(format!("is no setting; the nearest is {}", nearest(key))),
                },
            };
            set.map_err(|cause| error(key.span().start, &format!("{key} {cause}")))?;
        }
        self.settle(|key| table.contains_key(key)).map_err(|(key, cause)| {
            let place = table.get_key_value(key).map_or(0, |(key, _)| key.span().start);
            error(place, &format!("{key} {cause}"))
        })
    }

    fn set(&mut self, key: &str, value: &str, base: &Path) -> Result<(), String> {
        let expected = |what: &str| format!("is {}; expected {what}", quoted(value));
        let program =
            || Program::parse(value, base).map_err(|e| expected(&format!("a command: {e}")));
        let whole = |most: u64| {
            let number = value.trim().parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or_else(|| expected(&format!("a whole number from 1 to {most}")))
        };
        let word = value.trim().to_ascii_lowercase();
        let truth = || word.parse().map_err(|_| expected("true or false"));
        let file_name = || match Path::new(value).file_name() {
            Some(name) if name == value => Ok(value.to_owned()),
            _ => Err(expected("the name of a file, without a folder")),
        };
        match key {
            "cases" => self.cases.push(base.join(value)),
            "generator" => self.generator = Some(program()?),
            "size" => self.size = Some(range(value).map_err(|_| expected("A..B, with A ≤ B"))?),
            "validator" => (self.validators, self.kattis_validators) = (vec![program()?], false),
            "reference" => self.reference = Some(program()?),
            "checker" => self.checkers = vec![program()?],
            "interactor" => self.interactor = Some(program()?),
            "host" => self.host = Some(program()?),
            "convention" => self.convention = Convention::named(&word).map_err(|e| expected(&e))?,
            "tolerance" => {
                let error = tolerance(&word).filter(|&error| error < 1.0);
                let due = "a number below 1, such as 1e-6, since it is a relative error too";
                self.tolerance = Some(error.ok_or_else(|| expected(due))?);
            }
            "exact" => self.exact = Some(truth()?),
            "send-seed" => self.sends_seed = truth()?,
            "input-file" => self.input_file = Some(file_name()?).filter(|name| name != "stdin"),
            "output-file" => self.output_file = Some(file_name()?).filter(|name| name != "stdout"),
            "time-ms" => self.time_ms = Some(whole(DAY_MS)?),
            "memory-mb" => self.memory_mb = Some(whole(1 << 30)?),
            "goal" if word == "max" => self.goal = Some(Goal::Max),
            "goal" if word == "min" => self.goal = Some(Goal::Min),
            "goal" => return Err(expected("max or min")),
            "best" => self.best = Some(base.join(value)),
            "site" if word.ends_with(".toml") => {
                self.site = Some(base.join(value).display().to_string());
            }
            "site" => self.site = Some(word),
            _ => return Err("is no setting".to_owned()),
        }
        Ok(())
    }

    /// Lets the keys that have just been `named` replace earlier ones that they cannot work with.
    /// The error has a key that would have no effect, and why.
    fn settle(&mut self, named: impl Fn(&str) -> bool) -> Result<(), (&'static str, &'static str)> {
        self.drop_replaced_judges(&named);
        let talks = self.interactor.is_some() || self.host.is_some();
        if named("tolerance") && !named("exact") {
            self.exact = None;
        }
        if talks || !self.checkers.is_empty() || self.exact == Some(true) {
            let why = match self.exact {
                Some(true) => "has no effect beside exact, which compares bytes",
                _ => "has no effect, since the problem's own judge rules on the output",
            };
            self.tolerance
                .take()
                .filter(|_| named("tolerance"))
                .map_or(Ok(()), |_| Err(("tolerance", why)))?;
        }
        match ["input-file", "output-file"].into_iter().find(|key| talks && named(key)) {
            Some(key) => Err((key, "has no effect, since the bot talks with its judge")),
            None => Ok(()),
        }
    }

    /// A judge that has just been `named` takes the place of those that it cannot work with.
    fn drop_replaced_judges(&mut self, named: impl Fn(&str) -> bool) {
        let are_paired = self.convention.checks_after_talk && !named("host");
        if !["checker", "interactor", "host"].into_iter().any(&named) {
            return;
        }
        self.host.take_if(|_| !named("host"));
        self.interactor.take_if(|_| !named("interactor") && !are_paired);
        self.checkers.retain(|_| named("checker") || are_paired);
    }
}

/// The words that name the folder, with those of its `flags` that bear on a verdict.
pub(super) fn invocation(path: &Path, flags: &[(String, String)]) -> Vec<String> {
    let is_due = |key: &str| !["generator", "size", "best", "site"].contains(&key);
    let flags = flags.iter().filter(|(key, _)| is_due(key));
    let flags = flags.flat_map(|(key, value)| {
        match key == "exact" || key == "send-seed" || value.starts_with('-') {
            true => vec![format!("--{key}={value}")],
            false => vec![format!("--{key}"), value.clone()],
        }
    });
    [path.display().to_string()].into_iter().chain(flags).collect()
}

fn text(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(value.to_string()),
        _ => Err(format!("is of type {}; expected one value", value.type_str())),
    }
}

fn nearest(key: &str) -> &'static str {
    let likeness = |known: &str| strsim::jaro_winkler(known, &key.to_lowercase());
    let known = KEYS.iter().map(|known| known.0).chain(["cases", "format"]);
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
