//! Other people's problems, judged from their folders unchanged.
//!
//! [`Folder::open`] reads what a folder holds (`package`), lets the user's `settings` overrule that,
//! and builds its programs (`program`). A run then takes its cases from `listing` or `making`, and
//! plays each in a `hearing`: the `wiring` runs the processes, and a `judge` is understood by its
//! `convention`. A [`Duel`] uses the same settings and wiring for two bots.

mod case;
mod convention;
mod derived;
mod duel;
mod exhibits;
mod fault;
mod hearing;
mod judge;
mod listing;
mod making;
mod package;
mod problem;
pub mod program;
mod scratch;
mod seeds;
mod settings;
mod shrink;
mod solution;
mod tokens;
mod tool;
mod visual;
#[doc(hidden)]
pub mod wiring;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use case::Case;
pub use convention::Convention;
pub use duel::{Duel, Seating};
pub use settings::{KEYS, Settings};
pub use solution::{Showing, Solution};
#[doc(inline)]
pub use wiring::seat::serve_if_asked;

use self::case::Options;
use self::judge::Judges;
use self::program::Program;
use self::scratch::Scratches;
use self::tokens::{Blanks, Comparison};
use self::tool::Tool;
use crate::engine::bot::Bot;
use crate::engine::groups::Group;
use crate::engine::limits::Limits;
use crate::engine::problem::Score;
use crate::engine::stop::Halt;
use crate::io::source::InputError;

/// A problem in a folder, ready to be played.
///
/// Under a host, the running program stands in for the bot, so its `main` must first call
/// [`serve_if_asked`].
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    name: String,
    invocation: Vec<String>,
    about: Vec<String>,
    settings: Settings,
    limits: Limits,
    seed: u64,
    package_cases: Option<Vec<Case>>,
    /// Those of a case that is not the package's own.
    options: Arc<Options>,
    judges: Judges,
    generator: Option<Tool>,
    validators: Vec<Tool>,
    /// `None` also where no answer is needed.
    reference: Option<Tool>,
    visualiser: Option<Tool>,
    /// If drawings are wanted, whether those of accepted cases are too.
    visuals: Option<bool>,
    scratches: Scratches,
    tried: shrink::Tried,
    solutions: Vec<Solution>,
    groups: Option<Group>,
    /// The best that its groups can give, if that is known.
    best_score: Option<f64>,
    /// What its package adds to a bot's sources.
    dressing: Program,
}

impl Folder {
    /// Reads the folder and its `stickler.toml`, applies the `(key, value)` flags of [`KEYS`], and
    /// builds its judges. `seed` is the run's.
    pub fn open(path: &Path, flags: &[(String, String)], seed: u64) -> Result<Folder, Halt> {
        let refuse = |cause: String| InputError::new(path.display(), None, cause);
        let name = name_of(path)?;
        let package = package::read(path)?;
        let mut settings = package.settings;
        settings.read_file(path)?;
        settings.read_flags(flags)?;
        let judges = Judges::of(&settings).map_err(refuse)?;
        let tool = |role, program| Tool::new(role, program, settings.judge_seconds);
        let needs_answers =
            !judges.are_interactive() && (settings.checkers.is_empty() || judges.take("{answer}"));
        let mut generator = settings.generator.as_ref().map(|program| tool("generator", program));
        let has_seed = |it: &Tool| it.takes("{seed}") || it.takes(seeds::PLACEHOLDER);
        if let Some(generator) = generator.as_mut().filter(|generator| !has_seed(generator)) {
            generator.added.push("{seed}".to_owned());
        }
        let mut folder = Folder {
            path: path.to_owned(),
            name,
            invocation: settings::invocation(path, flags),
            about: package.notes,
            limits: settings.limits(),
            seed,
            package_cases: package.cases,
            options: package.options,
            generator,
            validators: settings
                .validators
                .iter()
                .map(|program| tool("validator", program))
                .collect(),
            reference: settings
                .reference
                .as_ref()
                .filter(|_| needs_answers)
                .map(|program| tool("reference", program)),
            visualiser: settings.visualiser.as_ref().map(|program| tool("visualiser", program)),
            visuals: None,
            judges,
            settings,
            scratches: Scratches::default(),
            tried: shrink::Tried::default(),
            solutions: package.solutions,
            groups: package.groups,
            best_score: package.best_score,
            dressing: package.dressing,
        };
        folder.about.insert(0, format!("{}; {}", package.kind, folder.judging()));
        if folder.settings.convention.zero_rejects {
            folder.counted(None)?;
        }
        folder.judges.all().try_for_each(|judge| judge.tool.built().map(drop))?;
        if !package.described.is_empty() {
            folder.complete_cases(&package.described)?;
        }
        if let Some(timing) = package.timing.filter(|_| folder.settings.time_ms.is_none()) {
            folder.derive_time(timing)?;
        }
        Ok(folder)
    }

    /// The bot, built with the files and constants that the package adds to every solution.
    pub fn built(&self, bot: &Bot) -> Result<Bot, Halt> {
        let Program { added, constants, .. } = self.dressing.clone();
        Program { added, constants, ..Program::of(bot) }.build_or(bot)
    }

    /// The solutions that come with its package.
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// Its settings, from all three sources.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether it can make random cases.
    pub fn can_generate(&self) -> bool {
        self.generator.is_some() || self.needs_no_input()
    }

    /// Whether it holds cases, or was told where they are.
    pub fn has_cases(&self) -> Result<bool, Halt> {
        Ok(!self.own_cases()?.is_empty())
    }

    /// How outputs are ruled on, in words.
    fn judging(&self) -> String {
        let judges = self
            .judges
            .all()
            .map(|judge| format!("{} {}", judge.tool.role, judge.tool.program.label));
        match (Vec::from_iter(judges).join(", then "), self.settings.tolerance) {
            (judges, _) if !judges.is_empty() => {
                format!("{judges}, by the {} convention", self.settings.convention.name)
            }
            (_, Some(tolerance)) => {
                format!("outputs are compared with the answers, numbers within {tolerance:e}")
            }
            _ => "outputs are compared with the answers".to_owned(),
        }
    }

    /// The case's own way of comparing, unless the settings have another.
    fn comparison(&self, case: &Case) -> Comparison {
        let mut comparison = case.options.comparison;
        if let Some(tolerance) = self.settings.tolerance {
            comparison.blanks = Blanks::Ignored;
            (comparison.absolute, comparison.relative) = (Some(tolerance), Some(tolerance));
        }
        match self.settings.exact {
            Some(true) => Comparison { blanks: Blanks::CountWithin, ..Comparison::default() },
            Some(false) => Comparison { blanks: Blanks::Ignored, ..comparison },
            None => comparison,
        }
    }

    /// A judge's score, if scores count here. Without a goal they mean nothing, so that is refused.
    fn counted(&self, score: Option<Score>) -> Result<Option<Score>, InputError> {
        let cause = "its judge gives scores; say which are better with --goal max or --goal min";
        match self.settings.goal {
            Some(_) => Ok(score),
            // A package says whether it is scored, and some validators write a score regardless.
            None if self.package_cases.is_some() && self.settings.convention.leaves_feedback => {
                Ok(None)
            }
            None => Err(InputError::new(self.path.display(), None, cause)),
        }
    }
}

/// A folder's own name, however its path was written.
fn name_of(path: &Path) -> Result<String, InputError> {
    let real = path.canonicalize();
    let real =
        real.map_err(|e| InputError::new(path.display(), None, format!("cannot be read: {e}")))?;
    Ok(real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned())
}
