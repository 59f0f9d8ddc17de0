//! `stickler ship`: bundle, compile, judge that binary, and only then write the file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use stickler_bundler::Purpose;
use stickler_referee::builtin::game::Game;
use stickler_referee::folder::Folder;
use stickler_referee::io::{printable, range, write_whole};
use stickler_referee::model::{Bot, Judge, Problem};
use stickler_referee::os::interrupt;
use stickler_referee::package::FOLDERS_ONLY;
use stickler_referee::run::{Keeper, Plan, Run};
use stickler_referee::show::terminal::{BAD, GOOD, Terminal};

use crate::console::Stdout;
use crate::game::{GameName, ProblemName, ProblemParser, with_game};
use crate::judging::options::{ProblemOptions, cores};
use crate::output;
use crate::status::Status;
use crate::upload::{self, ProjectArgs};

/// Bundle a bot, compile the file as the judge would, judge it, and only then write it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler ship tetrasticks                               the built-in bot, or the project around you
  stickler ship contest/a --site atcoder                  the project around you, on a folder's cases
  stickler ship tetrasticks --bot src/main.cpp            a C++ or Python program
  stickler ship tetris --manifest-path my-bot/Cargo.toml --strict")]
pub struct Args {
    /// A problem's folder, or a built-in game
    #[arg(value_parser = ProblemParser)]
    problem: ProblemName,

    /// Where to write the file [default: dist/PROBLEM.rs, .cpp or .py]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Ask what a built-in bot is asked: both editions, no optimisation, and the hardest cases
    #[arg(long)]
    strict: bool,

    /// The number of random cases to play after the problem's own, if it can make any
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    count: u32,

    /// Decides the random cases and the judge's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    project: ProjectArgs,

    #[command(flatten)]
    settings: ProblemOptions,

    /// What {size} is in the generator's first and last case
    #[arg(long, value_name = "A..B", value_parser = range, help_heading = FOLDERS_ONLY)]
    size: Option<RangeInclusive<usize>>,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    ensure!(
        args.output.as_deref() != Some(Path::new("-")),
        "ship prints its results, so -o needs a file; bundle can print the source"
    );
    interrupt::watch()?;
    let outcome = match &args.problem {
        &ProblemName::Game(game) => with_game!(game, ship_game(&args, game)),
        ProblemName::Folder(path) => ship_folder(&args, path),
    };
    // Ctrl-C reaches cargo and rustc too, whose failure is then no news.
    if interrupt::requested() { Ok(Status::Interrupted) } else { outcome }
}

fn ship_game<G: Game>(args: &Args, name: GameName) -> anyhow::Result<Status> {
    args.settings.for_game(&G::default())?;
    ensure!(args.size.is_none(), "--size is an option of a folder's generator");
    let site = matches!(name, GameName::Tetrasticks).then_some("codingame");
    let bot = args.project.choose(Some(name), site)?;
    let strict = args.strict || bot.builtin;
    let game = if strict { G::default() } else { G::like_official() };
    let mut plan = Plan::new(&game, args.seed, None);
    plan.load(&[])?;
    plan.random = Some(args.count as usize);
    ship(args, &bot, &plan, &args.settings.for_game(&game)?, strict)
}

fn ship_folder(args: &Args, path: &Path) -> anyhow::Result<Status> {
    let mut folder = Folder::open(path, &args.settings.for_folder(args.size.clone())?, args.seed)?;
    output::check_main(args.output.as_deref(), &folder.inputs(&[]))?;
    let bot = args.project.choose(None, folder.package.settings.site.as_deref())?;
    ensure!(
        bot.project.site().is_named(),
        "say where the file goes with --site, such as --site codeforces"
    );
    let generates = args.count > 0 && folder.can_generate();
    if generates {
        folder.prepare_to_generate()?;
    }
    let mut plan = Plan::new(&folder, args.seed, None);
    if !generates || folder.has_cases()? {
        plan.load(&[])?;
    }
    plan.random = generates.then_some(args.count as usize);
    plan.check()?;
    ship(args, &bot, &plan, &folder.problem(), args.strict)
}

fn ship<Case: Clone + Send + Sync>(
    args: &Args,
    bot: &upload::Bot,
    plan: &Plan<Case>,
    problem: &Problem,
    strict: bool,
) -> anyhow::Result<Status> {
    let default = Path::new("dist").join(format!("{}.{}", problem.name, bot.project.extension()));
    let output = args.output.as_deref().unwrap_or(&default);
    let shown = printable(&output.display().to_string());
    let judged = bot.bundle(Some(output)).and_then(|bundle| {
        for build in &bot.build(&bundle, if strict { Purpose::Strict } else { Purpose::Judge })? {
            let (label, words) = (build.label.clone(), build.words.clone());
            let bot = Bot { label, words, is_built: true, files: None };
            let (cases, problem) = (Some(plan.cases), Problem { best: None, ..problem.clone() });
            let run =
                Run { cases, problem, fail_fast: true, ..Run::new(plan.cases, vec![bot], cores()) };
            match Status::of(&run.play(
                plan.schedule(1),
                Keeper::default(),
                &mut Terminal::new(Stdout, false, false),
            )?) {
                Status::Success => say!("")?,
                status => return Ok(status),
            }
        }
        write_whole(output, bundle.source())?;
        say!("{GOOD}shipped{GOOD:#} {shown}: {}", bot.size(&bundle))?;
        Ok(Status::Success)
    });
    let status = if interrupt::requested() { Status::Interrupted } else { upload::settle(judged)? };
    if status == Status::Failure {
        note!("{BAD}not shipped:{BAD:#} {shown} was not written");
    }
    Ok(status)
}
