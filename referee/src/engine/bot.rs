//! The command that starts a bot.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, is_separator};
use std::process::Command;
use std::str::FromStr;

use tempfile::TempDir;

use crate::engine::stop::Halt;
use crate::io::files::temporary_folder;
use crate::io::text::printable;
use crate::os;

/// A program with its arguments. No shell ever sees them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bot {
    label: String,
    program: OsString,
    arguments: Vec<String>,
    /// Whether it was built from a source. It then works in an empty folder of its own.
    pub is_built: bool,
}

impl Bot {
    /// A bot that reports call `label`.
    pub fn new(label: &str, program: impl Into<OsString>, arguments: &[&str]) -> Bot {
        let arguments = arguments.iter().map(|&argument| argument.to_owned()).collect();
        Bot { label: label.to_owned(), program: program.into(), arguments, is_built: false }
    }

    /// What reports call it: the command as it was typed.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its program and arguments.
    pub fn words(&self) -> Vec<String> {
        let program = self.program.to_string_lossy().into_owned();
        std::iter::once(program).chain(self.arguments.iter().cloned()).collect()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        // With this set, a Python bot that lacks a flush would pass here and fail on the site.
        if std::env::var_os("PYTHONUNBUFFERED").is_some() {
            command.env_remove("PYTHONUNBUFFERED");
        }
        command
    }

    /// Its command, and the empty folder that it works in if it was built from a source.
    pub(crate) fn isolated(&self) -> io::Result<(Command, Option<TempDir>)> {
        let (mut command, folder) =
            (self.command(), self.is_built.then(temporary_folder).transpose()?);
        folder.iter().for_each(|folder| _ = command.current_dir(folder));
        Ok((command, folder))
    }

    pub(crate) fn cannot_start(&self, error: &io::Error) -> Halt {
        let cause = printable(&self.likely_cause(error).unwrap_or_else(|| error.to_string()));
        Halt::CannotStart { command: format!("\"{}\"", printable(&self.label)), cause }
    }

    fn likely_cause(&self, error: &io::Error) -> Option<String> {
        let (path, program) = (Path::new(&self.program), self.program.to_string_lossy());
        let is_missing = error.kind() == ErrorKind::NotFound;
        if os::limits::is_exhaustion(error) {
            return Some(format!(
                "{error}; raise the system's limit, or play fewer at once with -j"
            ));
        }
        if path.is_dir() {
            return Some(format!("{program} is a folder"));
        }
        if !path.is_file() {
            let hint = if Path::new(&self.label).is_file() {
                "; a path with spaces needs quotes of its own, as in --bot \"'my bots/a'\""
            } else if program.contains(['~', '=', '$']) {
                "; no shell runs the command, so ~, $NAME and NAME=value mean nothing"
            } else {
                ""
            };
            return is_missing.then(|| format!("{program} was not found{hint}"));
        }
        let mut start = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(200).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        Some(match start.split('\n').next().and_then(|line| line.strip_prefix("#!")) {
            _ if is_missing && !program.contains(is_separator) => {
                format!("{program} is not on PATH; write ./{program}")
            }
            _ if !os::RUNS_SCRIPTS && !start.contains('\0') => {
                format!("{program} is a script; name its interpreter")
            }
            _ if error.kind() == ErrorKind::PermissionDenied => {
                format!("{program} is not executable; use chmod +x, or name its interpreter")
            }
            Some(line) if line.ends_with('\r') => {
                format!("its #! line ends in CR; save {program} with LF endings")
            }
            Some(line) if is_missing => format!("the interpreter {line} was not found"),
            None if !start.contains('\0') => {
                format!("{program} has no #! line; add one, or name its interpreter")
            }
            _ => return None,
        })
    }
}

/// Splits a command into words as a shell would.
impl FromStr for Bot {
    type Err = String;

    fn from_str(command: &str) -> Result<Bot, String> {
        let words = os::words::split(command).ok_or("a quote or backslash is not closed")?;
        let mut words = words.into_iter();
        let program = words.next().ok_or("the command is empty")?.into();
        Ok(Bot { label: command.to_owned(), program, arguments: words.collect(), is_built: false })
    }
}
