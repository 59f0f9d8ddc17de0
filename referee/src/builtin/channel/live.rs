//! A running bot as a [`Channel`]: one deadline per turn, and a watch on memory and exit.

use std::time::{Duration, Instant};

use super::{Channel, Event, Turn, trimmed};
use crate::engine::bot::Bot;
use crate::engine::limits::Limits;
use crate::engine::lines::Lines;
use crate::engine::stop::{Halt, Stop};
use crate::os::{Process, clock};

/// How often memory, exit and the wish to stop are checked. A bot that allocates flat out
/// gains some tens of megabytes in this time.
const TICK: Duration = Duration::from_millis(10);

/// How long a bot gets to exit, once it has closed its output or been told goodbye.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// A wait that overruns by this much means that we were stopped without warning, as by SIGSTOP.
/// Nobody knows when a reply came during that time, so it is not counted.
const SUSPENSION: Duration = Duration::from_secs(1);

/// One process of a bot. Dropping it kills the bot and its children.
pub struct LiveBot<'a> {
    process: Process,
    _folder: Option<tempfile::TempDir>,
    limits: Limits,
    stop: &'a Stop,
    lines: Lines,
    first: bool,
    next_tick: Instant,
    peak_kb: Option<u64>,
}

impl<'a> LiveBot<'a> {
    /// Starts `bot`, whose replies may each hold `reply_bytes`.
    pub fn start(
        bot: &Bot,
        limits: Limits,
        reply_bytes: usize,
        stop: &'a Stop,
    ) -> Result<LiveBot<'a>, Halt> {
        stop.check()?;
        let (command, _folder) = bot.isolated()?;
        let process = Process::spawn(command).map_err(|e| bot.cannot_start(&e))?;
        Ok(LiveBot {
            process,
            _folder,
            limits,
            stop,
            lines: Lines::new(reply_bytes),
            first: true,
            next_tick: clock::now() + TICK,
            peak_kb: None,
        })
    }

    /// The most memory seen in use, in KiB.
    pub(crate) fn peak_kb(&self) -> Option<u64> {
        self.peak_kb
    }

    /// Whether the bot and its children are all blocked, so that more time would not help.
    pub(crate) fn is_idle(&mut self) -> bool {
        self.process.is_idle()
    }

    /// Ends the input after `goodbye`, and lets the bot finish what it does on the way out.
    pub(crate) fn dismiss(mut self, goodbye: &str) -> Result<(), Halt> {
        if !goodbye.is_empty() {
            self.process.send(goodbye.as_bytes());
            self.process.close_input();
            self.await_exit()?;
        }
        Ok(())
    }

    /// Returns whether stdout had anything to say.
    fn listen(&mut self, patience: Duration) -> Result<bool, Halt> {
        Ok(self.process.wait(patience, |bytes| self.lines.push(bytes))?)
    }

    fn await_exit(&mut self) -> Result<(), Halt> {
        let give_up = clock::now() + EXIT_GRACE;
        loop {
            let exited = self.process.exit().is_some();
            let patience = if exited { Duration::ZERO } else { Duration::from_millis(1) };
            self.process.wait(patience, |_| {})?;
            if exited
                || clock::now() > give_up
                || self.tick_is_due() && self.over_memory().is_some()
            {
                return Ok(());
            }
        }
    }

    /// The first thing that a bot does after its input has ended: a line, an exit, or neither.
    fn await_ending(&mut self, deadline: Instant) -> Result<Event, Halt> {
        loop {
            let (late, exit) = (clock::now() > deadline, self.process.exit());
            let spoke = self.listen(Duration::from_millis(exit.is_none().into()))?;
            if let Some(event) = self.lines.next() {
                return Ok(event);
            }
            // A child of the bot may go on writing after it has gone.
            if exit.is_some() && (late || !spoke) {
                return Ok(Event::Ended { partial: self.lines.partial(), exit });
            }
            if late {
                return Ok(Event::Timeout { partial: self.lines.partial() });
            }
            if self.tick_is_due() {
                self.stop.check()?;
                if let Some(event) = self.over_memory() {
                    return Ok(event);
                }
            }
        }
    }

    fn turn(&mut self, input: String, event: Event, time: Duration, limit_ms: u64) -> Turn {
        let stderr = self.process.take_stderr();
        let (time_us, early) = (time.as_micros() as u64, time.is_zero());
        Turn { stderr, time_us, early, ..Turn::instant(input, event, limit_ms) }
    }

    fn tick_is_due(&self) -> bool {
        clock::now() >= self.next_tick
    }

    fn over_memory(&mut self) -> Option<Event> {
        let limit_mb = self.limits.memory_mb;
        let limit_kb = limit_mb.saturating_mul(1024);
        let used_kb = self.process.usage(limit_kb).memory_kb;
        self.next_tick = clock::now() + TICK;
        self.peak_kb = self.peak_kb.max(used_kb);
        let used_mb = used_kb.filter(|&used| used > limit_kb)?.div_ceil(1024);
        Some(Event::MemoryLimit { used_mb, limit_mb })
    }

    /// The event that ends the turn which began at `sent`, and the time until it.
    fn await_event(
        &mut self,
        mut sent: Instant,
        limit: Duration,
    ) -> Result<(Event, Duration), Halt> {
        if let Some(event) = self.lines.next() {
            return Ok((event, Duration::ZERO));
        }
        let (mut exited, mut last_look) = (false, sent);
        loop {
            let patience =
                if exited { Duration::ZERO } else { limit.saturating_sub(clock::now() - sent) };
            let until_tick = self.next_tick.saturating_duration_since(clock::now());
            let spoke = self.listen(patience.min(until_tick))?;
            let now = clock::now();
            let unseen = now - std::mem::replace(&mut last_look, now);
            if unseen > SUSPENSION {
                sent += unseen;
            }
            let elapsed = now - sent;
            let late = elapsed > limit;
            match self.lines.next() {
                Some(Event::Reply { line } | Event::NotText { line }) if late => {
                    return Ok((Event::Timeout { partial: line + "\n" }, elapsed));
                }
                Some(event) => return Ok((event, elapsed)),
                None => {}
            }
            // A child of the bot may hold its output open after it has gone.
            if !self.process.output_is_open() || (exited && !spoke) {
                self.await_exit()?;
                let ended =
                    Event::Ended { partial: self.lines.partial(), exit: self.process.exit() };
                return Ok((ended, elapsed));
            }
            if late || self.tick_is_due() {
                self.stop.check()?;
                if let Some(event) = self.over_memory() {
                    return Ok((event, elapsed));
                }
                exited = self.process.exit().is_some();
            }
            if late && !exited {
                return Ok((Event::Timeout { partial: self.lines.partial() }, elapsed));
            }
        }
    }
}

