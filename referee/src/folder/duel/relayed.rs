//! A game under cg-brutaltester's old protocol, in which we start the bots and carry every line.
//!
//! ```text
//! we say        ###Start 2
//! the referee   ###Input I, then lines for bot I
//!               ###Output I N, to be given N lines of bot I
//!               ###Error I TEXT
//!               ###End 1 0, the best first; digits written together tie
//! ```

use std::collections::VecDeque;
use std::io;
use std::process::Command;
use std::time::Duration;

use super::{Duel, Ending, MORE_SEATS, Seating};
use crate::engine::limits::Limits;
use crate::engine::problem::Exhibit;
use crate::engine::stop::{Halt, Stop};
use crate::engine::verdict::{Fault, Verdict};
use crate::folder::fault::fault_of;
use crate::folder::scratch::Scratch;
use crate::folder::tool::halt;
use crate::folder::wiring::{Breach, Ended, Side, Trouble};
use crate::io::text::quoted;
use crate::os::{self, Exit, Process, clock};

/// The time between looks at what a program uses.
const TICK: Duration = Duration::from_millis(20);
/// The longest line, and the most of a dialogue that is kept.
const MOST_BYTES: usize = 1 << 20;
const MOST_NOTES: usize = 5;

/// The referee or a bot.
struct Party {
    process: Process,
    heard: VecDeque<u8>,
    /// How long we have waited for it in all.
    waited: Duration,
    has_replied: bool,
}

/// Why no line came.
enum Silence {
    Late,
    Gone(Option<Exit>),
    Breach(Breach),
}

impl Party {
    fn start(command: Command) -> io::Result<Party> {
        let process = Process::spawn(command)?;
        Ok(Party { process, heard: VecDeque::new(), waited: Duration::ZERO, has_replied: false })
    }

    /// Its next line without the ending, if that comes before we have waited `until` in all.
    fn line(
        &mut self,
        until: Duration,
        limits: Option<Limits>,
        stop: &Stop,
    ) -> Result<Result<Vec<u8>, Silence>, Halt> {
        let (mut searched, mut has_exited) = (0, false);
        loop {
            if let Some(end) = self.heard.range(searched..).position(|&byte| byte == b'\n') {
                let line = Vec::from_iter(self.heard.drain(..=searched + end));
                return Ok(Ok(line
                    .strip_suffix(b"\r\n")
                    .unwrap_or(&line[..searched + end])
                    .to_vec()));
            }
            searched = self.heard.len();
            stop.check()?;
            let (started, patience) = (clock::now(), until.saturating_sub(self.waited).min(TICK));
            let spoke = self.process.wait(patience, |bytes| self.heard.extend(bytes))?;
            let before = self.waited;
            self.waited += clock::now() - started;
            let is_tick =
                before.as_nanos() / TICK.as_nanos() != self.waited.as_nanos() / TICK.as_nanos();
            let breach = limits.filter(|_| is_tick).and_then(|limits| self.breach(limits));
            if let Some(breach) = breach.or((searched > MOST_BYTES).then_some(Breach::Output)) {
                return Ok(Err(Silence::Breach(breach)));
            } else if has_exited && !spoke {
                // A last line needs no ending.
                let rest = Vec::from_iter(self.heard.drain(..));
                return Ok(if rest.is_empty() || limits.is_some() {
                    Err(Silence::Gone(self.process.exit()))
                } else {
                    Ok(rest)
                });
            } else if self.waited > until && !has_exited {
                return Ok(Err(if self.process.output_is_open() {
                    Silence::Late
                } else {
                    Silence::Gone(None)
                }));
            }
            has_exited =
                (is_tick || !self.process.output_is_open()) && self.process.exit().is_some();
        }
    }

    fn breach(&mut self, limits: Limits) -> Option<Breach> {
        let usage = self.process.usage(limits.memory_mb << 10);
        let used_mb = usage.memory_kb.unwrap_or(0).div_ceil(1024);
        let is_slow = limits.time_ms.is_some_and(|ms| usage.cpu > Duration::from_millis(ms));
        is_slow
            .then_some(Breach::Cpu)
            .or((used_mb > limits.memory_mb).then_some(Breach::Memory { used_mb }))
    }

