//! Ending matches early, for reasons that are no fault of the bot.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::io::files::Held;
use crate::io::source::InputError;
use crate::os::interrupt;

/// Why a match ended without a verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// A [`Stop`] asked for it.
    #[error("stopped")]
    Stopped,
    /// The bot's program could not be run.
    #[error("cannot start the bot {command}: {cause}")]
    CannotStart {
        /// The command, quoted.
        command: String,
        /// Why not.
        cause: String,
    },
    /// A program's compiler is missing, or refused it.
    #[error("cannot build {program}: {cause}")]
    CannotBuild {
        /// Its label.
        program: String,
        /// Why not, as printable lines.
        cause: String,
    },
    /// A case or a setting is at fault.
    #[error(transparent)]
    Input(#[from] InputError),
    /// One of the problem's own programs failed.
    #[error("{}", .0.message)]
    Breakdown(Box<Breakdown>),
    /// The system refused us something.
    #[error(transparent)]
    System(#[from] io::Error),
}

/// The failure of a judge, a generator, a validator or a reference: never a verdict on the bot.
#[derive(Debug)]
#[non_exhaustive]
pub struct Breakdown {
    /// The program's name, what it did, and its last words, as printable lines.
    pub message: String,
    /// The name of the case that it was given, and that case's input.
    pub input: Option<(String, Held)>,
}

/// A wish, shared between threads, that matches end. Ctrl-C counts as one.
#[derive(Debug, Default)]
pub struct Stop {
    requested: AtomicBool,
    deadline: Option<Instant>,
}

impl Stop {
    pub(crate) fn at(deadline: Instant) -> Stop {
        Stop { deadline: Some(deadline), ..Stop::default() }
    }

    pub(crate) fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Halt> {
        let stopped = self.requested.load(Ordering::Relaxed)
            || interrupt::requested()
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        if stopped { Err(Halt::Stopped) } else { Ok(()) }
    }
}
