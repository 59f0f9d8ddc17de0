//! How a process ended, in a form that can be saved.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The codes with which Windows ends a process where Unix sends a signal.
const FAULTS: [(u32, &str); 8] = [
    (0xC000_0005, "access violation"),
    (0xC000_001D, "illegal instruction"),
    (0xC000_0094, "division by zero"),
    (0xC000_00FD, "stack overflow"),
    (0xC000_0135, "a DLL was not found"),
    (0xC000_013A, "interrupted"),
    (0xC000_0374, "heap corruption"),
    (0xC000_0409, "aborted"),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Exit {
    /// The process exited by itself.
    Code { code: i32 },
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
            Exit::Code { code } => match FAULTS.iter().find(|fault| fault.0 == *code as u32) {
                Some((_, fault)) => write!(f, "exited with code {code:#X} ({fault})"),
                None => write!(f, "exited with code {code}"),
            },
            Exit::Signal { number, name: None } => write!(f, "was killed by signal {number}"),
            Exit::Signal { number, name: Some(name) } => {
                write!(f, "was killed by signal {number} ({})", crate::io::printable(name))
            }
        }
    }
}
