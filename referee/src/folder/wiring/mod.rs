//! The ways to wire programs together, and the limits on each of them.
//!
//! ```text
//! alone     file ──► program ──► file
//! talk      bot ◄──► judge
//! hosted    file ──► host ──► file
//!                     └─► seat ─► bot
//! ```
//!
//! They tell how each program ended, and know nothing of conventions or verdicts.

mod dialogue;
mod hosted;
pub mod seat;
mod talk;
mod watched;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub(super) use dialogue::Transcript;
pub use dialogue::{Dialogue, Said, Speaker};
pub use hosted::{Hosted, Seats, hosted};
use serde::{Deserialize, Serialize};
pub use talk::{Talk, talk};
pub(super) use watched::Watched;

use crate::engine::stop::{Halt, Stop};
use crate::io::files::check_space;
use crate::os::Exit;

/// A program that is ready to start.
#[derive(Debug)]
pub struct Launch {
    /// Its program, arguments and folder, in our own environment. The wiring sets its streams.
    pub command: Command,
    /// What it may use.
    pub budget: Budget,
}

/// What a program and its children may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    /// Processor time.
    pub cpu: Option<Duration>,
    /// Its own time on the clock, which leaves out waiting for a processor or for a busy partner.
    pub wall: Duration,
    /// Resident memory. The stack may grow as large.
    pub memory_mb: Option<u64>,
    /// What it writes to its output file, to a judge that has gone, or in a flood to one that reads.
    pub output_bytes: Option<u64>,
}

impl Budget {
    /// For a bot that its host times.
    pub const UNLIMITED: Budget = Budget::wall(Duration::MAX);

    /// No limit but on its time.
    pub const fn wall(wall: Duration) -> Budget {
        Budget { cpu: None, wall, memory_mb: None, output_bytes: None }
    }
}

/// The part of a [`Budget`] that was exceeded: of several, the first here.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Breach {
    /// Too much processor time.
    Cpu,
    /// Too long on the clock.
    Wall,
    /// Too much memory.
    Memory {
        /// The use that was seen.
        used_mb: u64,
    },
    /// Too much output.
    Output,
}

/// How a program ended.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ended {
    /// `None` if it was stopped: for a breach, or because its judge was done with it.
    pub exit: Option<Exit>,
    /// It counts however the program exited.
    pub breach: Option<Breach>,
    /// Its processor time and that of its children.
    pub cpu_us: u64,
    /// The time from its start to its end.
    pub wall_us: u64,
    /// Its most memory; `None` if it was too brief and small to be measured.
    pub peak_kb: Option<u64>,
    /// How long it waited for a processor. Under a host, that is since its last input.
    pub queued_us: u64,
    /// The bytes that it wrote to stderr.
    pub stderr_bytes: u64,
    /// Whether a host had closed its input by then.
    pub had_no_input: bool,
    /// The start and end of its stderr.
    pub stderr: String,
}

impl Ended {
    /// Its exit code, if it has one.
    pub fn code(&self) -> Option<i32> {
        match self.exit {
            Some(Exit::Code { code }) => Some(code),
            _ => None,
        }
    }

    /// Whether it exited with 0, within its budget.
    pub fn is_clean(&self) -> bool {
        self.breach.is_none() && self.code() == Some(0)
    }

    /// Whether it broke its budget, or ended badly by itself.
    pub fn is_fault(&self) -> bool {
        self.breach.is_some() || self.exit.is_some() && !self.is_clean()
    }
}

/// One of the programs of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The bot in this seat, or a program that runs alone.
    Bot(usize),
    /// The interactor or host.
    Judge,
}

/// Why programs were not run to their end.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// A program could not be started.
    #[error("cannot start the program: {1}")]
    CannotStart(Side, io::Error),
    /// The input could not be opened, or the output made.
    #[error("cannot open {0}: {1}")]
    File(PathBuf, io::Error),
    /// The run is being stopped, or the system refused us something.
    #[error(transparent)]
    Halt(#[from] Halt),
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Trouble {
        Trouble::Halt(error.into())
    }
}

/// Runs one program from the file `stdin`, or from no input, into the file `stdout`.
pub fn alone(
    launch: Launch,
    stdin: Option<&Path>,
    stdout: &Path,
    stop: &Stop,
) -> Result<Ended, Trouble> {
    alone_writing(launch, stdin, stdout, None, stop)
}

/// Like [`alone`]. The file `written`, which the program opens itself, counts as its output too.
pub fn alone_writing(
    launch: Launch,
    stdin: Option<&Path>,
    stdout: &Path,
    written: Option<&Path>,
    stop: &Stop,
) -> Result<Ended, Trouble> {
    let written = written.map(create).transpose()?;
    let mut program = between_files(launch, Side::Bot(0), stdin, stdout, stop)?;
    program.outputs.extend(written);
    program.await_exit(stop)?;
    let ended = program.finish()?;
    check_space(stdout)?;
    Ok(ended)
}

fn create(path: &Path) -> Result<File, Trouble> {
    File::create(path).map_err(|e| Trouble::File(path.into(), e))
}

/// The program gets the files themselves, so their size costs us neither time nor memory.
fn between_files(
    mut launch: Launch,
    side: Side,
    stdin: Option<&Path>,
    stdout: &Path,
    stop: &Stop,
) -> Result<Watched, Trouble> {
    stop.check()?;
    let input = stdin.map(|path| File::open(path).map_err(|e| Trouble::File(path.into(), e)));
    let input = input.transpose()?.map_or_else(Stdio::null, Stdio::from);
    let output = create(stdout)?;
    launch.command.stdin(input).stdout(output.try_clone()?);
    let mut program = Watched::start(launch, side)?;
    program.outputs.push(output);
    Ok(program)
}
