//! `stickler duel`: bots against one another, under a game's own referee.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use indicatif::ProgressBar;
use stickler_referee::bot::Bot;
use stickler_referee::elo::Sprt;
use stickler_referee::evidence::evidence;
use stickler_referee::folder::{Duel, Seating};
use stickler_referee::interrupt;
use stickler_referee::keeper::{Keeper, Repeat};
use stickler_referee::plan::Shard;
use stickler_referee::problem::{Bout, Problem};
use stickler_referee::replay::Replay;
use stickler_referee::results::{CaseRecords, DuelTerms, Header, Record};
use stickler_referee::run::CaseOutcomes;
use stickler_referee::words;

use crate::judging::{LimitOptions, SettingFlags, cores, jobs_parser, own_name, run_seed};
use crate::output::{self, Kind, Output, Used};
use crate::report::{Listing, Report, ReportOptions};
use crate::status::Status;
use crate::{console, progress};

const SEEDS: u32 = 100;
const SEEDS_OF_A_TEST: u32 = 100_000;
/// How many faults come with the programs' last words.
const SHOWN: usize = 3;

/// Play bots against one another under a two-player game's referee, and tell which is stronger
#[derive(clap::Args)]
#[command(mut_args(as_in_a_duel))]
#[command(after_help = "Examples:
  stickler duel arena --bot ./old --bot ./new --sprt 0..20
  stickler duel . --convention brutaltester --host 'java -jar referee.jar' --bot a.cpp --bot b.cpp")]
pub struct Args {
    /// The game's folder
    folder: PathBuf,

    /// A bot's source file or command; give two or more, the oldest first
    #[arg(long = "bot", value_name = "CMD", required = true)]
    bots: Vec<Bot>,

    /// The number of seeds; each pairing plays each from both seats [default: 100, or 100000 with --sprt]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    count: Option<u32>,

    /// Decides the games' seeds [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Stop once it is known whether the second bot leads by A or by B Elo
    #[arg(long, value_name = "A..B", allow_hyphen_values = true)]
    sprt: Option<Sprt>,

    /// Give the referee just this seed, to repeat a pair of games
    #[arg(long, value_name = "SEED", conflicts_with_all = ["count", "seed", "sprt"])]
    #[arg(allow_negative_numbers = true)]
    game_seed: Option<i64>,

    /// Games to play at a time [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs_parser(), help_heading = "Running")]
    jobs: Option<usize>,

    /// Play only part I of N; `stickler report` merges the parts' results
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    shard: Option<Shard>,

    #[command(flatten)]
    limits: LimitOptions,

    #[command(flatten)]
    settings: SettingFlags<true>,

    #[command(flatten)]
    report: ReportOptions,

    /// Save every game in DIR: its dialogue, or the referee's own log
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    replays: Option<PathBuf>,

    /// Taken as `judge` takes it; every game is saved anyway
    #[arg(long, requires = "replays", hide = true)]
    all_replays: bool,
}

