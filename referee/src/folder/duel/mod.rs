//! Bots against one another, under a two-player game's own referee.
//!
//! To the engine a duel is a problem whose cases are games. A seed's two games, one from each
//! seat, follow each other and make one batch, so no shard splits a pair.

mod hosted;
mod relayed;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::convention::Telling;
use super::program::{Program, built};
use super::refusal;
use super::settings::{self, Settings};
use super::tool::Tool;
use crate::engine::bot::Bot;
use crate::engine::limits::Limits;
use crate::engine::plan::{Plan, Shard};
use crate::engine::problem::{Bout, Draw, Exhibit, Listed, Outcome, Problem, Ruling, Terms};
use crate::engine::random::fingerprint;
use crate::engine::run::Run;
use crate::engine::shrink::Shrinker;
use crate::engine::stop::{Halt, Stop};
use crate::engine::verdict::Fault;
use crate::io::files::Held;
use crate::record::elo::Sprt;
use crate::record::results::{DuelTerms, Header, Standings};

/// A game that lasts this long is its host's failure.
const HOST_SECONDS: u64 = 600;
const MORE_SEATS: &str = "has more than two seats, and Stickler plays only two-player games";

/// A folder's referee with the bots that meet under it.
#[derive(Debug)]
pub struct Duel {
    name: String,
    invocation: Vec<String>,
    inputs: Vec<PathBuf>,
    referee: Tool,
    /// `None` if the referee leaves the bots to us.
    telling: Option<Telling>,
    bots: Vec<Bot>,
    pairings: Vec<[usize; 2]>,
    limits: Limits,
    /// For a bot's first reply and its later ones, where we time them.
    reply_ms: [Option<u64>; 2],
    only_seed: Option<i64>,
    keeps_logs: bool,
    sends_seed: bool,
    warning: OnceLock<String>,
    /// A digest of the referee.
    rules: String,
    /// The course of the first game with each seating.
    first_games: Mutex<HashMap<[usize; 2], Course>>,
}

/// One game to play.
#[derive(Debug, Clone)]
pub struct Seating {
    seed: i64,
    seats: [usize; 2],
    log: Arc<OnceLock<Held>>,
    has_been_played: Arc<AtomicBool>,
}

impl Seating {
    /// The referee's own log, once the game has been played, if logs are kept and it wrote one.
    pub fn log(&self) -> Option<&Held> {
        self.log.get()
    }
}

/// How a game ended, seat by seat.
#[derive(Default)]
struct Ending {
    /// Less is better.
    ranks: [i64; 2],
    faults: [Option<Fault>; 2],
    notes: Vec<String>,
    exhibits: Vec<Exhibit>,
    /// What was said to each bot, and by it.
    streams: Vec<Vec<u8>>,
}

/// The start of all that was said in a game, and its result.
#[derive(Debug, Clone)]
struct Course {
    streams: Vec<Vec<u8>>,
    ranks: [i64; 2],
}

impl Course {
    const STREAM_BYTES: usize = 64 << 10;

    /// A host may end a game before its last words have reached a bot, so one stream may be shorter.
    fn is_like(&self, other: &Course) -> bool {
        let is_like = |(a, b): (&Vec<u8>, &Vec<u8>)| a.starts_with(b) || b.starts_with(a);
        self.ranks == other.ranks && self.streams.iter().zip(&other.streams).all(is_like)
    }

    fn digest(&self) -> String {
        let ranks = self.ranks.map(i64::to_le_bytes).concat();
        format!("{:016x}", fingerprint(&[self.streams.join(&0), ranks].concat()))
    }
}

impl Ending {
    fn show(&mut self, title: &str, text: String) {
        if !text.is_empty() {
            self.exhibits.push(Exhibit::ending(title, text));
        }
    }

    /// A bot that is at fault loses, whatever its rank.
    fn ruling(self, &Seating { seed, seats, .. }: &Seating, course: String) -> Ruling {
        let Ending { ranks, faults, mut notes, exhibits, .. } = self;
        let standing = [0, 1].map(|seat| (faults[seat].is_some(), ranks[seat]));
        let winner = (0..2).find(|&seat| standing[seat] < standing[1 - seat]);
        let mut bout = Bout {
            seed,
            seats,
            winner: winner.map(|it| seats[it]),
            faulted: Vec::new(),
            course: Some(course),
        };
        let mut first = None;
        for (fault, bot) in faults.into_iter().zip(seats) {
            let Some(fault) = fault else { continue };
            bout.faulted.push(bot);
            let detail = format!("bot {}: {}", bot + 1, fault.detail);
            match first {
                None => first = Some(Fault { detail, ..fault }),
                Some(_) => notes.push(detail),
            }
        }
        Ruling { fault: first, notes, exhibits, bout: Some(bout), ..Ruling::default() }
    }
}

