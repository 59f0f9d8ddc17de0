//! The line channel between a judge and a bot.

mod lines;
mod live;

pub use live::LiveBot;

use crate::engine::stop::Halt;
pub use crate::engine::turn::{Event, Turn};
pub use crate::os::Exit;

/// What a judge talks to: a process, a recording, or a script in a test.
pub trait Channel {
    /// Sends `input` and waits for one line.
    fn ask(&mut self, input: String) -> Result<Turn, Halt>;

    /// Sends text that needs no reply.
    fn tell(&mut self, _text: &str) {}
}
