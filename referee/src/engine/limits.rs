//! What a bot may spend.

use serde::{Deserialize, Serialize};

use crate::os;

/// Limits on one process of a bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Wall time for the first reply, start-up included.
    pub first_turn_ms: u64,
    /// Wall time for each later reply.
    pub turn_ms: u64,
    /// Resident memory of the bot and its children, in units of 2²⁰ bytes.
    pub memory_mb: u64,
    /// Processor time for a whole case, where the judge does not time replies one by one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
}

impl Limits {
    /// The given times, with the 768 MB that CodinGame allows.
    pub const fn timed(first_turn_ms: u64, turn_ms: u64) -> Limits {
        Limits { first_turn_ms, turn_ms, memory_mb: 768, time_ms: None }
    }

    /// A sentence for each of them that this system cannot enforce.
    pub fn caveats(&self) -> Vec<String> {
        os::limits::caveats(self.memory_mb, self.time_ms.is_some())
    }

    /// So much processor time for a whole case. A bot that idles gets twice that and a second.
    pub const fn whole_case(time_ms: u64) -> Limits {
        let wall_ms = time_ms.saturating_mul(2).saturating_add(1000);
        Limits { time_ms: Some(time_ms), ..Limits::timed(wall_ms, wall_ms) }
    }
}
