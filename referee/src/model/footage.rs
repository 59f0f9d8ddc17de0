//! What the viewer of a game made with CodinGame's SDK needs to show a match. Replays hold it as it
//! is, so its field names must not change. Its text is not yet printable.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footage {
    /// The folders and jars whose `view` folders make up the viewer. The first to hold a file counts.
    pub viewer: Vec<PathBuf>,
    /// The start of the game, and then each turn.
    pub frames: Vec<Frame>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// What the bots were asked in this turn.
    pub exchanges: Vec<Exchange>,
    /// The referee's JSON for the viewer.
    pub view: String,
    /// The referee's account of the turn, with the bots' names in it.
    pub summary: String,
    /// Remarks on a seat, counted from 0.
    pub tooltips: Vec<(usize, String)>,
}

/// One request for a bot's lines.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub seat: usize,
    pub input: String,
    pub reply: String,
    pub stderr: String,
    /// The bot's own time, which leaves out waiting for a processor.
    pub time_us: u64,
    pub limit_ms: u64,
}
