//! All that the engine knows of what is being judged.

use std::io;
use std::path::{Path, PathBuf};

use super::bot::Bot;
use super::groups::Group;
use super::limits::Limits;
pub use super::random::Draw;
use super::random::fingerprint;
pub use super::ruling::{Bout, Exhibit, Figures, Outcome, Ruling, Silence, Visual};
pub use super::score::{Goal, Score};
use super::shrink::Shrinker;
use super::stop::{Halt, Stop};

/// The folder, in the current one, below which failed cases are saved unless another is named.
pub const FAILURES: &str = "stickler-failures";

/// A value that lists, generates, saves and simplifies cases, and plays a match. The built-in
/// games are problems, and so is a folder.
pub trait Problem: Sized + Sync {
    /// One test of a bot. It is cloned freely, so a large one should share its contents.
    type Case: Clone + Send + Sync;

    /// What results call it.
    fn name(&self) -> &str;

    /// The word that names it to `judge`, then the options that make it rule as it does here.
    fn invocation(&self) -> Vec<String> {
        vec![self.name().to_owned()]
    }

    /// What a run should open by saying of it, a line each.
    fn about(&self) -> Vec<String> {
        Vec::new()
    }

    /// Which scores are better, if its judge gives any.
    fn goal(&self) -> Option<Goal> {
        None
    }

    /// The file that keeps the best score on each input, if there is to be one.
    fn best(&self) -> Option<&Path> {
        None
    }

    /// The rules that make one score of its own cases, if it has any.
    fn groups(&self) -> Option<Group> {
        None
    }

    /// The name of the rules that it is judged by, if they are not its usual ones.
    fn rules(&self) -> Option<&str> {
        None
    }

    /// A digest of its judge and of how outputs are compared, unless those are built in.
    fn rules_digest(&self) -> Option<String> {
        None
    }

    /// The default folder of its failed cases, and words that tell it from a problem of the same name.
    fn failures(&self) -> (PathBuf, String) {
        (Path::new(FAILURES).join(self.name()), String::new())
    }

    /// Refuses to play so many random cases, if they would not be worth playing.
    fn check_random(&self, _seed: u64, _count: usize) -> Result<(), Halt> {
        Ok(())
    }

    /// The same for cases with the same input; `None` if the judge makes up an input that we never see.
    fn input_digest(&self, case: &Self::Case) -> Option<String> {
        Some(format!("{:016x}", fingerprint(self.identity(case).as_bytes())))
    }

    /// The limits that hold unless others are given.
    fn limits(&self) -> Limits;

    /// The most cases that one process of a bot is given.
    fn largest_match(&self) -> usize {
        1
    }

    /// The cases at `paths`, or its own if there are none. Those of one inner list may share a match.
    fn list(&self, paths: &[PathBuf]) -> Result<Vec<Vec<Listed<Self::Case>>>, Halt>;

    /// The random case of `draw`, which alone decides it.
    fn random_case(&self, draw: Draw, stop: &Stop) -> Result<Self::Case, Halt>;

    /// Its settings for random cases, in any words that change when those cases would.
    fn recipe(&self) -> String;

    /// The case as its file holds it. A large one may be cut, if [`Problem::identity`] is not.
    fn text(&self, case: &Self::Case) -> String;

    /// Text that no other case shares.
    fn identity(&self, case: &Self::Case) -> String {
        self.text(case)
    }

    /// The length of the case's file.
    fn bytes(&self, case: &Self::Case) -> u64 {
        self.text(case).len() as u64
    }

    /// Writes the cases of a match to `stem` with an extension, and gives the file to list.
    fn save(&self, cases: &[Self::Case], stem: &Path) -> io::Result<PathBuf>;

    /// Offers `shrinker` simpler cases in place of its best failure's last, until it has no more.
    fn simplify(&self, shrinker: &mut Shrinker<Self>) -> Result<(), Halt>;

    /// Starts the bot once, and reports cases in order: at least one, and none after a failure.
    fn play_match(
        &self,
        terms: Terms,
        cases: &[Self::Case],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt>;

    /// Adds the evidence that is too costly to gather unless it will be shown or saved.
    fn explain(&self, _terms: Terms, _case: &Self::Case, _ruling: &mut Ruling) {}
}

/// Who plays a match, and under which conditions.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Terms<'a> {
    /// The bot.
    pub bot: &'a Bot,
    /// What it may spend.
    pub limits: Limits,
    /// Decides the judge's choices.
    pub seed: u64,
    /// Ends the match early.
    pub stop: &'a Stop,
}

/// A case with what a run needs to know about it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Listed<Case> {
    /// Its name, which may come from a file and is not yet printable.
    pub name: String,
    /// The case.
    pub case: Case,
    /// The seed of the replay that it came from, which outranks the run's.
    pub seed: Option<u64>,
    /// A file that holds this case and no other.
    pub file: Option<PathBuf>,
}

impl<Case> From<(String, Case)> for Listed<Case> {
    fn from((name, case): (String, Case)) -> Self {
        Listed { name, case, seed: None, file: None }
    }
}
