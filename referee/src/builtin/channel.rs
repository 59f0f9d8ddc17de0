//! The line channel between a judge and a bot.

use crate::model::{Event, Halt, Turn};
use crate::process::is_blank;

/// What a judge talks to: a process, a recording, or a script in a test.
pub trait Channel {
    /// Sends `input` and waits for one line.
    fn ask(&mut self, input: String) -> Result<Turn, Halt>;

    /// Like [`Channel::ask`], for a judge that reads tokens: blanks around the line are dropped,
    /// and a process's empty lines are passed over.
    fn ask_token(&mut self, input: String) -> Result<Turn, Halt> {
        self.ask(input).map(trimmed)
    }

    /// Sends text that needs no reply.
    fn tell(&mut self, _text: &str) {}

    /// Ends the input after `goodbye`, and gives what the bot does next, if that can be seen.
    fn close(&mut self, _goodbye: &str) -> Result<Option<Turn>, Halt> {
        Ok(None)
    }
}

/// What the bot wrote to stdout in a turn, whether or not it was a reply.
pub(crate) fn written(turn: &Turn) -> &str {
    match &turn.event {
        Event::Reply { line } | Event::NotText { line } => line,
        Event::Timeout { partial }
        | Event::Ended { partial, .. }
        | Event::OutputLimit { partial, .. } => partial,
        Event::MemoryLimit { .. } => "",
    }
}

pub(super) fn trimmed(mut turn: Turn) -> Turn {
    if let Event::Reply { line } = &mut turn.event {
        *line = line.trim_matches(is_blank).to_owned();
    }
    turn
}
