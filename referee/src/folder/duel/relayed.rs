//! A game under cg-brutaltester's old protocol, in which we start the bots and carry every line.
//!
//! ```text
//! we say        ###Seed N, if the referee understands it
//!               ###Start 2
//! the referee   ###Input I, then lines for bot I
//!               ###Output I N, to be given N lines of bot I
//!               ###Error I TEXT, often on stderr
//!               ###End 1 0, the best first; digits written together tie
//! ```

use std::time::Duration;

use super::{Course, Duel, Ending, MORE_SEATS, Seating};
use crate::engine::stop::{Halt, Stop};
use crate::engine::turn::Event;
use crate::engine::verdict::{Fault, Verdict};
use crate::folder::fault::fault_of;
use crate::folder::scratch::Scratch;
use crate::folder::tool::{halt, value};
use crate::folder::wiring::{Breach, Budget, Ended, Launch, Side, Watched};
use crate::io::text::quoted;

/// The longest line, and the most of a dialogue that is kept.
const MOST_BYTES: usize = 1 << 20;

struct Table<'a> {
    duel: &'a Duel,
    game: &'a Seating,
    stop: &'a Stop,
    referee: Watched,
    bots: Vec<Watched>,
    has_replied: [bool; 2],
    /// What each bot has yet to be sent. It is held until a reply is due, so no bot thinks off the clock.
    inputs: [Vec<u8>; 2],
    /// The first reason that the referee gave for throwing each bot out.
    errors: [Option<String>; 2],
    dialogue: String,
    ending: Ending,
}

pub(super) fn play(
    duel: &Duel,
    game: &Seating,
    scratch: &Scratch,
    stop: &Stop,
) -> Result<Ending, Halt> {
    let (limits, seated) = (duel.limits, game.seats.map(|bot| &duel.bots[bot]));
    let start = |launch, side| {
        let started = Watched::start_piped(launch, side, MOST_BYTES);
        started.map_err(|trouble| halt(trouble, &seated, Some(&duel.referee)))
    };
    let seed = value("{seed}", game.seed.to_string());
    let referee = start(duel.referee.launch(&[seed], &[], &scratch.work)?, Side::Judge)?;
    let budget = Budget {
        cpu: limits.time_ms.map(Duration::from_millis),
        memory_mb: Some(limits.memory_mb),
        ..Budget::wall(Duration::from_millis(limits.first_turn_ms))
    };
    let mut bots = Vec::new();
    for (seat, bot) in seated.iter().enumerate() {
        let mut command = bot.command();
        if bot.is_built {
            command.current_dir(scratch.empty_folder(&format!("bot-{seat}"))?);
        }
        bots.push(start(Launch { command, budget }, Side::Bot(seat))?);
    }
    let (has_replied, inputs, errors, dialogue, ending) = Default::default();
    let mut table =
        Table { duel, game, stop, referee, bots, has_replied, inputs, errors, dialogue, ending };
    table.relay()?;
    table.finish()
}

