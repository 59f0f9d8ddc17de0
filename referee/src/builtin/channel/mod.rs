//! The line channel between a judge and a bot, and the record of a turn on it.

mod lines;
mod live;
mod stderr;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use live::LiveBot;

use crate::engine::stop::Halt;

/// What a judge talks to: a process, a recording, or a script in a test.
pub trait Channel {
    /// Sends `input` and waits for one line.
    fn ask(&mut self, input: String) -> Result<Turn, Halt>;

    /// Sends text that needs no reply.
    fn tell(&mut self, _text: &str) {}
}

/// One request for a reply, and what came of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// What the judge sent, line endings included.
    pub input: String,
    /// What the bot did.
    #[serde(flatten)]
    pub event: Event,
    /// What the bot wrote to stderr meanwhile, with a note in place of what was cut.
    pub stderr: String,
    /// Whether it was the first turn of its process, which has a limit of its own.
    pub first: bool,
    /// Microseconds from sending the input to the event.
    pub time_us: u64,
    /// The time allowed.
    pub limit_ms: u64,
}

impl Turn {
    /// A turn that took no time and wrote no stderr, for a channel with no process behind it.
    pub fn instant(input: String, event: Event, limit_ms: u64) -> Turn {
        Turn { input, event, stderr: String::new(), first: false, time_us: 0, limit_ms }
    }

    /// The line that the bot answered with, if it did.
    pub fn reply(&self) -> Option<&str> {
        match &self.event {
            Event::Reply { line } => Some(line),
            _ => None,
        }
    }
}

/// How a turn ended. Only `Reply` lets a match go on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    /// A whole line in time.
    Reply {
        /// Without its ending.
        line: String,
    },
    /// A whole line that is not UTF-8.
    NotText {
        /// With the bytes outside ASCII as `\xNN`.
        line: String,
    },
    /// No whole line in time, the bot still running.
    Timeout {
        /// What had arrived of the line.
        partial: String,
    },
    /// The bot exited or closed its output.
    Ended {
        /// What had arrived of the line.
        partial: String,
        /// `None` if it closed its output and kept running.
        exit: Option<Exit>,
    },
    /// The bot and its children used too much memory.
    MemoryLimit {
        /// The use that was seen.
        used_mb: u64,
        /// The use allowed.
        limit_mb: u64,
    },
    /// The line grew too long.
    OutputLimit {
        /// Its first bytes.
        partial: String,
        /// The length allowed.
        limit_bytes: usize,
    },
}

/// How a process ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Exit {
    /// By itself.
    Code {
        /// Its exit code.
        code: i32,
    },
    /// By a signal.
    Signal {
        /// The signal's number on the system that ran it.
        #[serde(rename = "signal")]
        number: i32,
        /// Such as `SIGSEGV`.
        name: Option<String>,
    },
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Exit::Code { code } => write!(f, "exited with code {code}"),
            Exit::Signal { number, name: None } => write!(f, "was killed by signal {number}"),
            Exit::Signal { number, name: Some(name) } => {
                write!(f, "was killed by signal {number} ({})", crate::io::text::printable(name))
            }
        }
    }
}
