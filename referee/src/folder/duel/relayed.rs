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
use crate::engine::stop::{Halt, Stop};
use crate::engine::verdict::{Fault, Verdict};
use crate::folder::fault::fault_of;
use crate::folder::scratch::Scratch;
use crate::folder::tool::value;
use crate::folder::wiring::{Breach, Ended, TICK};
use crate::io::text::quoted;
use crate::os::{self, Exit, Process, clock};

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
enum Lapse {
    Late,
    Gone(Option<Exit>),
    Breach(Breach),
}

impl Party {
    fn start(command: Command) -> io::Result<Party> {
        let process = Process::spawn(command)?;
        Ok(Party { process, heard: VecDeque::new(), waited: Duration::ZERO, has_replied: false })
    }

    /// Its next line without the ending, if that comes before we have waited `until` in all. Only a
    /// bot has `limits`.
    fn line(
        &mut self,
        until: Duration,
        limits: Option<Limits>,
        stop: &Stop,
    ) -> Result<Result<Vec<u8>, Lapse>, Halt> {
        let (mut searched, mut has_exited) = (0, false);
        let lapse = loop {
            if let Some(end) = self.heard.range(searched..).position(|&byte| byte == b'\n') {
                let mut line = Vec::from_iter(self.heard.drain(..=searched + end));
                line.pop();
                line.pop_if(|last| *last == b'\r');
                return Ok(Ok(line));
            }
            searched = self.heard.len();
            stop.check()?;
            let (started, patience) = (clock::now(), until.saturating_sub(self.waited).min(TICK));
            let spoke = self.process.wait(patience, |bytes| self.heard.extend(bytes))?;
            let ticks = self.waited.as_nanos() / TICK.as_nanos();
            self.waited += clock::now() - started;
            let is_tick = ticks != self.waited.as_nanos() / TICK.as_nanos();
            if let Some(breach) = limits.filter(|_| is_tick).and_then(|it| self.breach(it)) {
                break Lapse::Breach(breach);
            } else if searched > MOST_BYTES {
                break Lapse::Breach(Breach::Output);
            } else if has_exited && !spoke {
                // The referee's last line needs no ending.
                if limits.is_none() && !self.heard.is_empty() {
                    return Ok(Ok(self.heard.drain(..).collect()));
                }
                break Lapse::Gone(self.process.exit());
            } else if self.waited > until && !has_exited {
                break if self.process.output_is_open() { Lapse::Late } else { Lapse::Gone(None) };
            }
            has_exited =
                (is_tick || !self.process.output_is_open()) && self.process.exit().is_some();
        };
        Ok(Err(lapse))
    }

    fn breach(&mut self, limits: Limits) -> Option<Breach> {
        let usage = self.process.usage(limits.memory_mb << 10);
        if limits.time_ms.is_some_and(|ms| usage.cpu > Duration::from_millis(ms)) {
            return Some(Breach::Cpu);
        }
        let used_mb = usage.memory_kb.unwrap_or(0).div_ceil(1024);
        (used_mb > limits.memory_mb).then_some(Breach::Memory { used_mb })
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
    let seed = value("{seed}", game.seed.to_string());
    let launch = duel.referee.launch(&[seed], &[], &scratch.work)?;
    os::limits::allow_stack(duel.limits.memory_mb);
    let referee = Party::start(launch.command).map_err(|e| duel.referee.cannot_start(&e))?;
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
            let line = self.hear_referee()?;
            let Some(order) = line.strip_prefix(b"###").map(String::from_utf8_lossy) else {
                if let Some(seat) = listener {
                    self.hold(seat, &line)?;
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
                _ => {
                    // A board may have walls of #.
                    let is_wall = !order.starts_with(|c: char| c.is_ascii_uppercase());
                    let Some(seat) = listener.filter(|_| is_wall) else {
                        let line = quoted(&format!("###{order}"));
                        return Err(self.breakdown(&format!("wrote {line}, which is no order")));
                    };
                    self.hold(seat, &line)?;
                }
            }
        }
        Ok(())
    }

