//! How a bot's process ended, as a verdict.

use super::wiring::{Breach, Ended};
use crate::engine::limits::Limits;
use crate::engine::verdict::Fault;
use crate::engine::verdict::Verdict::{Crash, MemoryLimit, OutputLimit, Timeout};
use crate::io::text::duration;

/// The limit that the bot broke, or its bad exit. One that `is_final`, as in a scored case or a
/// duel, is never played again.
pub(super) fn fault_of(
    bot: &Ended,
    limits: Limits,
    output_bytes: u64,
    is_final: bool,
) -> Option<Fault> {
    let Limits { first_turn_ms: wall_ms, memory_mb, time_ms, .. } = limits;
    let (verdict, rule, what) = match bot.breach {
        Some(Breach::Cpu) => {
            let limit = time_ms.unwrap_or_default();
            (Timeout, "slow", format!("used over {limit} ms of processor time"))
        }
        Some(Breach::Wall) => {
            // Only waiting can be the machine's fault.
            let rule = if is_final { "idle" } else { Fault::LATE };
            let used = duration(bot.cpu_us);
            (
                Timeout,
                rule,
                format!("was still waiting after {wall_ms} ms, having worked for {used}"),
            )
        }
        Some(Breach::Memory { used_mb }) => {
            (MemoryLimit, "memory", format!("used {used_mb} MB; the limit is {memory_mb} MB"))
        }
        Some(Breach::Output) => {
            let limit = output_bytes as f64 / f64::from(1 << 20);
            (OutputLimit, "output", format!("wrote over {limit} MiB"))
        }
        None => (Crash, "crash", bot.exit.as_ref().filter(|_| bot.is_fault())?.to_string()),
    };
    Some(Fault::new(verdict, rule, format!("the bot {what}")))
}
