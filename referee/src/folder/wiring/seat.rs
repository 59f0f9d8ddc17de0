//! The process that a host starts in place of a bot. It runs the bot on its own streams, holds it to
//! its budget, reports, and ends as the bot did.
//!
//! The seat keeps the streams open until it has reported, so a host cannot learn of a crash, and
//! kill the seat, before the crash is on file. A report that still says "running" thus means that
//! the host killed a bot which had done no wrong.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use super::dialogue::{Speaker, Transcript, pass_on};
use super::watched::{Ticker, Watched};
use super::{Budget, Ended, Launch};
use crate::engine::bot::Bot;
use crate::os::Activity::{Listening, Running, Sleeping};
use crate::os::{self, Exit, PipeId, guest};

/// The first argument of a seat.
pub(super) const WORD: &str = "take-seat";
/// The status of a seat whose bot was stopped or never started.
const FAILED: i32 = 1;
/// How long a host that has closed the bot's input may take to close its output too.
const HANGING_UP: Duration = Duration::from_millis(200);
/// How long a host may take to read what the bot wrote last.
const LAST_OUTPUT: Duration = Duration::from_secs(5);
/// The least change in the bot's wait for a processor that is reported.
const QUEUED_STEP_US: u64 = 5000;
/// A file of a bot's stderr starts afresh at this size, since only its end is shown.
const STDERR_BYTES: u64 = 16 << 20;

/// If this file is there, it gets the bot's stderr instead of the host.
pub(super) fn stderr_file(order: &Path) -> PathBuf {
    order.with_extension("stderr")
}

/// The file that gets the bot's dialogue, if that is recorded.
pub(super) fn transcript_file(order: &Path) -> PathBuf {
    order.with_extension("talk")
}

/// What a seat is to run.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    program: OsString,
    arguments: Vec<OsString>,
    /// Without one, each start of the bot gets an empty folder.
    folder: Option<OsString>,
    /// Whether the bot's dialogue passes through the seat, to be recorded.
    is_recorded: bool,
    budget: Budget,
    referee: u32,
}

impl Order {
    pub fn of(Launch { command, budget }: &Launch, is_recorded: bool) -> Order {
        Order {
            program: command.get_program().into(),
            arguments: command.get_args().map(Into::into).collect(),
            folder: command.get_current_dir().map(Into::into),
            is_recorded,
            budget: *budget,
            referee: process::id(),
        }
    }

    /// `path` is that of the order's own file.
    fn launch(self, path: &Path) -> io::Result<Launch> {
        let empty = || tempfile::tempdir_in(path.with_file_name("")).map(|it| it.keep().into());
        let mut command = Bot::new("", self.program, &[]).command();
        command.args(self.arguments).current_dir(self.folder.map_or_else(empty, Ok)?);
        Ok(Launch { command, budget: self.budget })
    }
}

/// What became of one start of a bot.
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub state: State,
    pub ended: Ended,
}

#[derive(Serialize, Deserialize)]
pub(super) enum State {
    /// With the system's code for the cause.
    Unstartable(Option<i32>),
    /// With the seat's process ID.
    Running(u32),
    Ended,
    /// It ended after the host had hung up.
    Deserted,
}

impl Report {
    fn path(order: &Path, start: usize) -> PathBuf {
        order.with_extension(start.to_string())
    }

    /// Each is the last whole line of its file.
    pub fn read_all(order: &Path) -> io::Result<Vec<Report>> {
        let mut reports = Vec::new();
        for start in 0.. {
            let text = match fs::read_to_string(Report::path(order, start)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                text => text?,
            };
            reports.extend(text.lines().rev().find_map(|line| serde_json::from_str(line).ok()));
        }
        Ok(reports)
    }

    /// The file for the next start of `order`.
    fn create(order: &Path) -> io::Result<fs::File> {
        let mut start = 0;
        loop {
            match fs::File::create_new(Report::path(order, start)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => start += 1,
                file => return file,
            }
        }
    }
}

/// If this process was started as a seat, serves as one and never returns.
pub fn serve_if_asked() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|word| word == WORD)
        && let Some(order) = arguments.next()
    {
        let exit = serve(Path::new(&order)).unwrap_or_else(|error| {
            let _ = writeln!(io::stderr(), "stickler cannot run the bot: {error}");
            None
        });
        guest::exit_as(&exit.unwrap_or(Exit::Code { code: FAILED }));
    }
}

