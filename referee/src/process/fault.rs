//! How a bot's process ended, as a verdict.

use super::launch::{Breach, Budget, Ended};
use crate::io::duration;
use crate::model::Fault;
use crate::model::Verdict::{Crash, MemoryLimit, OutputLimit, Timeout};

/// The limit that the bot broke, or its bad exit. A timeout that `is_final`, as in a scored case or
/// a duel, is never played again.
pub fn fault_of(bot: &Ended, budget: Budget, is_final: bool) -> Option<Fault> {
    let (verdict, rule, what) = match bot.breach {
        Some(Breach::Cpu) => {
            (Timeout, "slow", format!("used over {} ms of processor time", budget.cpu?.as_millis()))
        }
        Some(Breach::Wall) => {
            let (waited, worked) = (budget.wall.as_millis(), duration(bot.cpu_us));
            // Only waiting can be the machine's fault, so only that is tried again.
            let rule = if is_final { "idle" } else { Fault::LATE };
            (
                Timeout,
                rule,
                format!("was still waiting after {waited} ms, having worked for {worked}"),
            )
        }
        Some(Breach::Memory { used_mb }) => (
            MemoryLimit,
            "memory",
            format!("used {used_mb} MB; the limit is {} MB", budget.memory_mb?),
        ),
        Some(Breach::Output) => {
            let limit = budget.output_bytes? as f64 / f64::from(1 << 20);
            (OutputLimit, "output", format!("wrote over {limit} MiB"))
        }
        None if bot.is_fault() && is_out_of_heap(&bot.stderr) => (
            MemoryLimit,
            "memory",
            format!("ran out of heap; the limit is {} MB", budget.memory_mb?),
        ),
        None => (Crash, "crash", bot.exit.as_ref().filter(|_| bot.is_fault())?.to_string()),
    };
    Some(Fault::new(verdict, rule, format!("the bot {what}")))
}

/// Java and Node size their heaps by the memory limit, so they give up before a sample sees a breach.
pub fn is_out_of_heap(stderr: &str) -> bool {
    let reports = ["java.lang.OutOfMemoryError: Java heap space", "JavaScript heap out of memory"];
    reports.iter().any(|report| stderr.contains(report))
}