impl Channel for LiveBot<'_> {
    fn ask(&mut self, input: String) -> Result<Turn, Halt> {
        self.stop.check()?;
        let first = std::mem::take(&mut self.first);
        let limit_ms = if first { self.limits.first_turn_ms } else { self.limits.turn_ms };
        let sent = clock::now();
        self.process.send(input.as_bytes());
        let (mut event, time) = self.await_event(sent, Duration::from_millis(limit_ms))?;
        // A bot that answers faster than the tick is still measured, after its clock has stopped.
        if matches!(event, Event::Reply { .. }) && (first || self.tick_is_due()) {
            event = self.over_memory().unwrap_or(event);
        }
        Ok(Turn { first, ..self.turn(input, event, time, limit_ms) })
    }

    fn ask_token(&mut self, input: String) -> Result<Turn, Halt> {
        self.lines.skips_blanks = true;
        self.ask(input).map(trimmed)
    }

    fn tell(&mut self, text: &str) {
        self.process.send(text.as_bytes());
    }

    fn close(&mut self, goodbye: &str) -> Result<Option<Turn>, Halt> {
        let (sent, limit_ms) = (clock::now(), self.limits.turn_ms);
        self.process.send(goodbye.as_bytes());
        self.process.close_input();
        let (event, time) = match self.lines.next() {
            Some(event) => (event, Duration::ZERO),
            None => {
                (self.await_ending(sent + Duration::from_millis(limit_ms))?, clock::now() - sent)
            }
        };
        Ok(Some(Turn { closing: true, ..self.turn(goodbye.to_owned(), event, time, limit_ms) }))
    }
}