fn serve(path: &Path) -> io::Result<Option<Exit>> {
    let order: Order = serde_json::from_slice(&fs::read(path)?)?;
    let mut file = Report::create(path)?;
    let mut report = |state, ended| {
        file.write_all((serde_json::to_string(&Report { state, ended })? + "\n").as_bytes())
    };
    let referee = order.referee;
    let pipes = [PipeId::of(&io::stdin()), PipeId::of(&io::stdout())];
    let pipes = Vec::from_iter(pipes.into_iter().flatten());
    report(State::Running(process::id()), Ended::default())?;
    let (is_recorded, aside) = (order.is_recorded, stderr_file(path));
    let mut launch = order.launch(path)?;
    let inputs = Arc::new(AtomicUsize::new(0));
    let output_ends =
        is_recorded.then(|| record(&mut launch.command, path, &inputs)).transpose()?;
    if let Ok(file) = fs::File::options().append(true).open(&aside) {
        launch.command.stderr(file);
    }
    let mut bot = match Watched::start_guest(launch) {
        Ok(bot) => bot,
        Err(error) => {
            report(State::Unstartable(error.raw_os_error()), Ended::default())?;
            return Err(error);
        }
    };
    let (mut ticker, mut reported) = (Ticker::start(), Ended::default());
    while bot.ended().is_none() {
        Watched::wait(&mut [&mut bot], ticker.patience())?;
        bot.notice_exit()?;
        let Some(tick) = ticker.tick() else { continue };
        if fs::metadata(&aside).is_ok_and(|file| file.len() > STDERR_BYTES) {
            fs::File::create(&aside)?;
        }
        if inputs.swap(0, Relaxed) > 0 {
            bot.queued = Duration::ZERO;
        }
        let is_idle = match bot.sample(&pipes) {
            None | Some(Running) => false,
            Some(Listening) => !matches!(guest::host_activity(referee, &pipes), Running | Sleeping),
            Some(_) => true,
        };
        bot.charge(tick, is_idle)?;
        // Only growth of a sixteenth is news, which keeps the file short.
        let so_far = bot.so_far();
        let is_news = so_far.wall_us > reported.wall_us + reported.wall_us / 16
            || so_far.queued_us.abs_diff(reported.queued_us) > QUEUED_STEP_US;
        if bot.ended().is_none() && is_news {
            reported = so_far;
            report(State::Running(process::id()), reported.clone())?;
        }
    }
    let ended = Ended { had_no_input: os::is_hung_up(&io::stdin()), ..bot.finish()? };
    let exit = ended.exit.clone();
    output_ends.inspect(|ends| _ = ends.recv_timeout(LAST_OUTPUT));
    if ended.is_fault() && (ended.had_no_input || guest::output_is_refused(Duration::ZERO)) {
        report(State::Deserted, ended.clone())?;
        // A host that still reads had merely sent all of the input.
        if guest::output_is_refused(HANGING_UP) {
            return Ok(exit);
        }
    }
    report(State::Ended, ended).map(|()| exit)
}

/// Puts a thread between the host and each of the bot's streams, to write the transcript and count the
/// `inputs`. The result hangs up once all of the bot's output has been passed on.
fn record(
    bot: &mut Command,
    order: &Path,
    inputs: &Arc<AtomicUsize>,
) -> io::Result<mpsc::Receiver<()>> {
    let ((its_stdin, stdin), (stdout, its_stdout)) = (os::pipe()?, os::pipe()?);
    bot.stdin(its_stdin).stdout(its_stdout);
    let file = fs::File::options().append(true).create(true).open(transcript_file(order))?;
    let (same_file, inputs, (working, done)) =
        (file.try_clone()?, Arc::clone(inputs), mpsc::channel());
    thread::Builder::new().spawn(move || {
        pass_on(io::stdin(), stdin, |bytes| {
            inputs.fetch_add(1, Relaxed);
            Transcript::append(&file, Speaker::Judge, bytes);
        })
    })?;
    thread::Builder::new().spawn(move || {
        let _working = working;
        pass_on(stdout, io::stdout(), |bytes| Transcript::append(&same_file, Speaker::Bot, bytes))
    })?;
    Ok(done)
}
