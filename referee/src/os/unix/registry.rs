//! A registry of the process groups that we have started, so that they stop and die with us.
//!
//! If we are killed, a watchdog shell kills them. It sleeps on a pipe that only we hold, and when
//! that pipe closes, it reads the groups from an unnamed file, one to a line. So registering a
//! group costs one write, and wakes no process.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use parking_lot::{Mutex, RwLock};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::os::clock;

/// The watchdog reads the file through its stdout, since a child is given only three descriptors.
const WATCHDOG: &str =
    r#"read -r _; while read -r group; do [ "$group" ] && kill -s KILL -- "-$group"; done <&1"#;
const LINE_BYTES: usize = 16;

struct Registry {
    lines: Vec<Option<Pid>>,
    watchdog: Option<(File, Child)>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { lines: Vec::new(), watchdog: None });
/// Held for reading while a new group exists but is not yet registered.
static STARTING: LazyLock<RwLock<()>> = LazyLock::new(|| {
    // Without a shell or a temporary folder there is no watchdog, but all other clean-up works.
    REGISTRY.lock().watchdog = start_watchdog().ok();
    RwLock::new(())
});

/// A registered group. Dropping this unregisters it.
pub struct Entry {
    pub group: Pid,
    line: usize,
}

impl Drop for Entry {
    fn drop(&mut self) {
        REGISTRY.lock().write(self.line, None);
    }
}

impl Registry {
    fn write(&mut self, line: usize, group: Option<Pid>) {
        self.lines.resize(self.lines.len().max(line + 1), None);
        self.lines[line] = group;
        if let Some((file, _)) = &self.watchdog {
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

fn start_watchdog() -> io::Result<(File, Child)> {
    let file = tempfile::tempfile()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", WATCHDOG]).env_clear().current_dir("/").process_group(0);
    shell.stdin(Stdio::piped()).stdout(file.try_clone()?).stderr(Stdio::null());
    Ok((file, shell.spawn()?))
}

/// Registers the group that `start` creates. Ctrl-Z cannot take effect between the two steps.
pub fn register_new(start: impl FnOnce() -> io::Result<Pid>) -> io::Result<Entry> {
    let _starting = STARTING.read();
    start().map(register)
}

pub fn register(group: Pid) -> Entry {
    let mut registry = REGISTRY.lock();
    let line = registry.lines.iter().position(Option::is_none).unwrap_or(registry.lines.len());
    registry.write(line, Some(group));
    Entry { group, line }
}

/// Stops every group, and the clock, until `pause` returns.
pub fn suspend(pause: impl FnOnce()) {
    let _nobody_starts = STARTING.write();
    let registry = REGISTRY.lock();
    clock::stopped_for(|| {
        registry.signal(Signal::STOP);
        pause();
        registry.signal(Signal::CONT);
    });
}

/// Makes the watchdog do its work now, so that it does not outlive us.
pub fn close() {
    if let Some((_, mut shell)) = REGISTRY.lock().watchdog.take() {
        let _ = shell.wait();
    }
}
