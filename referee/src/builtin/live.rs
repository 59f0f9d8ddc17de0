//! A running bot as a [`Channel`], with one deadline for each turn.

use std::time::Duration;

use super::channel::{Channel, trimmed};
use crate::model::{Bot, Event, Halt, Limits, Stop, Turn};
use crate::process::{
    Breach, Budget, Deadline, EXIT_GRACE, Launch, Lines, Process, is_out_of_heap,
};

/// One process of a bot. Dropping it kills the bot and its children.
pub struct LiveBot<'a> {
    pub(super) process: Process,
    limits: Limits,
    stop: &'a Stop,
    is_first_turn: bool,
}

impl<'a> LiveBot<'a> {
    /// Starts `bot`, whose replies may each hold `reply_bytes`.
    pub fn start(
        bot: &Bot,
        limits: Limits,
        reply_bytes: usize,
        stop: &'a Stop,
    ) -> Result<Self, Halt> {
        stop.check()?;
        let budget = Budget { memory_mb: Some(limits.memory_mb), ..Budget::UNLIMITED };
        let process = Process::start_piped(Launch::bot(bot, budget), reply_bytes)?;
        Ok(LiveBot { process, limits, stop, is_first_turn: true })
    }

    /// Ends the input after `goodbye`, and lets the bot finish what it does on the way out.
    pub(super) fn dismiss(mut self, goodbye: &str) -> Result<(), Halt> {
        self.process.send(goodbye.as_bytes());
        self.process.close_input();
        let mut deadline = Deadline::wall(EXIT_GRACE);
        while !goodbye.is_empty()
            && matches!(self.process.await_line(&mut deadline, self.stop)?, Event::Reply { .. })
        {
        }
        Ok(())
    }

    /// Sends `input`, and waits for a line. After a `closing` input, an exit is due instead.
    fn play_turn(&mut self, input: String, closing: bool) -> Result<Turn, Halt> {
        self.stop.check()?;
        let first = std::mem::take(&mut self.is_first_turn);
        let limit_ms = self.limits.wall_ms(first);
        let mut deadline = Deadline::wall(Duration::from_millis(limit_ms));
        self.process.send(input.as_bytes());
        if closing {
            self.process.close_input();
            deadline.exit_grace = Duration::from_millis(limit_ms);
        }
        let waiting = self.process.lines.as_mut().and_then(Lines::take);
        let early = waiting.is_some();
        let mut event =
            waiting.map_or_else(|| self.process.await_line(&mut deadline, self.stop), Ok)?;
        // A bot that answers faster than it is sampled is still measured, after its clock has stopped.
        if first {
            self.process.sample(&[]);
        }
        let (stderr, limit_mb) = (self.process.take_stderr(), self.limits.memory_mb);
        if let Some(Breach::Memory { used_mb }) = self.process.breach() {
            event = Event::MemoryLimit { used_mb, limit_mb };
        } else if matches!(event, Event::Ended { .. }) && is_out_of_heap(&stderr) {
            event = Event::MemoryLimit { used_mb: limit_mb, limit_mb };
        }
        let time_us = deadline.elapsed.as_micros() as u64;
        Ok(Turn { input, event, stderr, first, time_us, limit_ms, early, closing })
    }
}

impl Channel for LiveBot<'_> {
    fn ask(&mut self, input: String) -> Result<Turn, Halt> {
        self.play_turn(input, false)
    }

    fn ask_token(&mut self, input: String) -> Result<Turn, Halt> {
        self.process.lines.iter_mut().for_each(|lines| lines.skips_blanks = true);
        self.ask(input).map(trimmed)
    }

    fn tell(&mut self, text: &str) {
        self.process.send(text.as_bytes());
    }

    fn close(&mut self, goodbye: &str) -> Result<Option<Turn>, Halt> {
        self.play_turn(goodbye.to_owned(), true).map(Some)
    }
}
