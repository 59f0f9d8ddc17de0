//! The process groups that we have started, so that they share our fate.
//!
//! Ctrl-Z stops them with us. Should we be killed, a watching shell kills them: it sleeps on a pipe
//! that only we hold, and at the pipe's end reads the roll from a nameless file, one group to a line.
//! Keeping the roll thus costs a write, and wakes nobody.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError, RwLock};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::os::clock;

/// The roll is its stdout, since a child is given only three descriptors.
const WATCHER: &str =
    r#"read -r _; while read -r group; do [ "$group" ] && kill -s KILL -- "-$group"; done <&1"#;
const LINE_BYTES: usize = 16;

struct Roll {
    lines: Vec<Option<Pid>>,
    watcher: Option<(File, Child)>,
}

static ROLL: Mutex<Roll> = Mutex::new(Roll { lines: Vec::new(), watcher: None });
/// Shared by those who have a group that is not yet on the roll.
static STARTING: LazyLock<RwLock<()>> = LazyLock::new(|| {
    // Without a shell or a temporary folder, bots are still ended in every other way.
    roll().watcher = start_watcher().ok();
    RwLock::new(())
});

/// A group's line, which is struck when this is dropped.
pub struct Entry {
    group: Pid,
    line: usize,
}

impl Entry {
    pub fn group(&self) -> Pid {
        self.group
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        roll().write(self.line, None);
    }
}

impl Roll {
    fn write(&mut self, line: usize, group: Option<Pid>) {
        self.lines.resize(self.lines.len().max(line + 1), None);
        self.lines[line] = group;
        if let Some((file, _)) = &self.watcher {
            let id = group.map(|group| group.as_raw_pid().to_string()).unwrap_or_default();
            let text = format!("{id:width$}\n", width = LINE_BYTES - 1);
            let _ = file.write_all_at(text.as_bytes(), (line * LINE_BYTES) as u64);
        }
    }

    fn signal(&self, signal: Signal) {
        for &group in self.lines.iter().flatten() {
            let _ = kill_process_group(group, signal);
        }
    }
}

fn roll() -> MutexGuard<'static, Roll> {
    ROLL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start_watcher() -> io::Result<(File, Child)> {
    let file = tempfile::tempfile()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", WATCHER]).env_clear().current_dir("/").process_group(0);
    shell.stdin(Stdio::piped()).stdout(file.try_clone()?).stderr(Stdio::null());
    Ok((file, shell.spawn()?))
}

/// Enters the group that `start` makes, with no suspension in between.
pub fn enter_new(start: impl FnOnce() -> io::Result<Pid>) -> io::Result<Entry> {
    let _starting = STARTING.read().unwrap_or_else(PoisonError::into_inner);
    start().map(enter)
}

pub fn enter(group: Pid) -> Entry {
    let mut roll = roll();
    let line = roll.lines.iter().position(Option::is_none).unwrap_or(roll.lines.len());
    roll.write(line, Some(group));
    Entry { group, line }
}

/// Stops every group, and the clock, until `pause` returns.
pub fn suspend(pause: impl FnOnce()) {
    let _nobody_starts = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    let roll = roll();
    clock::stopped_for(|| {
        roll.signal(Signal::STOP);
        pause();
        roll.signal(Signal::CONT);
    });
}

/// Has the watcher do its work now, so that it does not outlive us.
pub fn close() {
    if let Some((_, mut shell)) = roll().watcher.take() {
        let _ = shell.wait();
    }
}