impl Duel {
    /// Reads the settings as [`Folder::open`](super::Folder::open) does, and builds all programs.
    pub fn open(path: &Path, flags: &[(String, String)], bots: &[Bot]) -> Result<Duel, Halt> {
        let refuse = |cause: &str| refusal(path, cause);
        let mut settings = Settings::of(path)?;
        settings.overrule(path, flags)?;
        let convention = settings.convention;
        if convention.duels.is_none() {
            Err(refuse("a duel needs --convention brutaltester, cgarena or psyleague"))?;
        }
        let (referee, call) = match (&settings.host, &settings.interactor) {
            (Some(host), None) => (Tool::new("referee", host, HOST_SECONDS, path), convention.host),
            (None, Some(interactor)) => {
                (settings.tool("referee", interactor), convention.interactor)
            }
            _ => {
                Err(refuse("name one referee: a --host, or an --interactor that speaks ###Start"))?
            }
        };
        let call = call.ok_or_else(|| refuse("under this convention the referee is a host"))?;
        let referee = referee.or_given(&["{bot", "{seed}", "{log}"], call.arguments);
        let telling = convention.duels.filter(|_| settings.host.is_some());
        if referee.takes("{bot3}") {
            Err(refuse(&format!("its referee {MORE_SEATS}")))?;
        } else if telling.is_some() && !(referee.takes("{bot1}") && referee.takes("{bot2}")) {
            Err(refuse("a host with placeholders of its own must name {bot1} and {bot2}"))?;
        }
        referee.built()?;

        let (warning, sends_seed) = (OnceLock::new(), settings.sends_seed);
        if sends_seed && telling.is_some() {
            Err(refuse(
                "send-seed is for an interactor that speaks ###Start; a host takes {seed}",
            ))?;
        }
        if !referee.takes("{seed}") && !sends_seed {
            let other_way = "; if it understands ###Seed, give --send-seed";
            warning.get_or_init(|| {
                "the referee gets no seed, so the two games of a pair differ, and no game can be \
                 repeated; if it takes one, put {seed} in its command"
                    .to_owned()
                    + telling.map_or(other_way, |_| "")
            });
        }
        let rules = referee.digest()? + if sends_seed { "+seed" } else { "" };
        let build = |bot: &Bot| match built(bot, settings.limits().memory_mb)? {
            // A host's seats start it from another folder.
            bot if telling.is_some() && !bot.is_built => Program::of(&bot).build(),
            bot => Ok(bot),
        };
        let inputs = referee.program.named_paths().chain([path.join(settings::FILE)]);
        Ok(Duel {
            name: super::name_of(path)?,
            invocation: settings::invocation(path, flags),
            inputs: inputs.filter(|file| file.is_file()).collect(),
            referee,
            telling,
            bots: bots.iter().map(build).collect::<Result<_, _>>()?,
            pairings: Standings::pairings_of(bots.len()).collect(),
            limits: settings.limits(),
            reply_ms: [None; 2],
            only_seed: None,
            keeps_logs: false,
            warning,
            sends_seed,
            rules,
            first_games: Mutex::default(),
        })
    }

    /// Whether the referee starts and times the bots itself.
    pub fn is_hosted(&self) -> bool {
        self.telling.is_some()
    }

    /// Limits each bot's first reply and its later ones, unless a host times them.
    pub fn limit_replies(&mut self, first_ms: Option<u64>, later_ms: Option<u64>) {
        self.reply_ms = [first_ms, later_ms];
    }

    /// Gives the referee this seed in every game.
    pub fn play_only(&mut self, seed: i64) {
        self.only_seed = Some(seed);
    }

    /// Keeps each game's dialogue, or the referee's own log.
    pub fn keep_logs(&mut self) {
        self.keeps_logs = true;
        if self.telling == Some(Telling::Scores) && !self.referee.added.is_empty() {
            self.referee.added.extend(["-l", "{log}"].map(String::from));
        }
    }

