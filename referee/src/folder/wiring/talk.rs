//! A bot and its judge, each with the other's output as its input.
//!
//! ```text
//! judge ──► pipe ──► bot      we hold the reading end
//! judge ◄── pipe ◄── bot      we hold both ends
//! ```
//!
//! Holding the reading ends shields both from SIGPIPE, and lets us empty a pipe whose reader has
//! gone. The bot sees at once that the judge has closed its output. The judge sees the end of its
//! input only when we let go, so a judge that ends before that cannot have failed for want of the
//! bot: it came first, whichever of the two was reaped first.

use std::io::{self, PipeReader, PipeWriter};
use std::time::Duration;

use super::dialogue::{Dialogue, Relay, Speaker};
use super::watched::{Ticker, Watched};
use super::{Ended, Launch, Side, Trouble};
use crate::engine::stop::Stop;
use crate::os::Activity::{self, Listening, Running};
use crate::os::{self, Inlet, PipeId};

/// After a bot's crash, the time of its own that a judge gets to finish without reading any more.
const TO_FINISH: Duration = Duration::from_millis(200);
/// The same for a judge that has closed its output, which may be what the bot crashed of.
const TO_FINISH_ONCE_SILENT: Duration = Duration::from_secs(10);

/// How a bot and its judge ended.
#[derive(Debug, Clone)]
pub struct Talk {
    /// The bot.
    pub bot: Ended,
    /// The judge.
    pub judge: Ended,
    /// Whether the judge ended without having seen the bot go.
    pub judge_first: bool,
    /// What they said, if it was relayed.
    pub dialogue: Option<Dialogue>,
}

/// Lets the two talk until both have ended. Once the judge's end `rejects` the bot, that is stopped.
///
/// A `relay` records their words, and makes each exchange about twice as slow.
pub fn talk(
    mut bot: Launch,
    mut judge: Launch,
    relay: bool,
    rejects: impl Fn(&Ended) -> bool,
    stop: &Stop,
) -> Result<Talk, Trouble> {
    stop.check()?;
    let mut relay = relay.then(Relay::default);
    let (bot_input, judge_output) = link(relay.as_mut(), Speaker::Judge)?;
    let (judge_input, bot_output) = link(relay.as_mut(), Speaker::Bot)?;
    let bot_pipes = [PipeId::of(&bot_input)?, PipeId::of(&bot_output)?];
    let judge_pipes = [PipeId::of(&judge_input)?, PipeId::of(&judge_output)?];
    bot.command.stdin(bot_input.try_clone()?).stdout(bot_output.try_clone()?);
    judge.command.stdin(judge_input.try_clone()?).stdout(judge_output);
    let mut judge = Watched::start(judge, Side::Judge)?;
    let mut bot = Watched::start(bot, Side::Bot(0))?;

    let (mut bot_input, mut judge_input) = (Some(bot_input), Some(judge_input));
    let mut veil = Veil { bot_output: Some(bot_output), patience: None, quiet: Duration::ZERO };
    let (mut ticker, mut judge_first) = (Ticker::start(), false);
    while bot.ended().is_none() || judge.ended().is_none() {
        Watched::wait(&mut [&mut judge, &mut bot], ticker.patience())?;
        judge.notice_exit()?;
        bot.notice_exit()?;
        if let Some(tick) = ticker.tick() {
            stop.check()?;
            let doing = (bot.sample(&bot_pipes), judge.sample(&judge_pipes));
            let (bot_idles, judge_idles) = idlers(doing, bot.has_run() && judge.has_run());
            judge.notice_exit()?;
            bot.count_flood(&mut judge);
            judge.charge(tick, judge_idles)?;
            bot.charge(tick, bot_idles)?;
            veil.consider(&judge, doing.1, tick);
        }
        if let Some(ended) = judge.ended()
            && let Some(input) = judge_input.take()
        {
            judge_first = veil.bot_output.is_some();
            if rejects(ended) { bot.end()? } else { bot.discard(Inlet::new(input)?) }
        }
        if let Some(ended) = bot.ended()
            && let Some(input) = bot_input.take()
        {
            veil.after(ended, &judge, os::is_hung_up(&input));
            judge.discard(Inlet::new(input)?);
        }
    }
    let (bot, judge) = (bot.finish()?, judge.finish()?);
    drop(veil);
    Ok(Talk { bot, judge, judge_first, dialogue: relay.map(Relay::finish) })
}

/// The two ends of the way that `speaker`'s words go.
fn link(relay: Option<&mut Relay>, speaker: Speaker) -> io::Result<(PipeReader, PipeWriter)> {
    let (heard, spoken) = os::pipe()?;
    let Some(relay) = relay else { return Ok((heard, spoken)) };
    let (relayed, onward) = os::pipe()?;
    relay.carry(speaker, heard, onward)?;
    Ok((relayed, spoken))
}

/// Whether a tick counts as the bot's idle time, and as the judge's. Waiting for a partner who is
/// busy with something else is free. When each waits for the other, the bot is to blame.
fn idlers(doing: (Option<Activity>, Option<Activity>), both_have_run: bool) -> (bool, bool) {
    let idles = |activity| !matches!(activity, None | Some(Running));
    match doing {
        // They are not sampled at one instant, so in a lively talk both may be seen to listen.
        (Some(Listening), Some(Listening)) => (!both_have_run, both_have_run),
        (Some(Listening), judge @ Some(_)) => (false, idles(judge)),
        (bot @ Some(_), Some(Listening)) => (idles(bot), false),
        (bot, judge) => (idles(bot), idles(judge)),
    }
}

/// Hides the bot's end from the judge. After a crash it stays until the judge waits for the bot, so
/// that a judge who is on its way out with a rejection gets there first on any machine.
struct Veil {
    bot_output: Option<PipeWriter>,
    /// After a crash: the judge's own time at which we give up, and whether its output is closed.
    patience: Option<(Duration, bool)>,
    quiet: Duration,
}

impl Veil {
    fn after(&mut self, bot: &Ended, judge: &Watched, judge_is_silent: bool) {
        if bot.exit.is_none() || bot.is_clean() {
            self.bot_output = None;
        } else {
            let more = if judge_is_silent { TO_FINISH_ONCE_SILENT } else { TO_FINISH };
            self.patience = Some((judge.own_time() + more, judge_is_silent));
        }
    }

    fn consider(&mut self, judge: &Watched, doing: Option<Activity>, tick: Duration) {
        let (Some((give_up, is_silent)), None) = (self.patience, judge.ended()) else { return };
        let waits = doing == Some(Listening) || !is_silent && doing != Some(Running);
        self.quiet = if waits { self.quiet + tick } else { Duration::ZERO };
        if self.quiet > os::SETTLING || judge.own_time() > give_up {
            self.bot_output = None;
        }
    }
}
