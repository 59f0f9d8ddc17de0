//! The options that the commands which play matches have in common.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::bail;
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use stickler_referee::bot::Bot;
use stickler_referee::folder::program::built;
use stickler_referee::game::Game;
use stickler_referee::keeper::{Keeper, Repeat};
use stickler_referee::limits::Limits;
use stickler_referee::plan::Shard;
use stickler_referee::problem::Problem;
use stickler_referee::run::Run;

use super::SettingFlags;
use super::games::{self, GameOptions};
use crate::game::GameName;
use crate::output::{Kind, Output};
use crate::report::ReportOptions;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Time for a bot's first reply, start-up included [default: the game's]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=DAY_MS))]
    #[arg(help_heading = games::HEADING)]
    pub first_turn_ms: Option<u64>,

    /// Time for each later reply [default: the game's]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=DAY_MS))]
    #[arg(help_heading = games::HEADING)]
    pub turn_ms: Option<u64>,

    /// Memory that a bot and its children may use [default: the problem's own, or 768]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    memory_mb: Option<u64>,
}

impl LimitOptions {
    pub fn limits<G: Game>(&self) -> Limits {
        let mut limits = G::LIMITS;
        limits.first_turn_ms = self.first_turn_ms.unwrap_or(limits.first_turn_ms);
        limits.turn_ms = self.turn_ms.unwrap_or(limits.turn_ms);
        limits.memory_mb = self.memory_mb.unwrap_or(limits.memory_mb);
        limits
    }

    /// The settings that they are to a folder, which times a case as a whole.
    pub fn folder_flags(&self) -> anyhow::Result<Vec<(String, String)>> {
        if let Some(flag) = self.turn_words().next() {
            bail!("{flag} is an option of the built-in games; a folder's cases have --time-ms");
        }
        Ok(Vec::from_iter(self.memory_flag()))
    }

    pub fn memory_flag(&self) -> Option<(String, String)> {
        self.memory_mb.map(|mb| ("memory-mb".to_owned(), mb.to_string()))
    }

    /// The limits on replies, as they were given.
    pub fn turn_words(&self) -> impl Iterator<Item = String> {
        self.words().take_while(|word| word != "--memory-mb")
    }

    /// The options as they were given.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let given = [
            ("--first-turn-ms", self.first_turn_ms),
            ("--turn-ms", self.turn_ms),
            ("--memory-mb", self.memory_mb),
        ];
        given.into_iter().filter_map(|(flag, n)| Some([flag.to_owned(), n?.to_string()])).flatten()
    }
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Matches to play at a time [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser(), help_heading = "Running")]
    jobs: Option<usize>,

    /// Stop at the first failure
    #[arg(long, help_heading = "Running")]
    pub fail_fast: bool,

    /// Count a timeout at once, instead of playing it again with no other match running
    #[arg(long, help_heading = "Running")]
    no_retry: bool,

    /// Play only part I of N; `stickler report` merges the parts' results
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    pub shard: Option<Shard>,

    #[command(flatten)]
    pub games: GameOptions,

    #[command(flatten)]
    pub limits: LimitOptions,

    #[command(flatten)]
    pub settings: SettingFlags,

    #[command(flatten)]
    pub report: ReportOptions,

    /// Save the replay of each failed match in DIR
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub replays: Option<PathBuf>,

    /// Save the replays of accepted matches too
    #[arg(long, requires = "replays", help_heading = "Output")]
    pub all_replays: bool,

    /// Where failed cases are saved as case files [default: stickler-failures/PROBLEM]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub failures: Option<PathBuf>,
}

impl RunOptions {
    /// Every setting that they give a folder.
    pub fn folder_flags(&self) -> anyhow::Result<Vec<(String, String)>> {
        self.games.check("a folder")?;
        Ok([self.settings.0.clone(), self.limits.folder_flags()?].concat())
    }

    /// A run of `bots`, which are built first if they are sources.
    pub fn run(&self, bots: &[Bot], limits: Limits) -> anyhow::Result<Run> {
        let bots = bots.iter().map(|bot| built(bot, limits.memory_mb)).collect::<Result<_, _>>()?;
        let mut run = Run::new(bots, limits, self.jobs.unwrap_or_else(cores));
        run.retry = !self.no_retry;
        Ok(run)
    }

    pub fn outputs(&self) -> [Output<'_>; 4] {
        let [results, junit] = self.report.outputs();
        let replays =
            Output { flag: "--replays", path: self.replays.as_deref(), kind: Kind::Folder };
        let failures = Output { flag: "--failures", path: self.failures.as_deref(), ..replays };
        [results, junit, replays, failures]
    }

    /// What saves the failures of a run of `problem`.
    pub fn keeper(&self, problem: &impl Problem) -> anyhow::Result<Keeper> {
        let mut options = problem.invocation();
        // A folder's limits are among its settings.
        options.extend(self.limits.words().filter(|_| problem.limits().time_ms.is_none()));
        let repeat = Repeat {
            command: vec![own_name(), "judge".into(), options.remove(0)],
            options,
            default_bot: Some(BUILT_IN.to_owned()),
        };
        let (mut usual, place) = problem.failures();
        if !place.is_empty() && GameName::from_str(problem.name(), false).is_ok() {
            // A game of that name has files of another kind there.
            usual.as_mut_os_string().push("-folder");
        }
        let keeper = Keeper::new(self.failures.clone().unwrap_or(usual), place, repeat);
        Ok(match &self.replays {
            Some(folder) => keeper.with_replays(folder, self.all_replays)?,
            None => keeper,
        })
    }
}

/// What reports call the default bot.
pub const BUILT_IN: &str = "the built-in bot";

/// The word by which we were started, for commands that start us again.
pub fn own_name() -> String {
    std::env::args_os().next().and_then(|word| word.into_string().ok()).unwrap_or("stickler".into())
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// A match takes three descriptors, and a process is commonly allowed 1,024.
pub fn jobs_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=256)
}
