//! The command that starts a bot.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use crate::stop::Halt;
use crate::text::printable;

/// A program with its arguments. No shell ever sees them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bot {
    label: String,
    program: OsString,
    arguments: Vec<String>,
}

impl Bot {
    /// A bot that reports call `label`.
    pub fn new(label: &str, program: impl Into<OsString>, arguments: &[&str]) -> Bot {
        let arguments = arguments.iter().map(|&argument| argument.to_owned()).collect();
        Bot { label: label.to_owned(), program: program.into(), arguments }
    }

    /// What reports call it: the command as it was typed.
    pub fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    pub(crate) fn cannot_start(&self, error: &io::Error) -> Halt {
        let program = self.program.display();
        let cause = match error.kind() {
            ErrorKind::NotFound
                if !self.arguments.is_empty() && Path::new(&self.label).is_file() =>
            {
                "a path with spaces needs quotes of its own, as in --bot \"'my bots/a'\"".to_owned()
            }
            ErrorKind::NotFound if !Path::new(&self.program).is_file() => {
                format!("{program} was not found")
            }
            ErrorKind::NotFound if Path::new(&self.program).iter().count() == 1 => {
                format!("{program} is not on PATH; write ./{program}")
            }
            ErrorKind::NotFound => format!("the interpreter on {program}'s #! line was not found"),
            ErrorKind::PermissionDenied => format!(
                "{program} is not executable; use chmod +x, or put its interpreter before it"
            ),
            _ => error.to_string(),
        };
        Halt::CannotStart { command: format!("\"{}\"", printable(&self.label)), cause }
    }
}

/// Splits a command into words as a shell would.
impl FromStr for Bot {
    type Err = String;

    fn from_str(command: &str) -> Result<Bot, String> {
        let words = shlex::split(command).ok_or("a quote or backslash is not closed")?;
        let mut words = words.into_iter();
        let program = words.next().ok_or("the command is empty")?.into();
        Ok(Bot { label: command.to_owned(), program, arguments: words.collect() })
    }
}
