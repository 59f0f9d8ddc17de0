//! Other people's problems, judged from their folders unchanged.
//!
//! ```text
//! package ─► settings ─► Folder ─► listing, making ─► hearing ─► wiring
//! what is    and then              which cases        one case   processes
//! found      the user's                               by its judge's convention
//! ```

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
pub mod program;
mod scratch;
mod seeds;
mod settings;
mod shrink;
mod solution;
mod tokens;
mod tool;
mod visual;
pub mod wiring;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use case::Case;
pub use convention::Convention;
pub use duel::{Duel, Seating};
pub use settings::{KEYS, Settings};

pub use solution::{Showing, Solution};

use self::case::{Input, Options};
use self::hearing::Hearing;
use self::judge::Judges;
use self::program::Program;
use self::scratch::Scratches;
use self::tokens::{Blanks, Comparison};
use self::tool::Tool;
use crate::engine::bot::Bot;
use crate::engine::groups::Group;
use crate::engine::limits::Limits;
use crate::engine::problem::{Draw, Exhibit, Goal, Listed, Outcome, Problem, Ruling, Score, Terms};
use crate::engine::shrink::Shrinker;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::Held;
use crate::io::source::InputError;

/// A problem in a folder, ready to be played.
///
/// Under a host, the running program stands in for the bot, so its `main` must first call
/// [`wiring::seat::serve_if_asked`].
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

    /// Fails, saying what to add, unless it can make random cases and judge them.
    pub fn prepare_to_generate(&mut self) -> Result<(), Halt> {
        let refuse = |cause: &str| Err(InputError::new(self.path.display(), None, cause).into());
        let Some(generator) = &self.generator else {
            let cause = "has no generator; give a program that prints one input with --generator";
            return if self.needs_no_input() { Ok(()) } else { refuse(cause) };
        };
        match (generator.takes("{size}"), self.settings.size.is_some()) {
            (true, false) => {
                return refuse("the generator takes {size}; give its range with --size A..B");
            }
            (false, true) => {
                return refuse("size is set, but the generator's command has no {size}");
            }
            _ => {}
        }
        if self.reference.is_none() && self.judges.all().next().is_none() {
            return refuse(
                "nothing can judge a generated input; give a --reference or a --checker",
            );
        }
        if self.reference.is_none() && self.judges.take("{answer}") {
            self.about
                .push("generated inputs have no answer, so the judge gets an empty one".into());
        }
        let mut tools = [generator].into_iter().chain(&self.validators).chain(&self.reference);
        tools.try_for_each(|tool| tool.built().map(drop))
    }

    /// The files that judging it reads, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        // Those of a list of seeds are in the cache, and need not be made for this.
        let list = self.settings.seed_list.as_ref().map(|(_, list)| list.clone());
        let are_stored = list.is_none() || !self.settings.cases.is_empty();
        let cases = if are_stored { self.own_cases().unwrap_or_default() } else { Vec::new() };
        let files = cases.iter().flat_map(|case| case.input().into_iter().chain(case.answer.get()));
        let tools = self.judges.all().map(|judge| &judge.tool);
        let tools = tools.chain(&self.generator).chain(&self.validators).chain(&self.reference);
        let named = tools.flat_map(|Tool { program, .. }| {
            program.words.iter().map(|word| program.base.join(word))
        });
        let described =
            [settings::FILE, "problem.yaml", "problem.xml"].map(|name| self.path.join(name));
        files
            .map(|file| file.path().to_owned())
            .chain(named)
            .chain(described)
            .chain(list)
            .filter(|path| path.is_file())
            .collect()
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

impl Problem for Folder {
    type Case = Case;

    fn name(&self) -> &str {
        &self.name
    }

    fn invocation(&self) -> Vec<String> {
        self.invocation.clone()
    }

    fn about(&self) -> Vec<String> {
        self.about.clone()
    }

    fn groups(&self) -> Option<Group> {
        self.groups.clone()
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn goal(&self) -> Option<Goal> {
        self.settings.goal
    }

    fn best(&self) -> Option<&Path> {
        self.settings.best.as_deref()
    }

    fn list(&self, paths: &[PathBuf]) -> Result<Vec<Vec<Listed<Case>>>, Halt> {
        let listed = |case: Case| Listed {
            name: case.name.clone(),
            file: case.file.clone(),
            seed: None,
            case,
        };
        Ok(vec![self.cases(paths)?.into_iter().map(listed).collect()])
    }

    fn random_case(&self, draw: Draw, stop: &Stop) -> Result<Case, Halt> {
        self.draw(draw, stop)
    }

    fn recipe(&self) -> String {
        format!("{:?}", (self.settings.generator.as_ref().map(|g| &g.label), &self.settings.size))
    }

    fn text(&self, case: &Case) -> String {
        match &case.input {
            Input::File(input) => exhibits::head(input.path()),
            Input::Seed(seed) => format!("seed {seed}\n"),
        }
    }

    fn identity(&self, case: &Case) -> String {
        case.digest().to_owned()
    }

    fn bytes(&self, case: &Case) -> u64 {
        case.input().map_or(0, Held::bytes)
    }

    fn save(&self, cases: &[Case], stem: &Path) -> io::Result<PathBuf> {
        cases[0].save(stem)
    }

    fn simplify(&self, shrinker: &mut Shrinker<Folder>) -> Result<(), Halt> {
        shrink::simplify(self, shrinker)
    }

    fn play_match(
        &self,
        terms: Terms,
        cases: &[Case],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt> {
        Hearing::play(self, terms, &cases[0], false).map(report)
    }

    /// An interactor's talk went over direct pipes, so the case is played again to record it.
    fn explain(&self, terms: Terms, case: &Case, ruling: &mut Ruling) {
        let input = case.input().map(|_| Exhibit::new("input", self.text(case)));
        let again = matches!(self.judges, Judges::Interactor(..))
            .then(|| Hearing::play(self, terms, case, true));
        let again = again
            .and_then(Result::ok)
            .map(|outcome| outcome.played)
            .unwrap_or_else(|| ruling.clone());
        if again.verdict() != ruling.verdict() {
            let verdict = again.verdict();
            ruling
                .notes
                .push(format!("the dialogue is that of a second play, which ended in {verdict}"));
        }
        ruling.silence.take_if(|_| again.silence.is_none());
        let dialogues = again.exhibits.into_iter().filter(|exhibit| exhibit.title == "dialogue");
        ruling.exhibits.splice(..0, input.into_iter().chain(dialogues));
        let lacks_answer = !ruling.exhibits.iter().any(|exhibit| exhibit.title == "answer");
        let answer = case.answer.get().filter(|_| lacks_answer && !self.judges.are_interactive());
        let place = ruling.exhibits.iter().take_while(|exhibit| exhibit.title != "stderr").count();
        ruling.exhibits.splice(
            place..place,
            answer.map(|answer| Exhibit::new("answer", exhibits::head(answer.path()))),
        );
    }
}
