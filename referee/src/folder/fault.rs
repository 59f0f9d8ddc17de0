//! How a bot's process ended, as a verdict.

use super::wiring::{Breach, Ended};
use crate::engine::limits::Limits;
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::duration;

/// The limit that the bot broke, or its bad exit. One that `is_final`, as in a scored case or a
/// duel, is never played again.
pub(super) fn fault_of(
    bot: &Ended,
    limits: Limits,
    output_bytes: u64,
    is_final: bool,
) -> Option<Fault> {
    let (verdict, rule, detail) = match bot.breach {
        Some(Breach::Cpu) => {
            let limit = limits.time_ms.unwrap_or_default();
            (Verdict::Timeout, "slow", format!("the bot used over {limit} ms of processor time"))
        }
        Some(Breach::Wall) => {
            // Only waiting can be the machine's fault.
            let rule = if is_final { "idle" } else { Fault::LATE };
            let (wall, used) = (limits.first_turn_ms, duration(bot.cpu_us));
            (
                Verdict::Timeout,
                rule,
                format!("the bot was still waiting after {wall} ms, having worked for {used}"),
            )
        }
        Some(Breach::Memory { used_mb }) => {
            let detail = format!("the bot used {used_mb} MB; the limit is {} MB", limits.memory_mb);
            (Verdict::MemoryLimit, "memory", detail)
        }
        Some(Breach::Output) => {
            let limit = output_bytes as f64 / f64::from(1 << 20);
            (Verdict::OutputLimit, "output", format!("the bot wrote over {limit} MiB"))
        }
        None => (
            Verdict::Crash,
            "crash",
            format!("the bot {}", bot.exit.as_ref().filter(|_| bot.is_fault())?),
        ),
    };
    Some(Fault::new(verdict, rule, detail))
}