    /// The files that it reads, which no output may replace.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Why the two games of a pair differ, once that is known.
    pub fn warning(&self) -> Option<&str> {
        self.warning.get().map(String::as_str)
    }

    /// Every pairing on so many `seeds`: the plan, its run of `jobs` games at a time, and their header.
    pub fn schedule(
        self,
        seeds: usize,
        seed: u64,
        shard: Option<Shard>,
        jobs: usize,
        sprt: Option<Sprt>,
    ) -> (Plan<Duel>, Run, Header) {
        let (bots, games) = (self.bots.clone(), seeds.saturating_mul(2 * self.pairings.len()));
        // Each game seats its own bots, so the engine plays it once and never uses this one.
        let run = Run::new(bots[..1].to_vec(), self.limits, jobs);
        let mut plan = Plan::of(self, seed, shard);
        plan.generate(games);
        let header = Header {
            bots: bots.iter().map(|bot| bot.label().to_owned()).collect(),
            selection: format!("{}{games} games", if sprt.is_some() { "up to " } else { "" }),
            duel: Some(DuelTerms { sprt }),
            ..run.header(&plan)
        };
        (plan, run, header)
    }

    /// The referee's failure in `game`.
    fn breakdown(&self, what: &str, words: &str, game: &Seating) -> Halt {
        self.referee.breakdown(&format!("{what}, on seed {}", game.seed), words, None)
    }
}

impl Problem for Duel {
    type Case = Seating;

    fn name(&self) -> &str {
        &self.name
    }

    fn invocation(&self) -> Vec<String> {
        self.invocation.clone()
    }

    fn about(&self) -> Vec<String> {
        let (label, Limits { time_ms, memory_mb, .. }) = (&self.referee.program.label, self.limits);
        let timing = match self.telling {
            Some(_) => "it starts and times the bots".to_owned(),
            None => {
                format!("each bot has {} ms of processor time a game", time_ms.unwrap_or_default())
            }
        };
        vec![format!("the referee {label}; {timing}, in {memory_mb} MB each")]
    }

    fn rules_digest(&self) -> Option<String> {
        Some(self.rules.clone())
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn largest_match(&self) -> usize {
        2
    }

    fn list(&self, _: &[PathBuf]) -> Result<Vec<Vec<Listed<Seating>>>, Halt> {
        Ok(Vec::new())
    }

    fn random_case(&self, draw: Draw, _: &Stop) -> Result<Seating, Halt> {
        let (pair, pairings) = (draw.index / 2, self.pairings.len());
        let mut seats = self.pairings[pair % pairings];
        seats.rotate_left(draw.index % 2);
        let seed =
            self.only_seed.unwrap_or(Draw { index: pair / pairings, ..draw }.program_seed().into());
        Ok(Seating { seed, seats, log: Arc::default(), has_been_played: Arc::default() })
    }

    fn recipe(&self) -> String {
        format!("{:?}", (&self.referee.program.label, self.only_seed, self.reply_ms))
    }

    fn text(&self, game: &Seating) -> String {
        format!("seed {}, seats {:?}\n", game.seed, game.seats)
    }

    fn save(&self, _: &[Seating], _: &Path) -> io::Result<PathBuf> {
        Err(io::Error::other("a game is repeated by its seed, and has no file"))
    }

    fn simplify(&self, _: &mut Shrinker<Duel>) -> Result<(), Halt> {
        Ok(())
    }

    fn play_match(
        &self,
        terms: Terms,
        games: &[Seating],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt> {
        let game = &games[0];
        let mut ending = self.referee.scratches.lend(|scratch| match self.telling {
            Some(telling) => hosted::play(self, telling, game, scratch, terms),
            None => relayed::play(self, game, scratch, terms.stop),
        })?;
        ending.streams.iter_mut().for_each(|stream| stream.truncate(Course::STREAM_BYTES));
        let course = Course { streams: std::mem::take(&mut ending.streams), ranks: ending.ranks };
        let mut first_games = self.first_games.lock().unwrap_or_else(PoisonError::into_inner);
        let first = first_games.entry(game.seats).or_insert_with(|| course.clone());
        let digest = if first.is_like(&course) { first.digest() } else { course.digest() };
        drop(first_games);
        report(Outcome::new(ending.ruling(game, digest), None));
        Ok(())
    }
}
