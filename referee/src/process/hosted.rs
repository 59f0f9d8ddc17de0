//! A host that starts the bots itself. It is given a stand-in's command in place of each bot's.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io, process, thread};

use itertools::Itertools;
use tempfile::TempDir;

use super::alone::Streams;
use super::launch::{Ended, Launch, cannot_start};
use super::stand_in::{Order, Recording, Report, STAND_IN, State, read_dialogue, read_reports};
use crate::io::tail;
use crate::model::{Halt, Stop, Utterance};
use crate::os::{guest, words};

#[derive(Debug, Clone)]
pub struct Hosted {
    /// The host's stderr includes the bots', if they shared it.
    pub host: Ended,
    /// How each seat's bot ended, if the host started it. Of several starts, this is the first with
    /// a fault, or else the slowest.
    pub bots: Vec<Option<Ended>>,
    /// The dialogue of each seat, if it was recorded.
    pub dialogues: Vec<Vec<Utterance>>,
}

/// The stand-ins for the bots of one match.
#[derive(Debug)]
pub struct StandIns {
    folder: TempDir,
    program: PathBuf,
    orders: Vec<Order>,
}

impl StandIns {
    /// `program` must call [`stand_in_if_asked`](crate::process::stand_in_if_asked) as it starts.
    pub fn new(program: &Path, bots: Vec<Launch>, recording: Recording) -> io::Result<StandIns> {
        let is_plain = |path: &Path| path.to_str().is_some_and(words::is_plain);
        let usual = std::path::absolute(env::temp_dir())?;
        let parent = if is_plain(&usual) { usual } else { guest::plain_temporary_folder() };
        let folder = tempfile::Builder::new().prefix("stickler-").tempdir_in(parent)?;
        let mut program = std::path::absolute(program)?;
        if !is_plain(&program) {
            program = guest::alias(&program, folder.path())?;
        }
        let mut stand_ins = StandIns { folder, program, orders: Vec::new() };
        for (seat, bot) in bots.into_iter().enumerate() {
            let own = bot.command.get_current_dir().map(Path::to_owned);
            let folder = own.or((!bot.is_isolated).then(env::current_dir).transpose()?);
            let (words, Launch { name, budget, .. }) = (bot.words(), bot);
            let order = Order { name, words, folder, budget, recording, referee: process::id() };
            fs::write(stand_ins.order(seat), serde_json::to_vec(&order)?)?;
            stand_ins.orders.push(order);
        }
        Ok(stand_ins)
    }

    /// The command for the bot of `seat`. It still works if joined for a shell or split on blanks.
    pub fn words(&self, seat: usize) -> Vec<String> {
        let word = |path: &Path| path.to_string_lossy().into_owned();
        vec![word(&self.program), STAND_IN.to_owned(), word(&self.order(seat))]
    }

    /// [`StandIns::words`] as one argument. The bot's own command follows, so that a referee's log
    /// shows which bot had the seat; the stand-in ignores it.
    pub fn command(&self, seat: usize) -> String {
        let own = self.orders[seat].words.iter().filter(|word| words::is_plain(word)).cloned();
        self.words(seat).into_iter().chain(own).join(" ")
    }

    fn order(&self, seat: usize) -> PathBuf {
        self.folder.path().join(seat.to_string())
    }

    /// The reports of each seat, in the order of its starts.
    fn reports(&self) -> Vec<Vec<Report>> {
        (0..self.orders.len()).map(|seat| read_reports(&self.order(seat))).collect()
    }
}

/// Runs `host`, whose arguments hold the words of `stand_ins`.
///
/// If the host's exit `rejects` the bots, a bot that crashed after the host closed its pipes counts
/// as stopped by the host. Otherwise a crash just after the host's exit still counts.
pub fn run_hosted(
    mut host: Launch,
    stand_ins: StandIns,
    streams: Streams,
    rejects: impl Fn(&Ended) -> bool,
    stop: &Stop,
) -> Result<Hosted, Halt> {
    let walls = stand_ins.orders.iter().map(|order| order.budget.wall);
    let limited = walls.filter(|&wall| wall < Duration::MAX);
    let bots_time = limited.fold(Duration::ZERO, Duration::saturating_add);
    host.budget.wall = host.budget.wall.saturating_add(bots_time);
    let host = streams.run(host, stop)?;
    let at_host_exit = stand_ins.reports();
    // Wait briefly for the bots to exit, unless they have no limits: many such bots never exit.
    for _ in (0..250).take_while(|_| !bots_time.is_zero()) {
        let is_alive = |it: &Report| matches!(it.state, State::Running(id) if guest::is_alive(id));
        if !stand_ins.reports().iter().flatten().any(is_alive) {
            break;
        }
        stop.check()?;
        thread::sleep(Duration::from_millis(2));
    }
    let (after_wait, host) = (stand_ins.reports(), host.finish()?);
    let rejected = rejects(&host);
    let (mut bots, mut dialogues) = (Vec::new(), Vec::new());
    for (seat, reports) in
        (if rejected { at_host_exit } else { after_wait }).into_iter().enumerate()
    {
        let (mut ends, Order { name, words, .. }) = (Vec::new(), &stand_ins.orders[seat]);
        for Report { state, mut ended } in reports {
            match state {
                State::Unstartable(code) => {
                    let error = code.map(io::Error::from_raw_os_error);
                    let error = error.unwrap_or(io::ErrorKind::InvalidInput.into());
                    Err(cannot_start(name, words, &error))?;
                }
                State::EndedAfterHangUp if rejected => ended.exit = None,
                _ => {}
            }
            let stderr = tail(&stand_ins.order(seat).with_extension("stderr"));
            ends.push(Ended { stderr, ..ended });
        }
        let at_fault = ends.iter().find(|ended| ended.is_fault());
        bots.push(at_fault.or(ends.iter().max_by_key(|ended| ended.cpu_us)).cloned());
        dialogues.push(read_dialogue(&stand_ins.order(seat)));
    }
    Ok(Hosted { host, bots, dialogues })
}
