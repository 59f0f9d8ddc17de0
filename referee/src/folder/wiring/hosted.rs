//! A host that starts the bots itself.
//!
//! It is given the words of a [`seat`](super::seat) in place of each bot's. We meet the seats only
//! through files in a folder of the match's own: an order for each, and a report for each start.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io, thread};

use tempfile::TempDir;

use super::seat::{self, Order, Report, State};
use super::{Ended, Launch, Side, Transcript, Trouble, between_files};
use crate::engine::bot::Bot;
use crate::engine::stop::Stop;
use crate::folder::exhibits::tail;
use crate::io::files::check_space;
use crate::os::{guest, words};

/// How a host and its bots ended.
#[derive(Debug, Clone)]
pub struct Hosted {
    /// The host. Its stderr holds that of the bots too, if it let them share it.
    pub host: Ended,
    /// The bot of each seat, if the host started it. Of several starts it is the first at fault,
    /// or else the slowest.
    pub bots: Vec<Option<Ended>>,
    /// The dialogue of each seat, if it was recorded.
    pub(crate) transcripts: Vec<Transcript>,
}

/// The places of one match's bots.
#[derive(Debug)]
pub struct Seats {
    folder: TempDir,
    program: PathBuf,
    count: usize,
    /// The time that the bots may take together.
    wall: Duration,
}

impl Seats {
    /// `program` must call [`seat::serve_if_asked`] as it starts. If the bots `are_recorded`, their
    /// dialogues pass through it.
    pub fn new(program: &Path, bots: Vec<Launch>, are_recorded: bool) -> io::Result<Seats> {
        let usual = std::path::absolute(env::temp_dir())?;
        let parent = if is_plain(&usual) { usual } else { guest::plain_temporary_folder() };
        let folder = tempfile::Builder::new().prefix("stickler-").tempdir_in(parent)?;
        let mut program = std::path::absolute(program)?;
        if !is_plain(&program) {
            program = guest::alias(&program, folder.path())?;
        }
        let limited = bots.iter().map(|bot| bot.budget.wall).filter(|&wall| wall < Duration::MAX);
        let wall = limited.fold(Duration::ZERO, Duration::saturating_add);
        let seats = Seats { folder, program, count: bots.len(), wall };
        for (seat, bot) in bots.iter().enumerate() {
            fs::write(seats.order(seat), serde_json::to_vec(&Order::of(bot, are_recorded))?)?;
        }
        Ok(seats)
    }

    /// What starts the bot of `seat`, also when joined for a shell or split on blanks.
    pub fn words(&self, seat: usize) -> Vec<String> {
        let word = |path: &Path| path.to_string_lossy().into_owned();
        vec![word(&self.program), seat::WORD.to_owned(), word(&self.order(seat))]
    }

    /// Keeps what the bot of `seat` writes to stderr from the host, for its own [`Ended::stderr`].
    pub fn set_stderr_aside(&self, seat: usize) -> io::Result<()> {
        fs::File::create(seat::stderr_file(&self.order(seat))).map(drop)
    }

    /// Those words as one argument. After them, where the seat ignores them, stand the `bot`'s own,
    /// so that a referee's log shows who sat there.
    pub fn command(&self, seat: usize, bot: &Bot) -> String {
        let own = bot.words().into_iter().filter(|word| words::is_plain(word));
        Vec::from_iter(self.words(seat).into_iter().chain(own)).join(" ")
    }

    fn order(&self, seat: usize) -> PathBuf {
        self.folder.path().join(seat.to_string())
    }

    /// Those of each seat, in the order of their starts.
    fn reports(&self) -> io::Result<Vec<Vec<Report>>> {
        (0..self.count).map(|seat| Report::read_all(&self.order(seat))).collect()
    }
}

fn is_plain(path: &Path) -> bool {
    path.to_str().is_some_and(words::is_plain)
}

/// Runs `host`, whose arguments hold the words of `seats`, from `stdin` into `stdout`.
///
/// If its end `rejects` the bots, one that crashed after the host had hung up on it counts as
/// stopped by the host. If not, a crash just after the host's own end still counts.
pub fn hosted(
    mut host: Launch,
    seats: Seats,
    stdin: Option<&Path>,
    stdout: &Path,
    rejects: impl Fn(&Ended) -> bool,
    stop: &Stop,
) -> Result<Hosted, Trouble> {
    host.budget.wall = host.budget.wall.saturating_add(seats.wall);
    let mut host = between_files(host, Side::Judge, stdin, stdout, stop)?;
    host.await_exit(stop)?;
    let at_its_exit = seats.reports()?;
    await_bots(&seats, stop)?;
    let at_last = seats.reports()?;
    let host = host.finish()?;
    check_space(stdout)?;
    let rejected = rejects(&host);
    let reports = if rejected { at_its_exit } else { at_last };
    let ends = reports.into_iter().enumerate().map(|(seat, reports)| {
        let mut ends = Vec::new();
        for Report { state, mut ended } in reports {
            match state {
                State::Unstartable(code) => {
                    let error = code
                        .map_or(io::ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error);
                    return Err(Trouble::CannotStart(Side::Bot(seat), error));
                }
                State::Deserted if rejected => ended.exit = None,
                _ => {}
            }
            ended.stderr = tail(&seat::stderr_file(&seats.order(seat)));
            ends.push(ended);
        }
        let at_fault = ends.iter().find(|ended| ended.is_fault());
        Ok(at_fault.or(ends.iter().max_by_key(|ended| ended.cpu_us)).cloned())
    });
    let transcript = |seat| Transcript::read(&seat::transcript_file(&seats.order(seat)));
    let transcripts = (0..seats.count).map(transcript).collect();
    Ok(Hosted { bots: ends.collect::<Result<_, _>>()?, host, transcripts })
}

/// Bots without limits are the host's affair, and many of them never exit.
fn await_bots(seats: &Seats, stop: &Stop) -> Result<(), Trouble> {
    const LOOKS: usize = 250;
    const BETWEEN_LOOKS: Duration = Duration::from_millis(2);
    for _ in 0..LOOKS {
        let is_there =
            |report: &Report| matches!(report.state, State::Running(id) if guest::is_alive(id));
        if seats.wall.is_zero() || !seats.reports()?.iter().flatten().any(is_there) {
            break;
        }
        stop.check()?;
        thread::sleep(BETWEEN_LOOKS);
    }
    Ok(())
}