impl Table<'_> {
    fn relay(&mut self) -> Result<(), Halt> {
        if self.duel.sends_seed {
            self.referee.send(format!("###Seed {}\n", self.game.seed).as_bytes());
        }
        self.referee.send(b"###Start 2\n");
        self.ending.streams = vec![Vec::new(); 2];
        let mut listener: Option<usize> = None;
        while self.ending.faults.iter().all(Option::is_none) {
            let line = self.hear_referee()?;
            let Some(order) = line.strip_prefix("###") else {
                listener.map_or(Ok(()), |seat| self.hold(seat, &line))?;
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
                (Some("Error"), ..) => self.note_error(&line),
                _ => {
                    // A board may have walls of #.
                    let is_wall = !order.starts_with(|c: char| c.is_ascii_uppercase());
                    let Some(seat) = listener.filter(|_| is_wall) else {
                        let what = format!("wrote {}, which is no order", quoted(&line));
                        return Err(self.breakdown(&what));
                    };
                    self.hold(seat, &line)?;
                }
            }
        }
        Ok(())
    }

    fn hear_referee(&mut self) -> Result<String, Halt> {
        let what = match self.referee.await_line(None, self.stop)? {
            Event::Reply { line } | Event::NotText { line } => {
                self.record("judge", &line);
                return Ok(line);
            }
            // Its last line needs no ending.
            Event::Ended { partial, .. } if partial.starts_with("###End") => return Ok(partial),
            Event::Ended { exit: Some(exit), .. } => format!("{exit} before ###End"),
            Event::OutputLimit { .. } => "wrote a line of over 1 MiB".to_owned(),
            _ if self.referee.ended().is_none() => "closed its output before ###End".to_owned(),
            _ => self.duel.referee.ending(&Ended::default()),
        };
        Err(self.breakdown(&what))
    }

    /// Adds `line` to what a bot has yet to be sent.
    fn hold(&mut self, seat: usize, line: &str) -> Result<(), Halt> {
        self.inputs[seat].extend(line.bytes().chain(*b"\n"));
        self.add_to_course(seat, line);
        if self.inputs[seat].len() > 64 * MOST_BYTES {
            return Err(self.breakdown("wrote over 64 MiB for a bot without asking for a reply"));
        }
        Ok(())
    }

    /// Gives the referee so many of a bot's lines, or tells why it cannot.
    fn ask(&mut self, seat: usize, lines: usize) -> Result<Option<Fault>, Halt> {
        let is_later = std::mem::replace(&mut self.has_replied[seat], true);
        let (bot, reply_ms) = (&mut self.bots[seat], self.duel.reply_ms[usize::from(is_later)]);
        let deadline = reply_ms.map(|ms| bot.deadline(Duration::from_millis(ms)));
        bot.send(&std::mem::take(&mut self.inputs[seat]));
        for _ in 0..lines {
            let (verdict, rule, detail) = match self.bots[seat]
                .await_line(deadline.as_ref(), self.stop)?
            {
                Event::Reply { line } | Event::NotText { line } => {
                    self.record("bot", &line);
                    self.add_to_course(seat, &line);
                    self.referee.send((line + "\n").as_bytes());
                    continue;
                }
                Event::OutputLimit { .. } => return Ok(self.overrun(seat, Some(Breach::Output))),
                Event::Ended { exit, .. } => {
                    let how = exit.map_or("closed its output".to_owned(), |exit| exit.to_string());
                    (Verdict::Crash, "crash", format!("the bot {how} while a reply was due"))
                }
                _ => (
                    Verdict::Timeout,
                    "slow",
                    format!("no reply within {} ms", reply_ms.unwrap_or(0)),
                ),
            };
            return Ok(self.overrun(seat, None).or(Some(Fault::new(verdict, rule, detail))));
        }
        Ok(None)
    }

    /// The fault of a bot that has broken its budget, in the way that is `known` or in another.
    fn overrun(&self, seat: usize, known: Option<Breach>) -> Option<Fault> {
        let so_far = self.bots[seat].so_far();
        let ended = Ended { breach: known.or(so_far.breach), ..so_far };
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
            self.bots[seat].sample(&[]);
            self.ending.faults[seat] = self.overrun(seat, None);
        }
        Ok(())
    }

    /// Keeps the reason that `line` gives, if it is a `###Error`.
    fn note_error(&mut self, line: &str) {
        let Some(rest) = line.strip_prefix("###Error ").map(str::trim) else { return };
        let (seat, reason) = rest.split_once(' ').unwrap_or((rest, ""));
        if let Some(error) = seat.parse().ok().and_then(|seat: usize| self.errors.get_mut(seat)) {
            error.get_or_insert_with(|| format!("the referee says {}", quoted(reason)));
        }
    }

    fn add_to_course(&mut self, seat: usize, line: &str) {
        if self.ending.streams[seat].len() < Course::STREAM_BYTES {
            self.ending.streams[seat].extend(line.bytes().chain(*b"\n"));
        }
    }

    fn record(&mut self, speaker: &str, line: &str) {
        if self.duel.keeps_logs && self.dialogue.len() < MOST_BYTES {
            self.dialogue += &format!("{speaker}> {line}\n");
            self.dialogue +=
                if self.dialogue.len() < MOST_BYTES { "" } else { "[… cut after 1 MiB …]\n" };
        }
    }

    fn breakdown(&mut self, what: &str) -> Halt {
        let _ = self.referee.end();
        let words = self.referee.ended().map(|ended| &*ended.stderr);
        self.duel.breakdown(what, words.unwrap_or_default(), self.game)
    }

    fn finish(mut self) -> Result<Ending, Halt> {
        self.referee.end()?;
        let words = self.referee.ended().map(|ended| ended.stderr.clone()).unwrap_or_default();
        words.lines().for_each(|line| self.note_error(line));
        for (fault, error) in self.ending.faults.iter_mut().zip(self.errors) {
            // The referee's ruling came first, so it outranks what the bot did afterwards.
            *fault =
                error.map(|it| Fault::new(Verdict::WrongAnswer, "blamed", it)).or(fault.take());
        }
        self.ending.show("dialogue", self.dialogue);
        self.ending.show("the referee's words", words);
        for (bot, number) in self.bots.into_iter().zip(self.game.seats) {
            self.ending.show(&format!("stderr of bot {}", number + 1), bot.finish()?.stderr);
        }
        Ok(self.ending)
    }
}
