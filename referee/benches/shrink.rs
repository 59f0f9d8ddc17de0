//! Planted bugs, shrunk from 1 to 3 kB with real processes in the default 15 s. This program is
//! also each problem's validator, reference and bot.

#[path = "../tests/judges/planted.rs"]
mod planted;

use std::error::Error;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use stickler_referee::folder::Folder;
use stickler_referee::model::{Cases, Judge, Setup, Stop};
use stickler_referee::package::Keys;
use stickler_referee::shrink::Failure;

const SEEDS: u64 = 3;

fn main() -> Result<(), Box<dyn Error>> {
    if let [_, role, shape, log] = &Vec::from_iter(env::args())[..] {
        let answers =
            planted::ALL[shape.parse::<usize>()?].answers(&io::read_to_string(io::stdin())?);
        if role == "validator" {
            fs::File::options().append(true).open(log)?.write_all(b".")?;
        }
        let Some((right, given)) = answers else { process::exit(1) };
        println!("{:?}", if role == "bot" { given } else { right });
        return Ok(());
    }
    println!("the worst of {SEEDS} inputs each");
    println!(
        "{:<44}{:>7}{:>9}{:>7}{:>12}{:>9}",
        "", "bytes", "reached", "least", "candidates", "seconds"
    );
    for (number, shape) in planted::ALL.iter().enumerate() {
        let mut worst = [0; 4];
        for seed in 0..SEEDS {
            let input = shape.failing_input(seed);
            let started = Instant::now();
            let (small, candidates) = shrink(number, &input)?;
            assert!(shape.fails(&small), "what is saved must be valid and fail");
            let figures =
                [input.len(), small.len(), candidates, started.elapsed().as_millis() as usize];
            worst = std::array::from_fn(|index| worst[index].max(figures[index]));
        }
        let ([bytes, reached, candidates, millis], least) = (worst, shape.least.len());
        println!(
            "{:<44}{bytes:>7}{reached:>9}{least:>7}{candidates:>12}{:>9.1}",
            shape.name,
            millis as f64 / 1e3
        );
    }
    Ok(())
}

/// The small input, and how many candidates the validator saw.
fn shrink(shape: usize, input: &str) -> Result<(String, usize), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log");
    fs::write(&log, "")?;
    fs::write(folder.path().join("1.in"), input)?;
    let this = env::current_exe()?;
    let command = |role| format!("'{}' {role} {shape} '{}'", this.display(), log.display());
    let mut keys = Keys::default();
    (keys.cases.validator, keys.cases.reference) =
        (Some(command("validator")), Some(command("reference")));
    let (problem, bot, stop) =
        (Folder::open(folder.path(), &keys, 0)?, command("bot").parse()?, Stop::default());
    let setup = Setup::solo(&bot, problem.problem().limits, 0, &stop);
    let cases = vec![problem.list(&[])?.remove(0).remove(0).case];
    let ruling = problem.rule_on_last(&cases, setup)?.ok_or("no case was played")?;
    let (failure, jobs) = (Failure { cases, ruling }, thread::available_parallelism()?.get());
    let (smaller, _) = failure.shrink(&problem, setup, Duration::from_secs(15), jobs);
    Ok((problem.text(&smaller.unwrap_or(failure).cases[0]), fs::read(log)?.len()))
}