    fn hear_referee(&mut self) -> Result<Vec<u8>, Halt> {
        let what = match self.referee.line(self.duel.referee.time(), None, self.stop)? {
            Ok(line) => {
                self.record("judge", &line);
                return Ok(line);
            }
            Err(Lapse::Gone(Some(exit))) => format!("{exit} before ###End"),
            Err(Lapse::Breach(_)) => "wrote a line of over 1 MiB".to_owned(),
            Err(_) => self.duel.referee.ending(&Ended::default()),
        };
        Err(self.breakdown(&what))
    }

    /// Adds `line` to what a bot has yet to be sent.
    fn hold(&mut self, seat: usize, line: &[u8]) -> Result<(), Halt> {
        self.inputs[seat].extend(line.iter().chain(b"\n"));
        if self.inputs[seat].len() > 64 * MOST_BYTES {
            return Err(self.breakdown("wrote over 64 MiB for a bot without asking for a reply"));
        }
        Ok(())
    }

    /// Gives the referee so many of a bot's lines, or tells why it cannot.
    fn ask(&mut self, seat: usize, lines: usize) -> Result<Option<Fault>, Halt> {
        let (bot, limits) = (&mut self.bots[seat], self.duel.limits);
        bot.process.send(&std::mem::take(&mut self.inputs[seat]));
        let (waited, in_all) = (bot.waited, Duration::from_millis(limits.first_turn_ms));
        let due = |ms| waited + Duration::from_millis(ms);
        // The limit on this reply counts only if it ends before that on the whole game.
        let reply_ms =
            self.duel.reply_ms[usize::from(bot.has_replied)].filter(|&ms| due(ms) < in_all);
        bot.has_replied = true;
        for _ in 0..lines {
            match self.bots[seat].line(reply_ms.map_or(in_all, due), Some(limits), self.stop)? {
                Ok(line) => {
                    self.record("bot", &line);
                    self.referee.process.send(&[&line[..], b"\n"].concat());
                }
                Err(lapse) => return Ok(self.fault(seat, lapse, reply_ms)),
            }
        }
        Ok(None)
    }

    fn fault(&mut self, seat: usize, lapse: Lapse, reply_ms: Option<u64>) -> Option<Fault> {
        let breach = match (lapse, reply_ms) {
            (Lapse::Gone(exit), _) => {
                let how = exit.map_or("closed its output".to_owned(), |exit| exit.to_string());
                let detail = format!("the bot {how} while a reply was due");
                return Some(Fault::new(Verdict::Crash, "crash", detail));
            }
            (Lapse::Late, Some(ms)) => {
                let detail = format!("no reply within {ms} ms");
                return Some(Fault::new(Verdict::Timeout, "slow", detail));
            }
            (Lapse::Late, None) => Breach::Wall,
            (Lapse::Breach(breach), _) => breach,
        };
        let cpu_us = self.bots[seat].process.usage(u64::MAX).cpu.as_micros() as u64;
        let ended = Ended { breach: Some(breach), cpu_us, ..Ended::default() };
        fault_of(&ended, self.duel.limits, MOST_BYTES as u64, true)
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
            self.ending.faults[seat] =
                breach.and_then(|it| self.fault(seat, Lapse::Breach(it), None));
        }
        Ok(())
    }

    /// Keeps what follows `###` in an error.
    fn note(&mut self, order: &str) {
        if self.ending.notes.len() < MOST_NOTES
            && let Some((seat, text)) =
                order.strip_prefix("Error ").and_then(|it| it.split_once(' '))
            && let Some(bot) = seat.parse().ok().and_then(|seat: usize| self.game.seats.get(seat))
        {
            let note = format!("the referee says of bot {}: {}", bot + 1, quoted(text));
            self.ending.notes.push(note);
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
        for order in words.lines().filter_map(|line| line.strip_prefix("###")) {
            self.note(order);
        }
        self.ending.show("dialogue", self.dialogue);
        self.ending.show("the referee's words", words);
        for (bot, number) in self.bots.iter_mut().zip(self.game.seats) {
            self.ending.show(&format!("stderr of bot {}", number + 1), bot.last_words());
        }
        self.ending
    }
}
