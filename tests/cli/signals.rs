//! A run and its bots share their fate: under `nohup`, under Ctrl-Z, and when the referee is killed.

#![cfg(target_os = "linux")]

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::common::{Folder, PATIENT, STICKLER, WINNING, wait_until};

/// Becomes its arguments, and undoes any `nohup` that the tests themselves run under.
const AFRESH: &str = "import os, sys; from signal import *; signal(SIGHUP, SIG_DFL); \
                      os.execvp(sys.argv[1], sys.argv[1:])";

/// Starts a run of the shell code `bot` as a job of its own, and waits for it to write `pids`.
fn start(folder: &Folder, launcher: &str, bot: &str, options: &str) -> Child {
    folder.write("bot.sh", bot);
    let mut command = Command::new("python3");
    command.args(["-c", AFRESH, launcher]);
    command.args([STICKLER, "judge", "tetrasticks", "case.txt", "--bot", "sh bot.sh"]);
    command.args(options.split(' ')).current_dir(folder.path("")).process_group(0);
    let run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the bot", || folder.path("pids").exists());
    run
}

/// The letter for the state of each process in `pids`. One that has gone reads as a zombie.
fn states(folder: &Folder) -> String {
    let state = |pid| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.chars().next()
    };
    folder.read("pids").split_whitespace().map(|pid| state(pid).unwrap_or('Z')).collect()
}

/// Leaves a child in its group and one outside, and names them, itself and the referee in `pids`.
/// The pause lets the referee see the family.
const FAMILY: &str = "sleep 600 & a=$!; setsid sleep 600 & sleep 1
                      echo $a $! $$ $PPID > new; mv new pids";

fn win_on_cue() -> String {
    format!("until [ -e cue ]; do sleep 0.01; done; echo {}; echo {}", WINNING[1], WINNING[2])
}

#[test]
fn a_hang_up_ends_a_run_unless_it_is_under_nohup() {
    for (launcher, status) in [("env", 130), ("nohup", 0)] {
        let folder = Folder::new();
        let bot = format!("echo {}; touch pids; {}", WINNING[0], win_on_cue());
        let mut run = start(&folder, launcher, &bot, PATIENT);
        kill_process(Pid::from_child(&run), Signal::HUP).unwrap();
        thread::sleep(Duration::from_millis(100));
        folder.write("cue", "");
        assert_eq!(run.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_killed_referee_takes_its_bots_along() {
    let folder = Folder::new();
    let mut run = start(&folder, "env", &format!("{FAMILY}; wait"), PATIENT);
    kill_process_group(Pid::from_child(&run), Signal::KILL).unwrap();
    run.wait().unwrap();
    wait_until("the bots to die", || states(&folder) == "ZZZZ");
}

#[test]
fn ctrl_z_stops_the_bots_and_the_clock_and_both_go_on_afterwards() {
    let folder = Folder::new();
    let bot = format!("{FAMILY}; echo {}; touch asked; {}", WINNING[0], win_on_cue());
    let mut run = start(&folder, "env", &bot, "--first-turn-ms 120000 --turn-ms 2000 --no-retry");
    wait_until("the second turn", || folder.path("asked").exists());
    // Each pause is too short to be told by its length, and together they outlast the turn.
    for _ in 0..4 {
        kill_process(Pid::from_child(&run), Signal::TSTP).unwrap();
        // A shell whose child was stopped as it started waits for that child in state D.
        wait_until("all to stop", || states(&folder).replace('D', "T") == "TTTT");
        thread::sleep(Duration::from_millis(600));
        kill_process(Pid::from_child(&run), Signal::CONT).unwrap();
        wait_until("all to go on", || !states(&folder).contains('T'));
    }
    folder.write("cue", "");
    assert_eq!(run.wait().unwrap().code(), Some(0));
}