/// Rewords the limits on replies, whose help is written for the built-in games.
fn as_in_a_duel(flag: clap::Arg) -> clap::Arg {
    let which = match flag.get_id().as_str() {
        "first_turn_ms" => "a bot's first reply",
        "turn_ms" => "each later reply",
        _ => return flag,
    };
    let help = format!("Time for {which}, unless a host times the bots [default: no limit]");
    flag.help(help).help_heading("Limits")
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let most = DuelTerms::MOST_BOTS;
    ensure!((2..=most).contains(&args.bots.len()), "a duel needs --bot from 2 to {most} times");
    ensure!(args.sprt.is_none() || args.bots.len() == 2, "--sprt takes exactly two bots");
    ensure!(
        args.folder.is_dir(),
        "{} is no folder; a duel needs that of a two-player game",
        args.folder.display()
    );
    let seed = run_seed(args.seed, args.shard)?;
    let flags = [args.settings.0.clone(), Vec::from_iter(args.limits.memory_flag())].concat();
    let mut duel = Duel::open(&args.folder, &flags, &args.bots)?;
    duel.limit_replies(args.limits.first_turn_ms, args.limits.turn_ms);
    if duel.is_hosted()
        && (args.limits.turn_words().next().is_some()
            || flags.iter().any(|flag| flag.0 == "time-ms"))
    {
        console::warn("a host times the bots itself, so the time limits that you gave do not hold");
    }
    args.game_seed.iter().for_each(|&seed| duel.play_only(seed));
    args.replays.iter().for_each(|_| duel.keep_logs());
    let seeds = args
        .game_seed
        .map(|_| 1)
        .or(args.count)
        .unwrap_or(args.sprt.map_or(SEEDS, |_| SEEDS_OF_A_TEST));
    let (plan, run, header) =
        duel.schedule(seeds as usize, seed, args.shard, args.jobs.unwrap_or_else(cores), args.sprt);

    let [results, junit] = args.report.outputs();
    let replays = Output { flag: "--replays", path: args.replays.as_deref(), kind: Kind::Folder };
    let used = Used { inputs: plan.problem().inputs(), bots: &args.bots, run: Some(&header) };
    output::check(&[results, junit, replays], &used)?;
    let keeper = args.replays.as_ref().map(|folder| {
        Keeper::new(PathBuf::new(), String::new(), Repeat::default()).with_replays(folder, true)
    });
    let mut games = Games {
        args: &args,
        duel: plan.problem(),
        keeper: keeper.transpose()?,
        report: Report::start(&header, &args.report, Listing::Failures)?,
        header,
        shown: 0,
        has_warned: false,
        bar: progress::bar(plan.count() as u64),
    };
    interrupt::watch()?;
    run.limits.caveats().into_iter().for_each(console::warn);
    let end =
        run.play_cases(&plan, |game, batch| match games.take(game, &batch[batch.len() - 1]) {
            Ok(false) => ControlFlow::Continue(()),
            done => ControlFlow::Break(done),
        });
    games.bar.finish_and_clear();
    let end = end.map_err(anyhow::Error::from).and_then(|end| end.break_value().transpose());
    if end.is_err() || interrupt::requested() {
        games.report.cut_short("the duel was cut short");
    }
    // A duel that could not start leaves an older results file alone.
    if end.is_ok() || games.bar.position() > 0 {
        games.report.finish(&[])?;
    }
    end.map(|_| if interrupt::requested() { Status::Interrupted } else { Status::Success })
}

/// Where the games go as they end.
struct Games<'a> {
    args: &'a Args,
    duel: &'a Duel,
    header: Header,
    keeper: Option<Keeper>,
    report: Report,
    shown: usize,
    has_warned: bool,
    bar: ProgressBar,
}

impl Games<'_> {
    /// Keeps and reports a game, and tells whether the test has decided.
    fn take(&mut self, mut game: CaseOutcomes, seating: &Seating) -> anyhow::Result<bool> {
        self.bar.inc(1);
        if let Some(warning) = self.duel.warning().filter(|_| !self.has_warned) {
            self.bar.suspend(|| console::warn(warning));
            self.has_warned = true;
        }
        let mut record = Record::from(&game.outcomes[0]);
        let Some(bout) = record.bout.clone() else { return Ok(false) };
        game.name = format!("game-{}", game.index + 1);
        record.repeat = self.repeat(&bout);
        let is_shown = !record.passed() && self.shown < SHOWN;
        self.shown += usize::from(is_shown);
        let shown = Vec::from_iter(is_shown.then(|| evidence(&game.outcomes[0].played, 0)));
        if let Some(keeper) = &self.keeper {
            game.outcomes[0]
                .played
                .notes
                .insert(0, format!("{} on seed {}", bout.result(), bout.seed));
            let mut replay = Replay::new(&self.header, &game, 0);
            (replay.bot, replay.bot_number) = (bout.title(&self.header.bots), None);
            record.replay = keeper.keep_replay(&replay)?;
            if let Some((log, path)) = seating.log().zip(record.replay.as_ref()) {
                log.copy_to(&Path::new(path).with_extension("log"))?;
            }
        }
        self.report.case(
            &CaseRecords::new(game.name, game.index, vec![record]),
            &shown,
            &self.bar,
        )?;
        Ok(self.report.tally().standings().is_some_and(|standings| standings.is_over()))
    }

    fn repeat(&self, bout: &Bout) -> Option<String> {
        let mut line = [vec![own_name(), "duel".to_owned()], self.duel.invocation()].concat();
        for bot in [bout.seats[0].min(bout.seats[1]), bout.challenger()] {
            line.extend(["--bot".to_owned(), words::as_argument(&self.header.bots[bot])]);
        }
        line.extend(
            self.args.limits.turn_words().chain(["--game-seed".to_owned(), bout.seed.to_string()]),
        );
        words::join(line.iter().map(String::as_str))
    }
}
