//! A game under a referee that starts and times the bots itself, and prints the result.

use std::fs::File;
use std::io::Read;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::Value;

use super::{Duel, Ending, MORE_SEATS, Seating};
use crate::engine::problem::Terms;
use crate::engine::stop::Halt;
use crate::engine::verdict::{Fault, Verdict};
use crate::folder::convention::Telling;
use crate::folder::fault::fault_of;
use crate::folder::scratch::Scratch;
use crate::folder::tool::{halt, value};
use crate::folder::wiring::{self, Budget, Ended, Launch, Seats, Speaker};
use crate::io::files::Held;

/// The result must lie within so much of what the referee prints.
const SAID_BYTES: u64 = 4 << 20;

/// A bot that waited longer for a processor in its last turn may have been late through that alone.
const QUEUED_US: u64 = 10_000;
const TOO_BUSY: &str = "gave up on a bot that was waiting for a processor, also with no other game \
                        running; close other programs, and play again";

/// Each seat's rank, of which less is better, and whether the referee blames its bot.
type Told = Vec<(i64, bool)>;

pub(super) fn play(
    duel: &Duel,
    telling: Telling,
    game: &Seating,
    scratch: &Scratch,
    terms: Terms,
) -> Result<Ending, Halt> {
    let bots = game.seats.map(|bot| &duel.bots[bot]);
    let budget = Budget { memory_mb: Some(duel.limits.memory_mb), ..Budget::UNLIMITED };
    let here = std::env::current_dir()?;
    let launches = bots.map(|bot| {
        let mut command = bot.command();
        if !bot.is_built {
            command.current_dir(&here);
        }
        Launch { command, budget }
    });
    let seats = Seats::new(&std::env::current_exe()?, launches.into(), true)?;
    let (log, stdout) = (scratch.path("log"), scratch.path("said"));
    let values = [
        value("{bot1}", seats.command(0, bots[0])),
        value("{bot2}", seats.command(1, bots[1])),
        value("{seed}", game.seed.to_string()),
        value("{log}", &log),
    ];
    let launch = duel.referee.launch(&values, &[], &scratch.work)?;
    let ends = wiring::hosted(launch, seats, None, &stdout, |_| true, terms.stop)
        .map_err(|trouble| halt(trouble, &bots, Some(&duel.referee)))?;
    let mut said = Vec::new();
    File::open(&stdout)?.take(SAID_BYTES).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said);
    let words = format!("{said}{}", ends.host.stderr);

    let faults = [0, 1].map(|seat| fault_of(ends.bots[seat].as_ref()?, duel.limits, 0, true));
    let mut ending = Ending { faults, ..Ending::default() };
    let told = if telling == Telling::Scores { scores(&said) } else { ranks(&said) };
    match told[..] {
        [_, _, _, ..] => return Err(duel.breakdown(MORE_SEATS, &words, game)),
        [(_, true), (_, true)] if ends.bots.iter().all(Option::is_none) => {
            return Err(duel.breakdown("blamed both bots, but started neither", &words, game));
        }
        [first, second] if ends.host.is_clean() => {
            ending.ranks = [first.0, second.0];
            for (seat, (_, is_blamed)) in [first, second].into_iter().enumerate() {
                let (fault, bot) = (&mut ending.faults[seat], &ends.bots[seat]);
                if is_blamed && fault.is_none() {
                    let queued_us = bot.as_ref().map_or(0, |bot| bot.queued_us);
                    let is_starved =
                        is_starved(&ends.host) && ends.transcripts[seat].awaits_reply();
                    if is_starved && game.has_been_played.load(Relaxed) {
                        return Err(duel.breakdown(TOO_BUSY, &words, game));
                    }
                    // A game that a busy machine may have decided is played again, alone.
                    let rule =
                        if is_starved || queued_us > QUEUED_US { Fault::LATE } else { "blamed" };
                    let detail = "the referee blames it for a late, missing or illegal move";
                    *fault = Some(Fault::new(Verdict::WrongAnswer, rule, detail));
                } else if !is_blamed
                    && bot.as_ref().is_some_and(|bot| bot.had_no_input && bot.breach.is_none())
                {
                    // Most bots read for ever, and so crash when the game is over.
                    *fault = None;
                }
            }
        }
        _ => {
            let is_clean = ends.host.is_clean();
            let mut what =
                if is_clean { "gave no result".into() } else { duel.referee.ending(&ends.host) };
            for (seat, bot) in ends.bots.iter().enumerate() {
                let is_own = bot.as_ref().is_some_and(|bot| !bot.had_no_input);
                let fault = ending.faults[seat].iter().filter(|_| is_own);
                what.extend(
                    fault.map(|it| format!(" (bot {}: {})", game.seats[seat] + 1, it.detail)),
                );
            }
            return Err(duel.breakdown(&what, &words, game));
        }
    }
    check_seed(duel, &said, game.seed);
    if duel.keeps_logs && log.exists() {
        let kept = Held::temporary(b"")?;
        std::fs::copy(&log, kept.path())?;
        game.log.get_or_init(|| kept);
    }
    game.has_been_played.store(true, Relaxed);
    for (transcript, bot) in ends.transcripts.iter().zip(game.seats) {
        ending.streams.extend([Speaker::Judge, Speaker::Bot].map(|by| transcript.said_by(by)));
        if duel.keeps_logs {
            ending.show(&format!("dialogue of bot {}", bot + 1), transcript.text());
        }
    }
    ending.show("the referee's words", words);
    Ok(ending)
}

