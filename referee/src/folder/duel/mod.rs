//! Bots against one another, under a two-player game's own referee.
//!
//! To the engine a duel is a problem whose cases are games. A seed's two games, one from each
//! seat, follow each other and make one batch, so no shard splits a pair.

mod hosted;
mod relayed;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::convention::Telling;
use super::program::{Program, built};
use super::refusal;
use super::scratch::Scratches;
use super::settings::{self, Settings};
use super::tool::Tool;
use crate::engine::bot::Bot;
use crate::engine::limits::Limits;
use crate::engine::plan::{Plan, Shard};
use crate::engine::problem::{Bout, Draw, Exhibit, Listed, Outcome, Problem, Ruling, Terms};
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
    only_seed: Option<u32>,
    keeps_logs: bool,
    warning: OnceLock<String>,
    scratches: Scratches,
}

/// One game to play.
#[derive(Debug, Clone)]
pub struct Seating {
    seed: u32,
    seats: [usize; 2],
    log: Arc<OnceLock<Held>>,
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
}

impl Ending {
    fn show(&mut self, title: &str, text: String) {
        if !text.is_empty() {
            self.exhibits.push(Exhibit::ending(title, text));
        }
    }

    /// A bot that is at fault loses, whatever its rank.
    fn ruling(self, &Seating { seed, seats, .. }: &Seating) -> Ruling {
        let Ending { ranks, faults, mut notes, exhibits } = self;
        let standing = [0, 1].map(|seat| (faults[seat].is_some(), ranks[seat]));
        let winner = (0..2).find(|&seat| standing[seat] < standing[1 - seat]);
        let mut bout =
            Bout { seed, seats, winner: winner.map(|it| seats[it]), faulted: Vec::new() };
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
        let mut settings = Settings::default();
        settings.overrule(path, flags)?;
        let convention = settings.convention;
        if convention.duels.is_none() {
            Err(refuse("a duel needs --convention brutaltester or cgarena"))?;
        }
        let (referee, call) = match (&settings.host, &settings.interactor) {
            (Some(host), None) => (Tool::new("referee", host, HOST_SECONDS), convention.host),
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

        let warning = OnceLock::new();
        if !referee.takes("{seed}") {
            warning.get_or_init(|| {
                "the referee gets no seed, so the two games of a pair differ, and no game can be \
                 repeated; if it takes one, put {seed} in its command"
                    .to_owned()
            });
        }
        // A host starts them from a folder of its own.
        let build =
            |bot| if telling.is_some() { Program::of(bot).build() } else { built(bot, 768) };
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
            scratches: Scratches::default(),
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
    pub fn play_only(&mut self, seed: u32) {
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
        let seed = self.only_seed.unwrap_or(Draw { index: pair / pairings, ..draw }.program_seed());
        Ok(Seating { seed, seats, log: Arc::default() })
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
        let ending = self.scratches.lend(|scratch| match self.telling {
            Some(telling) => hosted::play(self, telling, game, scratch, terms.stop),
            None => relayed::play(self, game, scratch, terms.stop),
        })?;
        report(Outcome::new(ending.ruling(game), None));
        Ok(())
    }
}