    fn last_words(&mut self) -> String {
        let _ = self.process.wait(Duration::ZERO, |_| {});
        self.process.take_stderr()
    }
}

struct Table<'a> {
    duel: &'a Duel,
    game: &'a Seating,
    stop: &'a Stop,
    referee: Party,
    bots: [Party; 2],
    /// What each bot has yet to be sent. It is held until a reply is due, so no bot thinks off the clock.
    inputs: [Vec<u8>; 2],
    dialogue: String,
    ending: Ending,
}

pub(super) fn play(
    duel: &Duel,
    game: &Seating,
    scratch: &Scratch,
    stop: &Stop,
) -> Result<Ending, Halt> {
    let launch = duel.referee.launch(
        &[("{seed}", vec![game.seed.to_string().into()])],
        &[],
        &scratch.work,
    )?;
    let cannot_start =
        |error| halt(Trouble::CannotStart(Side::Judge, error), None, Some(&duel.referee));
    os::limits::allow_stack(duel.limits.memory_mb);
    let referee = Party::start(launch.command).map_err(cannot_start)?;
    let [first, second] = game.seats.map(|bot| {
        Party::start(duel.bots[bot].command()).map_err(|e| duel.bots[bot].cannot_start(&e))
    });
    let (inputs, dialogue, ending) = Default::default();
    let mut table =
        Table { duel, game, stop, referee, bots: [first?, second?], inputs, dialogue, ending };
    table.relay()?;
    Ok(table.finish())
}

