//! A folder's referee, as the judge of games between bots.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

pub use super::game::GameOptions;
use super::game::{Game, TOO_MANY_SEATS};
use super::{hosted, relayed};
use crate::build::Tool;
use crate::io::{fingerprint, hashed_option, hashed_string, refusal, short_digest};
use crate::model::{Evidence, Halt, Judge, Problem, Ruling, Setup, Speaker, Utterance};
use crate::package::{Keys, Package, ResultFormat, SETTINGS_FILE, Settings};

/// A game that lasts this long is its host's failure.
const HOST_SECONDS: u64 = 600;

#[derive(Debug)]
pub struct Arena {
    package: Package,
    problem: Problem,
    referee: Tool,
    /// `None` if the referee leaves the bots to us.
    format: Option<ResultFormat>,
    options: GameOptions,
    /// The course of the first game with each seating.
    first_games: Mutex<HashMap<Vec<usize>, Course>>,
}

impl Arena {
    /// Reads the folder's settings under the `flags`, and builds the referee.
    pub fn open(path: &Path, flags: &Keys, options: GameOptions) -> Result<Arena, Halt> {
        let (package, refuse) = (Package::open(path, flags)?, |cause: &str| refusal(path, cause));
        let settings @ Settings { convention, host, interactor, sends_seed, .. } =
            &package.settings;
        let format = convention.duels.ok_or_else(|| {
            refuse("a duel needs --convention brutaltester, cgarena or psyleague")
        })?;
        let (referee, call) = match (host, interactor) {
            (Some(host), None) => (Tool::new("referee", host, HOST_SECONDS, path), convention.host),
            (None, Some(interactor)) => {
                (settings.tool("referee", interactor), convention.interactor)
            }
            _ => {
                Err(refuse("name one referee: a --host, or an --interactor that speaks ###Start"))?
            }
        };
        let call = call.ok_or_else(|| refuse("under this convention the referee is a host"))?;
        let mut referee =
            referee.with_default_arguments(&["{bot", "{seed}", "{log}"], call.arguments);
        if referee.takes("{bot3}") {
            Err(refuse(&format!("its referee {TOO_MANY_SEATS}")))?;
        } else if host.is_some() && !(referee.takes("{bot1}") && referee.takes("{bot2}")) {
            Err(refuse("a host with placeholders of its own must name {bot1} and {bot2}"))?;
        } else if host.is_some() && *sends_seed {
            Err(refuse(
                "send-seed is for an interactor that speaks ###Start; a host takes {seed}",
            ))?;
        }
        referee.built()?;

        let (limits, GameOptions { reply_ms: [first, later], only_seed, .. }) =
            (settings.limits(), &options);
        let timing = match host {
            Some(_) => "it starts and times the bots".to_owned(),
            None => {
                format!("each bot has {} ms of processor time a game", limits.cpu_ms().unwrap_or(0))
            }
        };
        let [first, later, seed] =
            [hashed_option(*first), hashed_option(*later), hashed_option(*only_seed)];
        let problem = Problem {
            invocation: package.invocation.clone(),
            about: vec![format!(
                "the {}; {timing}, in {} MB each",
                referee.name(),
                limits.memory_mb
            )],
            judge: Some(referee.digest()? + if *sends_seed { "+seed" } else { "" }),
            recipe: format!(
                "({}, {seed}, [{first}, {later}])",
                hashed_string(&referee.program.label)
            ),
            ..Problem::new(&package.name, limits)
        };
        if options.keeps_logs && format == ResultFormat::Scores && !referee.added.is_empty() {
            referee.added.extend(["-l", "{log}"].map(String::from));
        }
        let format = host.as_ref().map(|_| format);
        Ok(Arena { package, problem, referee, format, options, first_games: Mutex::default() })
    }

    /// Whether the referee starts and times the bots itself.
    pub fn is_hosted(&self) -> bool {
        self.format.is_some()
    }

    /// The files that playing reads, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files =
            self.referee.program.named_paths().chain([self.package.path.join(SETTINGS_FILE)]);
        files.filter(|file| file.is_file()).collect()
    }

    fn missing_seed(&self) -> Option<String> {
        let other_way = self.format.map_or("; if it understands ###Seed, give --send-seed", |_| "");
        (!self.referee.takes("{seed}") && !self.package.settings.sends_seed).then(|| {
            format!(
                "the referee gets no seed, so the two games of a pair differ, and no game can be \
             repeated; if it takes one, put {{seed}} in its command{other_way}"
            )
        })
    }
}

impl Judge for Arena {
    /// The seed that the referee is given.
    type Case = i64;

    fn problem(&self) -> Problem {
        self.problem.clone()
    }

    fn play(
        &self,
        seeds: &[i64],
        setup: Setup,
        report: &mut dyn FnMut(Ruling),
    ) -> Result<(), Halt> {
        let (Arena { referee, options, .. }, settings, seed) =
            (self, &self.package.settings, seeds[0]);
        let outcome = referee.scratches.lend(|scratch| {
            let game = Game { referee, settings, options, seed, setup, scratch };
            self.format.map_or_else(|| relayed::play(game), |format| hosted::play(game, format))
        });
        let (mut ruling, dialogues) =
            outcome.map_err(|halt| halt.on(&format!("seed {seed}"), None))?;
        let course = Course::of(&ruling, &dialogues);
        let mut first_games = self.first_games.lock();
        let first = first_games.entry(setup.seats.to_vec()).or_insert_with(|| course.clone());
        ruling.game = Some((seed, (if first.is_like(&course) { first } else { &course }).digest()));
        drop(first_games);
        let dialogues =
            dialogues.into_iter().filter(|(_, lines)| options.keeps_logs && !lines.is_empty());
        ruling
            .evidence
            .splice(..0, dialogues.map(|(title, lines)| Evidence::Dialogue { title, lines }));
        report(Ruling { warning: self.missing_seed().or(ruling.warning), ..ruling });
        Ok(())
    }
}

/// The start of what each side said in a game, and its result.
#[derive(Debug, Clone)]
struct Course {
    said: Vec<Vec<u64>>,
    ranks: Vec<i64>,
}

impl Course {
    const MOST_LINES: usize = 2000;

    fn of(ruling: &Ruling, dialogues: &[(String, Vec<Utterance>)]) -> Course {
        let said_by = |lines: &[Utterance], speaker| {
            let own =
                lines.iter().filter(|it| it.speaker == Some(speaker)).take(Course::MOST_LINES);
            own.map(|it| fingerprint(it.line.as_bytes())).collect()
        };
        let said = dialogues
            .iter()
            .flat_map(|it| [Speaker::Judge, Speaker::Bot].map(|by| said_by(&it.1, by)));
        Course { said: said.collect(), ranks: ruling.seats.iter().map(|seat| seat.rank).collect() }
    }

    /// A host may end a game before its last words have reached a bot, so one side's lines may be fewer.
    fn is_like(&self, other: &Course) -> bool {
        let is_like = |(a, b): (&Vec<u64>, &Vec<u64>)| a.starts_with(b) || b.starts_with(a);
        self.ranks == other.ranks && self.said.iter().zip(&other.said).all(is_like)
    }

    fn digest(&self) -> String {
        short_digest(&serde_json::json!([self.said, self.ranks]).to_string())
    }
}
