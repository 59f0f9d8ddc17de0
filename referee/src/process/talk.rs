//! A bot and its judge, each with the other's output as its input.
//!
//! ```text
//! judge ──► pipe ──► bot      we hold the reading end
//! judge ◄── pipe ◄── bot      we hold both ends
//! ```
//!
//! Holding the reading ends protects both from SIGPIPE, and lets us drain a pipe whose reader has
//! exited. The bot sees at once that the judge has closed its output, but the judge sees the end of
//! its input only when we close our end. So a judge that exits before that did not fail because the
//! bot had gone: it ended first, whichever of the two was reaped first.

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

/// After a bot's crash, how much of its own time a judge gets to finish without further input.
const GRACE: Duration = Duration::from_millis(200);
/// The same for a judge that has closed its output, which may be what made the bot crash.
const GRACE_IF_SILENT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Talk {
    pub bot: Ended,
    pub judge: Ended,
    /// Whether the judge ended before it saw the end of the bot's output.
    pub judge_first: bool,
    /// What they said, if it was recorded.
    pub dialogue: Option<Vec<Utterance>>,
}

/// Runs both until they have ended. If the judge's exit `rejects` the bot, the bot is stopped.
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
        let (reader, writer) = os::pipe()?;
        if !is_recorded {
            return io::Result::Ok((reader, writer));
        }
        let ((relayed, onward), dialogue) = (os::pipe()?, Arc::clone(&dialogue));
        let record = move |bytes: &[u8]| dialogue.lock().hear(speaker, bytes);
        relays.push(Relay::start(reader, onward, record)?);
        Ok((relayed, writer))
    };
    let (bot_input, judge_output) = connect(Speaker::Judge)?;
    let (judge_input, bot_output) = connect(Speaker::Bot)?;
    let bot_pipes = [PipeId::of(&bot_input)?, PipeId::of(&bot_output)?];
    let judge_pipes = [PipeId::of(&judge_input)?, PipeId::of(&judge_output)?];
    bot.command.stdin(bot_input.try_clone()?).stdout(bot_output.try_clone()?);
    judge.command.stdin(judge_input.try_clone()?).stdout(judge_output);
    let (mut judge, mut bot) = (Process::start(judge)?, Process::start(bot)?);

    let (mut bot_input, mut judge_input) = (Some(bot_input), Some(judge_input));
    let mut eof = DelayedEof { pipe: Some(bot_output), deadline: None, waited: Duration::ZERO };
    let (mut ticker, mut judge_first) = (Ticker::start(), false);
    while bot.ended.is_none() || judge.ended.is_none() {
        Process::wait(&mut [&mut judge, &mut bot], ticker.time_left())?;
        judge.notice_exit()?;
        bot.notice_exit()?;
        if let Some(tick) = ticker.tick() {
            stop.check()?;
            let activity = (bot.sample(&bot_pipes), judge.sample(&judge_pipes));
            let (bot_idles, judge_idles) = who_idles(activity, bot.has_run && judge.has_run);
            judge.notice_exit()?;
            bot.count_flood(&mut judge);
            judge.charge(tick, judge_idles)?;
            bot.charge(tick, bot_idles)?;
            eof.send_if_due(&judge, activity.1, tick);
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
fn who_idles(activity: (Option<Activity>, Option<Activity>), both_have_run: bool) -> (bool, bool) {
    let idles = |activity| !matches!(activity, None | Some(Running));
    match activity {
        // They are sampled one after the other, so in a fast dialogue both may seem to be waiting.
        (Some(Listening), Some(Listening)) => (!both_have_run, both_have_run),
        (Some(Listening), judge @ Some(_)) => (false, idles(judge)),
        (bot @ Some(_), Some(Listening)) => (idles(bot), false),
        (bot, judge) => (idles(bot), idles(judge)),
    }
}

/// Delays the end of the judge's input. After a bot's crash, the delay lasts until the judge waits
/// for the bot, so a judge that is about to reject does so first on any machine.
struct DelayedEof {
    /// Our copy of the bot's output. Dropping it sends the end of input.
    pipe: Option<PipeWriter>,
    /// After a crash: the judge's own time at which we give up, and whether its output is closed.
    deadline: Option<(Duration, bool)>,
    /// How long the judge has been seen to wait.
    waited: Duration,
}

impl DelayedEof {
    fn schedule(&mut self, bot: &Ended, judge: &Process, judge_is_silent: bool) {
        if bot.exit.is_none() || bot.is_clean() {
            self.pipe = None;
        } else {
            let more = if judge_is_silent { GRACE_IF_SILENT } else { GRACE };
            self.deadline = Some((judge.own_time() + more, judge_is_silent));
        }
    }

    fn send_if_due(&mut self, judge: &Process, activity: Option<Activity>, tick: Duration) {
        let (Some((give_up, is_silent)), None) = (self.deadline, &judge.ended) else { return };
        let waits = activity == Some(Listening) || !is_silent && activity != Some(Running);
        self.waited = if waits { self.waited + tick } else { Duration::ZERO };
        self.pipe.take_if(|_| self.waited > os::SETTLING || judge.own_time() > give_up);
    }
}
