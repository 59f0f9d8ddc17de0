//! The process that a host starts in place of a bot. It runs the bot, holds it to its budget,
//! reports how it ended, and then ends in the same way.
//!
//! The run and the stand-in communicate only through files that share a stem:
//!
//! ```text
//! 0          the order: what to run
//! 0.0, 0.1   the reports of each start, a line of JSON each
//! 0.stderr   the bot's stderr, if the order keeps that from the host
//! 0.talk     its dialogue, if the order asks for that
//! ```
//!
//! The stand-in keeps its streams open until it has reported. So a host cannot notice a crash, and
//! kill the stand-in, before the crash is recorded. If the last report says "running", the host
//! killed a bot that had no fault.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::dialogue::{Dialogue, Relay};
use super::launch::{Budget, Ended, Launch};
use super::supervisor::{Process, Ticker};
use crate::model::{Speaker, Utterance};
use crate::os::Activity::{Listening, Running, Sleeping};
use crate::os::{self, Exit, PipeId, guest};

/// The first argument of a stand-in.
pub(super) const STAND_IN: &str = "take-seat";
/// How long a host that has closed the bot's input may take to close its output too.
const HANGING_UP: Duration = Duration::from_millis(200);
/// The least change in the bot's wait for a processor that is reported.
const QUEUED_STEP_US: u64 = 5000;
/// At this size the stderr file is emptied, and the dialogue file stops growing.
const FILE_BYTES: u64 = 16 << 20;

/// What a stand-in is to run.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub name: String,
    pub words: Vec<String>,
    /// Without one, each start of the bot gets an empty folder.
    pub folder: Option<PathBuf>,
    pub budget: Budget,
    pub recording: Recording,
    /// The ID of the run's process.
    pub referee: u32,
}

/// What a stand-in keeps of its bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recording {
    Nothing,
    /// The bot's stderr, which the host then never sees.
    Stderr,
    Dialogue,
}

/// The state of one start of a bot.
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub state: State,
    pub ended: Ended,
}

#[derive(Serialize, Deserialize)]
pub(super) enum State {
    /// With the system's code for the cause.
    Unstartable(Option<i32>),
    /// With the stand-in's process ID.
    Running(u32),
    Ended,
    /// The bot ended after the host had hung up.
    EndedAfterHangUp,
}

/// The last whole report of each start of `order`.
pub(super) fn read_reports(order: &Path) -> Vec<Report> {
    let read = |start: usize| fs::read(order.with_extension(start.to_string())).ok();
    let parse = |line: &[u8]| serde_json::from_slice(line).ok();
    let files = (0..).map_while(read);
    files.filter_map(|file| file.rsplit(|&it| it == b'\n').find_map(parse)).collect()
}

/// The recorded dialogue of `order`. Each part is its speaker, its length in four bytes, and its bytes.
pub(super) fn read_dialogue(order: &Path) -> Vec<Utterance> {
    let file = fs::read(order.with_extension("talk")).unwrap_or_default();
    let (mut rest, mut dialogue) = (&file[..], Dialogue::long());
    while let Some(([speaker, length @ ..], after)) = rest.split_first_chunk::<5>()
        && let Some((bytes, after)) = after.split_at_checked(u32::from_le_bytes(*length) as usize)
    {
        dialogue.hear([Speaker::Bot, Speaker::Judge][usize::from(*speaker != 0)], bytes);
        rest = after;
    }
    dialogue.into_lines()
}

/// If this process was started as a stand-in, serves as one and never returns. A program that
/// plays under hosts must call this first.
pub fn stand_in_if_asked() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|word| word == STAND_IN)
        && let Some(order) = arguments.next()
    {
        let exit = serve(Path::new(&order)).unwrap_or_else(|error| {
            let _ = writeln!(io::stderr(), "stickler cannot run the bot: {error}");
            None
        });
        guest::exit_as(&exit.unwrap_or(Exit::Code { code: 1 }));
    }
}