/// Whether the host and its bots spent most of a game waiting for a processor.
fn is_starved(host: &Ended) -> bool {
    const LEAST_US: u64 = 500_000;
    host.queued_us > LEAST_US.max(host.wall_us / 2)
}

/// The first lines that hold only integers. A referee may print other lines before and after.
fn scores(said: &str) -> Told {
    let mut told = Told::new();
    for line in said.lines() {
        match line.split_whitespace().map(str::parse).collect::<Result<Vec<i64>, _>>() {
            Ok(scores) => told.extend(scores.iter().map(|it| (it.saturating_neg(), *it < 0))),
            Err(_) if told.len() >= 2 => break,
            Err(_) => {}
        }
    }
    told
}

/// The last JSON object that starts a line.
fn ranks(said: &str) -> Told {
    #[derive(Deserialize)]
    struct Printed {
        ranks: Vec<i64>,
        #[serde(default)]
        errors: Vec<Value>,
    }
    let starts = said.rmatch_indices('{').map(|(at, _)| at);
    let printed = starts.filter(|&at| at == 0 || said[..at].ends_with('\n')).find_map(|at| {
        serde_json::Deserializer::from_str(&said[at..]).into_iter::<Printed>().next()?.ok()
    });
    let Some(Printed { ranks, errors }) = printed else { return Told::new() };
    let is_error = |error: &Value| *error == true || error.as_f64().is_some_and(|it| it != 0.0);
    let is_blamed = |seat: usize| errors.get(seat).is_some_and(is_error);
    ranks.into_iter().enumerate().map(|(seat, rank)| (rank, is_blamed(seat))).collect()
}

fn check_seed(duel: &Duel, said: &str, seed: i64) {
    let echo = |line: &str| line.trim().strip_prefix("seed=")?.parse::<i128>().ok();
    let Some(echoed) = said.lines().find_map(echo).filter(|&it| it != seed.into()) else { return };
    let mut warning = format!(
        "the referee was given seed {seed} but played {echoed}, so the two games of a pair differ"
    );
    let label = &duel.referee.program.label;
    let mended = match label.contains("{seed}") {
        true => label.replace("-d seed={seed}", "-seed {seed}"),
        false => format!("{label} -p1 {{bot1}} -p2 {{bot2}} -seed {{seed}}"),
    };
    if mended != *label {
        warning += &format!("; some want this line instead:\nhost = {}", toml::Value::from(mended));
    }
    duel.warning.get_or_init(|| warning);
}
