//! How a process ended, in a form that can be saved.

use std::fmt;

use serde::{Deserialize, Serialize};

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