impl Table<'_> {
    fn relay(&mut self) -> Result<(), Halt> {
        self.referee.process.send(b"###Start 2\n");
        let mut listener: Option<usize> = None;
        while self.ending.faults.iter().all(Option::is_none) {
            let line = match self.referee.line(self.duel.referee.time(), None, self.stop)? {
                Ok(line) => line,
                Err(Silence::Gone(Some(exit))) => {
                    return Err(self.breakdown(&format!("{exit} before ###End")));
                }
                Err(Silence::Breach(_)) => return Err(self.breakdown("wrote a line of over 1 MiB")),
                Err(_) => return Err(self.breakdown(&self.duel.referee.ending(&Ended::default()))),
            };
            self.record("judge", &line);
            let Some(order) = line.strip_prefix(b"###").map(String::from_utf8_lossy) else {
                listener
                    .iter()
                    .for_each(|&seat| self.inputs[seat].extend(line.iter().chain(b"\n")));
                if self.inputs.iter().any(|input| input.len() > 64 * MOST_BYTES) {
                    return Err(
                        self.breakdown("wrote over 64 MiB for a bot without asking for a reply")
                    );
                }
                continue;
            };
            let words = Vec::from_iter(order.split_whitespace());
            let number = |place: usize| words.get(place)?.parse::<usize>().ok();
            match (words.first().copied(), number(1), number(2)) {
                (Some("End"), ..) => return self.end(&words[1..]),
                (Some("Input" | "Output"), Some(2..), _) => return Err(self.breakdown(MORE_SEATS)),
                (Some("Input"), Some(seat), _) => listener = Some(seat),
                (Some("Output"), Some(seat), Some(lines)) => {
                    listener = None;
                    self.ending.faults[seat] = self.ask(seat, lines)?;
                }
                (Some("Error"), ..) => self.note(&order),
                // A board may have walls of #.
                _ if listener.is_some() && !order.starts_with(|c: char| c.is_ascii_uppercase()) => {
                    listener
                        .iter()
                        .for_each(|&seat| self.inputs[seat].extend(line.iter().chain(b"\n")));
                }
                _ => {
                    return Err(self.breakdown(&format!(
                        "wrote {}, which is no order",
                        quoted(&format!("###{order}"))
                    )));
                }
            }
        }
        Ok(())
    }

    /// Gives the referee so many of a bot's lines, or tells why it cannot.
    fn ask(&mut self, seat: usize, lines: usize) -> Result<Option<Fault>, Halt> {
        let (bot, limits) = (&mut self.bots[seat], self.duel.limits);
        bot.process.send(&std::mem::take(&mut self.inputs[seat]));
        let reply_ms =
            self.duel.reply_ms[usize::from(std::mem::replace(&mut bot.has_replied, true))];
        let (in_all, due) = (
            Duration::from_millis(limits.first_turn_ms),
            reply_ms.map(|ms| bot.waited + Duration::from_millis(ms)),
        );
        let due = due.filter(|&due| due < in_all);
        for _ in 0..lines {
            let fault =
                match self.bots[seat].line(due.unwrap_or(in_all), Some(limits), self.stop)? {
                    Ok(line) => {
                        self.record("bot", &line);
                        self.referee.process.send(&[&line[..], b"\n"].concat());
                        continue;
                    }
                    Err(Silence::Gone(exit)) => {
                        let how =
                            exit.map_or("closed its output".to_owned(), |exit| exit.to_string());
                        Some(Fault::new(
                            Verdict::Crash,
                            "crash",
                            format!("the bot {how} while a reply was due"),
                        ))
                    }
                    Err(Silence::Late) if due.is_some() => Some(Fault::new(
                        Verdict::Timeout,
                        "slow",
                        format!("no reply within {} ms", reply_ms.unwrap_or(0)),
                    )),
                    Err(Silence::Late) => self.fault(seat, Breach::Wall),
                    Err(Silence::Breach(breach)) => self.fault(seat, breach),
                };
            return Ok(fault);
        }
        Ok(None)
    }

    fn fault(&mut self, seat: usize, breach: Breach) -> Option<Fault> {
        let cpu_us = self.bots[seat].process.usage(u64::MAX).cpu.as_micros() as u64;
        fault_of(
            &Ended { breach: Some(breach), cpu_us, ..Ended::default() },
            self.duel.limits,
            MOST_BYTES as u64,
            true,
        )
    }

    fn end(&mut self, places: &[&str]) -> Result<(), Halt> {
        let rank = |seat| places.iter().position(|place| place.contains(seat));
        match (rank('0'), rank('1'), places.concat().len()) {
            (Some(first), Some(second), 2) => self.ending.ranks = [first as i64, second as i64],
            _ if rank('2').is_some() => return Err(self.breakdown(MORE_SEATS)),
            _ => return Err(self.breakdown("gave no result: ###End must name 0 and 1")),
        }
        for seat in 0..2 {
            let breach = self.bots[seat].breach(self.duel.limits);
            self.ending.faults[seat] = breach.and_then(|breach| self.fault(seat, breach));
        }
        Ok(())
    }

    /// Keeps what follows `###` in an error.
    fn note(&mut self, order: &str) {
        let error = order.strip_prefix("Error ").and_then(|rest| rest.split_once(' '));
        let error = error.and_then(|(seat, text)| {
            Some((self.game.seats.get(seat.parse::<usize>().ok()?)?, text))
        });
        if let Some((bot, text)) = error.filter(|_| self.ending.notes.len() < MOST_NOTES) {
            self.ending.notes.push(format!(
                "the referee says of bot {}: {}",
                bot + 1,
                quoted(text)
            ));
        }
    }

    fn record(&mut self, speaker: &str, line: &[u8]) {
        if self.duel.keeps_logs && self.dialogue.len() < MOST_BYTES {
            self.dialogue += &format!("{speaker}> {}\n", String::from_utf8_lossy(line));
            self.dialogue +=
                if self.dialogue.len() < MOST_BYTES { "" } else { "[… the rest is cut …]\n" };
        }
    }

    fn breakdown(&mut self, what: &str) -> Halt {
        self.duel.breakdown(what, &self.referee.last_words(), self.game)
    }

    fn finish(mut self) -> Ending {
        let words = self.referee.last_words();
        words
            .lines()
            .filter_map(|line| line.strip_prefix("###"))
            .for_each(|order| self.note(order));
        let stderr = |(bot, number): (&mut Party, usize)| {
            (format!("stderr of bot {}", number + 1), bot.last_words())
        };
        let texts =
            [("dialogue".to_owned(), self.dialogue), ("the referee's words".to_owned(), words)];
        let texts = texts.into_iter().chain(self.bots.iter_mut().zip(self.game.seats).map(stderr));
        let exhibits = texts
            .filter(|(_, text)| !text.is_empty())
            .map(|(title, text)| Exhibit::ending(title, text));
        Ending { exhibits: exhibits.collect(), ..self.ending }
    }
}
