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
mod exception;
mod exhibits;
mod fault;
mod hearing;
mod judge;
mod listing;
mod making;
mod mirror;
mod origin;
mod originals;
mod package;
mod problem;
pub mod program;
mod scratch;
mod seeds;
mod settings;
mod showing;
mod shrink;
mod solution;
mod tokens;
mod tool;
mod visual;
#[doc(hidden)]
pub mod wiring;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use case::Case;
pub use duel::{Duel, Seating};
pub use settings::KEYS;
pub use showing::Showing;
pub use solution::Solution;
#[doc(inline)]
pub use wiring::seat::serve_if_asked;

use serde_json::json;

use self::case::Options;
use self::judge::Judges;
use self::originals::Originals;
use self::package::Package;
use self::package::plain::Found;
use self::scratch::Scratches;
use self::settings::Settings;
use self::tokens::{Blanks, Comparison};
use self::tool::Tool;
use crate::engine::limits::Limits;
use crate::engine::problem::Score;
use crate::engine::stop::Halt;
use crate::io::files::digest_of;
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
    package: Package,
    settings: Settings,
    limits: Limits,
    seed: u64,
    judges: Judges,
    generator: Option<Tool>,
    validators: Vec<Tool>,
    /// `None` also where no answer is needed.
    reference: Option<Tool>,
    visualiser: Option<Tool>,
    /// If drawings are wanted, whether those of accepted cases are too.
    visuals: Option<bool>,
    scratches: Scratches,
    /// The cases that it holds, once they have been looked for.
    own: OnceLock<Found>,
    originals: Originals,
    /// A digest of all that decides its rulings, apart from its limits.
    rules: String,
    tried: shrink::Tried,
}

impl Folder {
    /// Reads the folder and its `stickler.toml`, applies the `(key, value)` flags of [`KEYS`], and
    /// builds its judges. `seed` is the run's.
    pub fn open(path: &Path, flags: &[(String, String)], seed: u64) -> Result<Folder, Halt> {
        let name = name_of(path)?;
        let mut settings = Settings::of(path)?;
        let package = package::read(path, &mut settings)?;
        settings.overrule(path, flags)?;
        let judges = Judges::of(&settings).map_err(|cause| refusal(path, cause))?;
        let generator = |program| {
            settings.tool("generator", program).or_given(&["{seed}", seeds::PLACEHOLDER], "{seed}")
        };
        let validator = |program| settings.tool("validator", program);
        let reference = settings.reference.as_ref().filter(|_| judges.need_answers());
        let mut folder = Folder {
            path: path.to_owned(),
            name,
            invocation: settings::invocation(path, flags),
            package,
            limits: settings.limits(),
            seed,
            generator: settings.generator.as_ref().map(generator),
            validators: settings.validators.iter().map(validator).collect(),
            reference: reference.map(|it| settings.trusted_tool("reference", it)),
            visualiser: settings.visualiser.as_ref().map(|it| settings.tool("visualiser", it)),
            visuals: None,
            judges,
            settings,
            scratches: Scratches::default(),
            own: OnceLock::new(),
            originals: Originals::default(),
            rules: String::new(),
            tried: shrink::Tried::default(),
        };
        if folder.settings.convention.zero_rejects {
            folder.counted(None)?;
        }
        folder.judges.all().try_for_each(|judge| judge.tool.built().map(drop))?;
        folder.rules = folder.digest_of_rules()?;
        if !folder.package.described.is_empty() {
            folder.complete_cases()?;
        }
        if let Some(timing) = folder.package.timing.filter(|_| folder.settings.time_ms.is_none()) {
            folder.derive_time(timing)?;
        }
        Ok(folder)
    }

    /// The solutions that come with its package.
    pub fn solutions(&self) -> &[Solution] {
        &self.package.solutions
    }

    /// Where `ship`'s file goes, if that is set: a site's name, or the path of its file.
    pub fn site(&self) -> Option<&str> {
        self.settings.site.as_deref()
    }

    /// Whether it can make random cases.
    pub fn can_generate(&self) -> bool {
        self.generator.is_some() || self.needs_no_input()
    }

    /// Whether it holds cases, or was told where they are.
    pub fn has_cases(&self) -> Result<bool, Halt> {
        Ok(!self.own_cases()?.cases.is_empty())
    }

    /// Covers the judges' files and arguments, and each way in which outputs are compared.
    fn digest_of_rules(&self) -> Result<String, Halt> {
        let judges = self.judges.all().map(|judge| judge.tool.digest());
        let options = self.package.cases().iter().map(|case| &case.options);
        let ways = options.chain([&self.package.options]).map(|options| {
            let Comparison { ignores_case, blanks, absolute, relative, .. } =
                self.comparison(options);
            let arguments = (&options.judge_arguments, &options.checker_arguments);
            json!([ignores_case, blanks as u8, absolute, relative, arguments]).to_string()
        });
        let Settings { convention, output_bytes, input_file, output_file, .. } = &self.settings;
        let (judges, ways) = (judges.collect::<Result<Vec<_>, _>>()?, BTreeSet::from_iter(ways));
        let all = json!([judges, ways, convention.name, output_bytes, input_file, output_file]);
        Ok(digest_of(all.to_string().as_bytes())?)
    }

    /// How outputs are ruled on, in words.
    fn judging(&self) -> String {
        let named = |tool: &Tool| format!("{} {}", tool.role, tool.program.label);
        let judges = Vec::from_iter(self.judges.all().map(|judge| named(&judge.tool)));
        let compared = "outputs are compared with the answers";
        if !judges.is_empty() {
            format!(
                "{}, by the {} convention",
                judges.join(", then "),
                self.settings.convention.name
            )
        } else if let Some(tolerance) = self.settings.tolerance {
            format!("{compared}, numbers within {tolerance:e}")
        } else {
            compared.to_owned()
        }
    }

    /// The case's own way of comparing, unless the settings have another.
    fn comparison(&self, options: impl AsRef<Options>) -> Comparison {
        let mut comparison = options.as_ref().comparison;
        if let Some(tolerance) = self.settings.tolerance {
            (comparison.blanks, comparison.is_decimal) = (Blanks::Ignored, true);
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
        // A package says whether it is scored, and some validators write a score regardless.
        let is_ignored = self.package.cases.is_some() && self.settings.convention.leaves_feedback;
        match self.settings.goal {
            Some(_) => Ok(score),
            None if is_ignored => Ok(None),
            None => Err(refusal(&self.path, cause)),
        }
    }
}

/// A folder's own name, however its path was written.
fn name_of(path: &Path) -> Result<String, InputError> {
    let real = path.canonicalize().map_err(|e| refusal(path, format!("cannot be read: {e}")))?;
    Ok(real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned())
}

/// What is wrong with a whole file or folder.
fn refusal(path: &Path, cause: impl Display) -> InputError {
    InputError::new(path.display(), None, cause)
}
