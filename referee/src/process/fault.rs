//! How a bot's process ended, as a verdict.

use super::launch::{Breach, Budget, Ended};
use crate::io::duration;
use crate::model::Fault;
use crate::model::Verdict::{Crash, MemoryLimit, OutputLimit, Timeout};

/// The limit that the bot broke, or its bad exit. A timeout that `is_final`, as in a scored case or
/// a duel, is never played again.
pub fn fault_of(bot: &Ended, budget: Budget, is_final: bool) -> Option<Fault> {
    let fault = |verdict, rule, what| Some(Fault::new(verdict, rule, format!("the bot {what}")));
    let memory = |what: &str| {
        fault(MemoryLimit, "memory", format!("{what}; the limit is {} MB", budget.memory_mb?))
    };
    match bot.breach {
        Some(Breach::Cpu) => fault(
            Timeout,
            "slow",
            format!("used over {} ms of processor time", budget.cpu?.as_millis()),
        ),
        Some(Breach::Wall) => {
            let (waited, worked) = (budget.wall.as_millis(), duration(bot.cpu_us));
            let what = format!("was still waiting after {waited} ms, having worked for {worked}");
            // Only waiting can be the machine's fault, so only that is tried again.
            fault(Timeout, if is_final { "idle" } else { Fault::LATE }, what)
        }
        Some(Breach::Memory { used_mb }) => memory(&format!("used {used_mb} MB")),
        Some(Breach::Output) => {
            let limit = budget.output_bytes? as f64 / f64::from(1 << 20);
            fault(OutputLimit, "output", format!("wrote over {limit} MiB"))
        }
        None if bot.is_fault() && is_out_of_heap(&bot.stderr) => memory("ran out of heap"),
        None => fault(Crash, "crash", bot.exit.as_ref().filter(|_| bot.is_fault())?.to_string()),
    }
}

/// Java and Node size their heaps by the memory limit, so they give up before a sample sees a breach.
pub fn is_out_of_heap(stderr: &str) -> bool {
    let reports = ["java.lang.OutOfMemoryError: Java heap space", "JavaScript heap out of memory"];
    reports.iter().any(|report| stderr.contains(report))
}
