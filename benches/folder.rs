//! What judging a folder costs beside the least that could do: starting the bot once for each case,
//! and joining it to its interactor with two pipes.
//!
//! The programs are small C, so nearly all that is measured is the referee. Its time is that of the
//! whole command. The two kinds take turns, and the median of their ratios counts.

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const STICKLER: &str = env!("CARGO_BIN_EXE_stickler");
const CASES: usize = 1000;
const EXCHANGES: usize = 100_000;
const ROUNDS: usize = 9;

/// Alone it doubles each number that it reads. Given a count, it asks for that many and checks them.
const PROGRAM: &str = r#"
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    long n;
    if (argc == 1) while (scanf("%ld", &n) == 1) { printf("%ld\n", 2 * n); fflush(stdout); }
    else for (long asked = atol(argv[1]); asked > 0; asked--) {
        printf("%ld\n", asked);
        fflush(stdout);
        if (scanf("%ld", &n) != 1 || n != 2 * asked) return 1;
    }
    return 0;
}
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("folder");
    for folder in ["batch", "talk"] {
        fs::create_dir_all(work.join(folder))?;
    }
    std::env::set_current_dir(&work)?;
    fs::write("double.c", PROGRAM)?;
    succeed(Command::new("cc").args(["-O2", "-o", "double", "double.c"]))?;
    for case in 0..CASES {
        fs::write(format!("batch/{case}.in"), format!("{case}\n"))?;
        fs::write(format!("batch/{case}.ans"), format!("{}\n", 2 * case))?;
    }
    fs::write("talk/stickler.toml", format!("interactor = \"../double {EXCHANGES}\"\n"))?;

    println!("{:<24}{:>10}{:>10}{:>8}", "", "bare", "judged", "ratio");
    compare(&format!("{CASES} cases"), start_each, || judge("batch", CASES))?;
    Ok(compare(&format!("{EXCHANGES} exchanges"), join_directly, || judge("talk", 1))?)
}

fn compare(
    title: &str,
    bare: impl Fn() -> io::Result<()>,
    judged: impl Fn() -> io::Result<()>,
) -> io::Result<()> {
    let milliseconds = |work: &dyn Fn() -> io::Result<()>| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64() * 1000.0)
    };
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push((milliseconds(&bare)?, milliseconds(&judged)?));
    }
    rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (bare, judged) = rounds[ROUNDS / 2];
    println!("{title:<24}{bare:>7.0} ms{judged:>7.0} ms{:>7.2}×", judged / bare);
    Ok(())
}

fn start_each() -> io::Result<()> {
    (0..CASES).try_for_each(|case| {
        let input = File::open(format!("batch/{case}.in"))?;
        succeed(Command::new("./double").stdin(input).stdout(Stdio::null()))
    })
}

fn join_directly() -> io::Result<()> {
    let ((questions, asking), (answers, answering)) = (io::pipe()?, io::pipe()?);
    let mut bot = Command::new("./double").stdin(questions).stdout(answering).spawn()?;
    succeed(Command::new("./double").arg(EXCHANGES.to_string()).stdin(answers).stdout(asking))?;
    bot.wait().map(drop)
}

fn judge(folder: &str, cases: usize) -> io::Result<()> {
    let mut command = Command::new(STICKLER);
    command.args(["judge", folder, "--bot", "./double", "-j", "1"]);
    succeed(command.stdout(File::create("report")?).stderr(Stdio::null()))?;
    let report = fs::read_to_string("report")?;
    assert!(report.contains(&format!("{cases} passed, 0 failed")), "{report}");
    Ok(())
}

fn succeed(command: &mut Command) -> io::Result<()> {
    let status = command.status()?;
    assert!(status.success(), "{command:?}: {status}");
    Ok(())
}
