//! Reads input on a separate thread. A blocked read does not notice signals, and crossterm's never
//! returns once the terminal is gone, so the game waits on this inbox instead, with a timeout.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Short enough that a signal or a finished hint seems to be noticed at once.
const TIMEOUT: Duration = Duration::from_millis(40);
/// How far the reader may run ahead of the game.
const BACKLOG: usize = 256;

pub struct Inbox<T>(Receiver<io::Result<T>>);

impl<T: Send + 'static> Inbox<T> {
    /// Calls `read` repeatedly, until the inbox is dropped.
    pub fn of(mut read: impl FnMut() -> io::Result<T> + Send + 'static) -> Inbox<T> {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        thread::spawn(move || while sender.send(read()).is_ok() {});
        Inbox(receiver)
    }

    /// Returns the next input, or `None` after a short timeout.
    pub fn wait(&self) -> io::Result<Option<T>> {
        match self.0.recv_timeout(TIMEOUT) {
            Ok(input) => input.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("its reader has stopped")),
        }
    }

    /// The input that has already arrived, up to [`BACKLOG`] items.
    pub fn ready(&self) -> impl Iterator<Item = io::Result<T>> {
        self.0.try_iter().take(BACKLOG)
    }
}
