//! What the referee needs to know of a built-in game. Every [`Game`] is a
//! [`Problem`](crate::problem::Problem), which is all that plans, runs and results see of it.
//!
//! Both traits are sealed, so that they can gain methods: a new game is added inside this crate.

use std::fmt::Debug;

use crate::builtin::picture::Frame;
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::engine::ruling::Exhibit;
pub use crate::engine::ruling::Figures;
use crate::engine::turn::Turn;
use crate::engine::verdict::Fault;
use crate::io::source::{InputError, Source};

pub(crate) use sealed::Sealed;

mod sealed {
    pub trait Sealed {}
}

/// A game's cases. The value holds the settings for generating them.
pub trait Game: Sealed + Debug + Default + Sync {
    /// The name on the command line and in files.
    const NAME: &str;
    /// The default limits.
    const LIMITS: Limits;
    /// The most cases that one process is given.
    const LARGEST_MATCH: usize;
    /// What the bot is sent after its last case.
    const GOODBYE: &str;
    /// Whether it is a contest problem. Its judge then reads tokens where CodinGame's reads lines,
    /// and rules on how the bot ends after [`Game::GOODBYE`].
    const CONTEST: bool = false;
    /// Whether a bot can know a reply before it is asked.
    const FORESEEABLE: bool = false;
    /// The extension of a saved case file.
    const EXTENSION: &str = "txt";
    /// What a saved case file starts with: its format version, in a form that its reader skips.
    const HEADING: &str = crate::record::stored::CASE_HEADING;

    /// A starting position that a perfect bot wins.
    type Case: Clone + Send + Sync;
    /// A case being played.
    type Round: Round;

    /// Settings that ask no more of a bot than the game's own judge does.
    fn like_official() -> Self {
        Self::default()
    }

    /// The name of the rules that these settings judge by, if they are not the usual ones.
    fn rules_name(&self) -> Option<&'static str> {
        None
    }

    /// Settings that judge by the rules of that name.
    fn under_rules(_name: &str) -> Option<Self> {
        None
    }

    /// A case from a file or the suite as these settings play it: `None` if they leave it out,
    /// and the cause if they cannot play it.
    fn adapt(&self, case: Self::Case) -> Result<Option<Self::Case>, String> {
        Ok(Some(case))
    }

    /// The longest reply that `case` may get.
    fn reply_bytes(_case: &Self::Case) -> usize {
        10_000
    }

    /// The cases of a file: at least one.
    fn read(source: &Source) -> Result<Vec<Named<Self::Case>>, InputError>;

    /// The case as [`Game::read`] reads it. The cases of a match are saved one after another.
    fn write(case: &Self::Case) -> String;

    /// The built-in cases, with their names.
    fn suite(&self) -> Vec<(String, Self::Case)>;

    /// A random case.
    fn generate(&self, random: &mut Random) -> Self::Case;

    /// Cases that are strictly simpler than `case`, the boldest first. A bot failed it with
    /// these `replies`.
    fn simpler(case: &Self::Case, replies: &[&str]) -> Vec<Self::Case>;

    /// Those of [`Game::simpler`] that these settings allow.
    fn simpler_within(&self, case: &Self::Case, replies: &[&str]) -> Vec<Self::Case> {
        Self::simpler(case, replies)
    }

    /// What is unusual in `case`, in words that follow "the failure needs", each with the case
    /// that lacks only that.
    fn oddities(_case: &Self::Case) -> Vec<(String, Self::Case)> {
        Vec::new()
    }

    /// Sets the case up. Any choice that the judge makes must come from `random`.
    fn start(case: &Self::Case, random: Random) -> Self::Round;
}

/// The judge's side of one case: a state that each reply moves on. It does no I/O.
pub trait Round: Sealed + Clone {
    /// The lines that ask for the next reply.
    fn prompt(&self) -> String;

    /// Rules on a reply. After a fault, the round still shows it.
    fn reply(&mut self, line: &str) -> Result<Progress, Fault>;

    /// What else helps to mend a bot that failed here, a line each.
    fn advice(&self, fault: &Fault) -> Vec<String>;

    /// What else a person needs to see of a case that failed after these `turns`.
    fn exhibits(&self, _turns: &[Turn]) -> Vec<Exhibit> {
        Vec::new()
    }

    /// Counts to report beside the verdict, such as pieces used.
    fn figures(&self) -> Figures {
        Figures::new()
    }

    /// What the last reply did, or how the case starts, in one line.
    fn caption(&self) -> String;

    /// The state as lines for a terminal. Styles may add to it, but it reads without them.
    fn draw(&self) -> String;

    /// What the last reply did, or how the case starts, in pictures: at least one frame. `fault`
    /// is given if the case ended here in one, which may be that no reply came.
    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame>;

    /// A picture of what the bot could have done instead, to offer after a failure.
    fn remedy(&self) -> Option<Frame> {
        None
    }
}

/// A case, with its name if its file gives one.
pub type Named<Case> = (Option<String>, Case);

/// Where a right reply leaves a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Another reply is due.
    Continue,
    /// The case is won.
    Won {
        /// The judge's last words in it, which need no reply.
        closing: &'static str,
    },
}
