//! On a pseudo-terminal: however a game or a run ends, the terminal is given back as it was.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;

use anstream::adapter::strip_str;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::common::{STICKLER, wait_until};

const PATIENCE: Duration = Duration::from_secs(60);
const ENTER_SCREEN: &str = "\x1b[?1049h";
/// Mouse reports off, the first screen back, and the cursor shown.
const GIVE_BACK: &str = "\x1b[?1000l\x1b[?1049l\x1b[?25h";

/// A running game, killed if its test fails.
struct Running(Child);

impl Running {
    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    fn exit_code(&mut self) -> Option<i32> {
        wait_until("the game to end", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The player's end of a pseudo-terminal, and the game's.
struct Terminal {
    outer: File,
    inner: File,
}

impl Terminal {
    fn open() -> Terminal {
        let outer = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&outer, FdFlags::CLOEXEC).unwrap();
        grantpt(&outer).unwrap();
        unlockpt(&outer).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let inner = rustix::fs::open(ptsname(&outer, []).unwrap(), flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&inner, size).unwrap();
        Terminal { outer: outer.into(), inner: inner.into() }
    }

    fn play(&self, options: &[&str]) -> Running {
        self.run(&[&["play", "1010", "--seed", "7"], options].concat())
    }

    fn run(&self, arguments: &[&str]) -> Running {
        let end = || self.inner.try_clone().unwrap();
        let mut command = Command::new(STICKLER);
        command.args(arguments).env("TERM", "xterm");
        Running(command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap())
    }

    /// What the game writes, up to and including `part`.
    fn read_until(&mut self, part: &str) -> String {
        let (mut bytes, mut byte) = (Vec::new(), [0]);
        while !bytes.ends_with(part.as_bytes()) {
            let mut ready = [PollFd::new(&self.outer, PollFlags::IN)];
            let patience = Timespec::try_from(PATIENCE).unwrap();
            let count = retry_on_intr(|| poll(&mut ready, Some(&patience))).unwrap();
            assert_eq!(count, 1, "no {part:?} after {:?}", String::from_utf8_lossy(&bytes));
            self.outer.read_exact(&mut byte).unwrap();
            bytes.extend(byte);
        }
        String::from_utf8(bytes).unwrap()
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.inner).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }
}

#[test]
fn the_screen_gives_the_terminal_back_and_leaves_the_score_and_seed() {
    for (keys, code) in [(Some("q"), 0), (Some("\x03"), 130), (None, 130)] {
        let mut terminal = Terminal::open();
        let mut game = terminal.play(&[]);
        terminal.read_until(ENTER_SCREEN);
        assert!(terminal.is_raw());
        match keys {
            Some(keys) => terminal.outer.write_all(keys.as_bytes()).unwrap(),
            None => game.signal(Signal::TERM),
        }
        terminal.read_until(GIVE_BACK);
        terminal.read_until("Seed: 7\r\nFinal score: 0\r\n");
        assert_eq!(game.exit_code(), Some(code), "{keys:?}");
        assert!(!terminal.is_raw());
    }
}

#[test]
fn a_closed_terminal_ends_the_game_even_with_no_signal() {
    let mut terminal = Terminal::open();
    let mut game = terminal.play(&[]);
    terminal.read_until(ENTER_SCREEN);
    drop(terminal);
    assert_eq!(game.exit_code(), Some(130));
}

#[test]
fn ctrl_c_at_the_dialogues_prompt_still_tells_the_score() {
    let mut terminal = Terminal::open();
    let mut game = terminal.play(&["--plain"]);
    assert!(!terminal.read_until("Position (column,row): ").contains(ENTER_SCREEN));
    game.signal(Signal::INT);
    terminal.read_until("Final score: 0");
    assert_eq!(game.exit_code(), Some(130));
}

#[test]
fn a_progress_bar_leaves_room_on_its_line_for_the_echo_of_ctrl_c() {
    const WIPE_LINE: &str = "\r\x1b[2K";
    let mut terminal = Terminal::open();
    let mut run = terminal.run(&["fuzz", "tetrasticks", "-n", "1000000", "--turn-ms", "60000"]);
    terminal.read_until(WIPE_LINE);
    let frame = strip_str(&terminal.read_until(WIPE_LINE)).to_string();
    assert!(frame.contains('%') && frame.chars().count() + "^C".len() < 80, "{frame:?}");
    run.signal(Signal::INT);
    terminal.read_until("interrupted after");
    assert_eq!(run.exit_code(), Some(130));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_typed_at_a_terminal_is_died_of_after_the_report() {
    let mut terminal = Terminal::open();
    let end = || terminal.inner.try_clone().unwrap();
    let mut command = Command::new("setsid");
    command.args(["--ctty", "env", "--default-signal=INT", "TERM=xterm", STICKLER]);
    command.args(["fuzz", "tetrasticks", "-n", "1000000", "--turn-ms", "60000"]);
    let mut run = Running(command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap());
    terminal.read_until("%");
    terminal.outer.write_all(b"\x03").unwrap();
    terminal.read_until("interrupted after");
    assert_eq!(run.0.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
}