fn serve(path: &Path) -> io::Result<Option<Exit>> {
    let Order { name, words, folder, budget, recording, referee } =
        serde_json::from_slice(&fs::read(path)?)?;
    let create = |start: usize| File::create_new(path.with_extension(start.to_string()));
    let is_taken = |file: &io::Result<File>| {
        file.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::AlreadyExists)
    };
    let mut file = (0..).map(create).find(|file| !is_taken(file)).expect("the range has no end")?;
    let mut report = |state, ended| {
        file.write_all((serde_json::to_string(&Report { state, ended })? + "\n").as_bytes())
    };
    report(State::Running(process::id()), Ended::default())?;
    let pipes = [PipeId::of(&io::stdin()), PipeId::of(&io::stdout())];
    let pipes = Vec::from_iter(pipes.into_iter().flatten());
    // The run removes this folder, since the host may kill us before we could.
    let empty = || tempfile::tempdir_in(path.with_file_name("")).map(|folder| folder.keep());
    std::env::set_current_dir(folder.map_or_else(empty, Ok)?)?;
    let (mut launch, stderr) = (Launch::new(name, &words, budget), path.with_extension("stderr"));
    launch.forbid_unbuffered_python();
    let (has_new_input, mut output) = (Arc::new(AtomicBool::new(false)), None);
    match recording {
        Recording::Nothing => {}
        Recording::Stderr => _ = launch.command.stderr(appending(&stderr)?),
        Recording::Dialogue => output = Some(record(&mut launch.command, path, &has_new_input)?),
    }
    let mut bot = match Process::start_guest(launch) {
        Ok(bot) => bot,
        Err(error) => {
            report(State::Unstartable(error.raw_os_error()), Ended::default())?;
            return Err(error);
        }
    };
    let (mut ticker, mut reported) = (Ticker::start(), Ended::default());
    while bot.ended.is_none() {
        Process::wait(&mut [&mut bot], ticker.time_left())?;
        bot.notice_exit()?;
        let Some(tick) = ticker.tick() else { continue };
        if fs::metadata(&stderr).is_ok_and(|file| file.len() > FILE_BYTES) {
            File::create(&stderr)?;
        }
        if has_new_input.swap(false, Relaxed) {
            bot.queued = Duration::ZERO;
        }
        let is_idle = match bot.sample(&pipes) {
            None | Some(Running) => false,
            Some(Listening) => !matches!(guest::host_activity(referee, &pipes), Running | Sleeping),
            Some(_) => true,
        };
        bot.charge(tick, is_idle)?;
        // Only a notable change is reported, which keeps the file short.
        let so_far = bot.so_far();
        let is_notable = so_far.wall_us > reported.wall_us + reported.wall_us / 16
            || so_far.queued_us.abs_diff(reported.queued_us) > QUEUED_STEP_US;
        if bot.ended.is_none() && is_notable {
            reported = so_far;
            report(State::Running(process::id()), reported.clone())?;
        }
    }
    let ended = Ended { had_no_input: os::is_hung_up(&io::stdin()), ..bot.finish()? };
    let exit = ended.exit.clone();
    output.into_iter().for_each(Relay::finish);
    if ended.is_fault() && (ended.had_no_input || guest::output_is_refused(Duration::ZERO)) {
        report(State::EndedAfterHangUp, ended.clone())?;
        // If the host is still reading, it closed the input only because it had sent all of it.
        if guest::output_is_refused(HANGING_UP) {
            return Ok(exit);
        }
    }
    report(State::Ended, ended).map(|()| exit)
}

fn appending(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Relays both of the bot's streams, to write its dialogue. Returns the relay of its output.
fn record(bot: &mut Command, order: &Path, has_new_input: &Arc<AtomicBool>) -> io::Result<Relay> {
    let ((its_stdin, stdin), (stdout, its_stdout)) = (os::pipe()?, os::pipe()?);
    bot.stdin(its_stdin).stdout(its_stdout);
    let writer = |speaker: Speaker| {
        let mut file = appending(&order.with_extension("talk"))?;
        let has_new_input = Arc::clone(has_new_input);
        io::Result::Ok(move |bytes: &[u8]| {
            has_new_input.fetch_or(speaker == Speaker::Judge, Relaxed);
            // One write for each part, so that the two threads' parts never mix.
            let part = [&[speaker as u8], &(bytes.len() as u32).to_le_bytes()[..], bytes].concat();
            if file.metadata().is_ok_and(|file| file.len() < FILE_BYTES) {
                let _ = file.write_all(&part);
            }
        })
    };
    Relay::start(io::stdin(), stdin, writer(Speaker::Judge)?)?;
    Relay::start(stdout, io::stdout(), writer(Speaker::Bot)?)
}
