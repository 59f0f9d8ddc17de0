//! Ending matches early, for reasons that are no fault of the bot.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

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
    /// The system refused us something.
    #[error("cannot talk to the bot: {0}")]
    System(#[from] io::Error),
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
