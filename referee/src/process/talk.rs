//! A bot and its judge, each with the other's output as its input.
//!
//! ```text
//! judge ──► pipe ──► bot      we hold the reading end
//! judge ◄── pipe ◄── bot      we hold both ends
//! ```
//!
//! Holding the reading ends shields both from SIGPIPE, and lets us empty a pipe whose reader has
//! gone. The bot sees at once that the judge has closed its output. The judge sees the end of its
//! input only when we close our end. So a judge that ends before that cannot have failed for want
//! of the bot: it came first, whichever of the two was reaped first.

use std::io::{self, PipeWriter};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::dialogue::{Dialogue, Relay};
use super::launch::{Ended, Launch};
use super::supervisor::{Process, Ticker};
use crate::model::{Halt, Speaker, Stop, Utterance};
use crate::os::Activity::{self, Listening, Running};
use crate::os::{self, Inlet, PipeId};

/// After a bot's crash, the own time that a judge gets to finish without reading any more.
const TO_FINISH: Duration = Duration::from_millis(200);
/// The same for a judge that has closed its output, which may be what made the bot crash.
const TO_FINISH_ONCE_SILENT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Talk {
    pub bot: Ended,
    pub judge: Ended,
    /// Whether the judge ended without having seen the bot go.
    pub judge_first: bool,
    /// What they said, if it was recorded.
    pub dialogue: Option<Vec<Utterance>>,
}

/// Lets the two talk until both have ended. If the judge's end `rejects` the bot, the bot is stopped.
///
/// Recording their dialogue makes each exchange about twice as slow.
pub fn run_talk(
    mut bot: Launch,
    mut judge: Launch,
    is_recorded: bool,
    rejects: impl Fn(&Ended) -> bool,
    stop: &Stop,
) -> Result<Talk, Halt> {
    stop.check()?;
    let (dialogue, mut relays) = (Arc::new(Mutex::new(Dialogue::short())), Vec::new());
    let mut connect = |speaker| {
        let (heard, spoken) = os::pipe()?;
        if !is_recorded {
            return io::Result::Ok((heard, spoken));
        }
        let ((relayed, onward), dialogue) = (os::pipe()?, Arc::clone(&dialogue));
        relays
            .push(Relay::start(heard, onward, move |bytes| dialogue.lock().hear(speaker, bytes))?);
        Ok((relayed, spoken))
    };
    let (bot_input, judge_output) = connect(Speaker::Judge)?;
    let (judge_input, bot_output) = connect(Speaker::Bot)?;
    let bot_pipes = [PipeId::of(&bot_input)?, PipeId::of(&bot_output)?];
    let judge_pipes = [PipeId::of(&judge_input)?, PipeId::of(&judge_output)?];
    bot.command.stdin(bot_input.try_clone()?).stdout(bot_output.try_clone()?);
    judge.command.stdin(judge_input.try_clone()?).stdout(judge_output);
    let (mut judge, mut bot) = (Process::start(judge)?, Process::start(bot)?);

    let (mut bot_input, mut judge_input) = (Some(bot_input), Some(judge_input));
    let mut eof = DelayedEof { pipe: Some(bot_output), patience: None, quiet: Duration::ZERO };
    let (mut ticker, mut judge_first) = (Ticker::start(), false);
    while bot.ended.is_none() || judge.ended.is_none() {
        Process::wait(&mut [&mut judge, &mut bot], ticker.time_left())?;
        judge.notice_exit()?;
        bot.notice_exit()?;
        if let Some(tick) = ticker.tick() {
            stop.check()?;
            let doing = (bot.sample(&bot_pipes), judge.sample(&judge_pipes));
            let (bot_idles, judge_idles) = who_idles(doing, bot.has_run && judge.has_run);
            judge.notice_exit()?;
            bot.count_flood(&mut judge);
            judge.charge(tick, judge_idles)?;
            bot.charge(tick, bot_idles)?;
            eof.send_if_due(&judge, doing.1, tick);
        }
        if let Some(ended) = &judge.ended
            && let Some(input) = judge_input.take()
        {
            judge_first = eof.pipe.is_some();
            if rejects(ended) { bot.end()? } else { bot.discard(Inlet::new(input)?) }
        }
        if let Some(ended) = &bot.ended
            && let Some(input) = bot_input.take()
        {
            eof.schedule(ended, &judge, os::is_hung_up(&input));
            judge.discard(Inlet::new(input)?);
        }
    }
    let (bot, judge) = (bot.finish()?, judge.finish()?);
    drop(eof);
    relays.into_iter().for_each(Relay::finish);
    let dialogue = is_recorded.then(|| dialogue.lock().clone().into_lines());
    Ok(Talk { bot, judge, judge_first, dialogue })
}

/// Whether a tick counts as the bot's idle time, and as the judge's. Waiting for a partner who is
/// busy with something else is free. When each waits for the other, the bot is to blame.
fn who_idles(doing: (Option<Activity>, Option<Activity>), both_have_run: bool) -> (bool, bool) {
    let idles = |activity| !matches!(activity, None | Some(Running));
    match doing {
        // They are not sampled at one instant, so in a lively dialogue both may be seen to listen.
        (Some(Listening), Some(Listening)) => (!both_have_run, both_have_run),
        (Some(Listening), judge @ Some(_)) => (false, idles(judge)),
        (bot @ Some(_), Some(Listening)) => (idles(bot), false),
        (bot, judge) => (idles(bot), idles(judge)),
    }
}

/// Keeps the judge from seeing the end of its input. After a bot's crash that lasts until the judge
/// waits for the bot, so a judge that is about to reject gets there first on any machine.
struct DelayedEof {
    /// Our copy of the bot's output. Dropping it sends the end of input.
    pipe: Option<PipeWriter>,
    /// After a crash: the judge's own time at which we give up, and whether its output is closed.
    patience: Option<(Duration, bool)>,
    /// How long the judge has been seen to wait.
    quiet: Duration,
}

impl DelayedEof {
    fn schedule(&mut self, bot: &Ended, judge: &Process, judge_is_silent: bool) {
        if bot.exit.is_none() || bot.is_clean() {
            self.pipe = None;
        } else {
            let more = if judge_is_silent { TO_FINISH_ONCE_SILENT } else { TO_FINISH };
            self.patience = Some((judge.own_time() + more, judge_is_silent));
        }
    }

    fn send_if_due(&mut self, judge: &Process, doing: Option<Activity>, tick: Duration) {
        let (Some((give_up, is_silent)), None) = (self.patience, &judge.ended) else { return };
        let waits = doing == Some(Listening) || !is_silent && doing != Some(Running);
        self.quiet = if waits { self.quiet + tick } else { Duration::ZERO };
        self.pipe.take_if(|_| self.quiet > os::SETTLING || judge.own_time() > give_up);
    }
}
