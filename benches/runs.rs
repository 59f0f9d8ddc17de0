//! Large runs of the real command at `-j 2` under the games' own limits: their time and verdicts,
//! and the referee's memory, descriptors and children, sampled from Linux's `/proc`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

const STICKLER: &str = env!("CARGO_BIN_EXE_stickler");

/// Every process of a run inherits it, which is how one that outlives the run is found.
const MARK: &str = "STICKLER_BENCHMARK_RUN";

fn main() -> anyhow::Result<()> {
    println!(
        "{:<60}{:>9}{:>9}{:>11}{:>13}{:>10}",
        "", "seconds", "retried", "peak MB", "descriptors", "children"
    );
    measure("judge tetris --all", 50_625)?;
    measure("fuzz tetrasticks --seed 1 -n 10000", 10_000)?;
    measure("fuzz tetrasticks --seed 2 -n 100000", 100_000)?;
    // The first builds the programs.
    [1, 5_000, 50_000].into_iter().try_for_each(|seeds| {
        measure(
            &format!("duel . -n {seeds} --seed 1 --bot greedy.cpp --bot careful.cpp"),
            2 * seeds,
        )
    })
}

fn measure(line: &str, cases: u64) -> anyhow::Result<()> {
    // `cargo bench --bench runs WORD` keeps to the lines with that word.
    if !std::env::args().skip(1).all(|word| word.starts_with('-') || line.contains(&word)) {
        return Ok(());
    }
    let start = Instant::now();
    let mut command = Command::new(STICKLER);
    command.args(line.split(' ')).args(["-j", "2", "--json"]).env(MARK, "1");
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/problems/ends"));
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let output = BufReader::new(run.stdout.take().expect("stdout is piped"));
    let last_line = thread::spawn(|| output.lines().map_while(Result::ok).last());

    let (mut peak_kb, mut descriptors, mut children) = (0, 0, 0);
    let proc = format!("/proc/{}", run.id());
    while run.try_wait()?.is_none() {
        peak_kb = peak_kb.max(status_figure(&proc, "VmHWM:").unwrap_or(0));
        descriptors =
            descriptors.max(fs::read_dir(format!("{proc}/fd")).map_or(0, Iterator::count));
        let own = processes().filter(|other| status_figure(other, "PPid:") == Some(run.id()));
        children = children.max(own.count());
        thread::sleep(Duration::from_millis(100));
    }
    let seconds = start.elapsed().as_secs_f64();

    let closing = last_line.join().expect("the reader does not panic").unwrap_or_default();
    let summary = &serde_json::from_str::<Value>(&format!("{{\"cases\":[{closing}"))?["summary"];
    let passed = match summary["faults"].as_array() {
        Some(faults) if faults.iter().all(|count| count == 0) => &summary["ranking"][0]["games"],
        _ => &summary["passed"],
    };
    assert_eq!(passed, cases, "a false verdict");
    let is_marked = |proc: &String| {
        fs::read(format!("{proc}/environ"))
            .is_ok_and(|text| String::from_utf8_lossy(&text).contains(MARK))
    };
    assert_eq!(processes().filter(is_marked).count(), 0, "a process outlived the run");
    let (retried, peak_mb) =
        (summary["retried"].as_u64().unwrap_or(0), f64::from(peak_kb) / 1024.0);
    println!("{line:<60}{seconds:>9.1}{retried:>9}{peak_mb:>11.1}{descriptors:>13}{children:>10}");
    Ok(())
}

fn processes() -> impl Iterator<Item = String> {
    fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().display().to_string())
}

fn status_figure(proc: &str, label: &str) -> Option<u32> {
    let status = fs::read_to_string(format!("{proc}/status")).ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
