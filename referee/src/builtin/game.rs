//! What the referee needs to know about a built-in game: its cases, and how to judge one of them.

use crate::builtin::picture::Frame;
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::engine::ruling::{Exhibit, Figures};
use crate::engine::turn::Turn;
use crate::engine::verdict::Fault;
use crate::io::source::{InputError, Source};

/// A game's cases. A value of this type holds the rules and the settings for random cases.
pub trait Game: Default + Sync {
    /// The name on the command line and in files.
    const NAME: &str;
    /// The default limits.
    const LIMITS: Limits;
    /// The most cases that one process is given.
    const LARGEST_MATCH: usize;
    /// What the bot is sent after its last case.
    const GOODBYE: &str;
    /// Whether the game is a contest problem. A contest's judge reads tokens rather than lines,
    /// and also checks how the bot exits after [`Game::GOODBYE`].
    const CONTEST: bool = false;
    /// Whether a bot can know its next reply before it is asked.
    const FORESEEABLE: bool = false;
    /// The extension of a saved case file.
    const EXTENSION: &str = "txt";
    /// The start of a saved case file: its format version, in a form that [`Game::read`] skips.
    const HEADING: &str = crate::record::stored::CASE_HEADING;

    /// A starting position that a perfect bot wins.
    type Case: Clone + Send + Sync;
    type Round: Round;

    /// The settings as text. Saved shards hold a hash of this text, so the same settings must
    /// give the same text in every version.
    fn recipe(&self) -> String;

    /// Settings that ask no more of a bot than the game's official judge does.
    fn like_official() -> Self {
        Self::default()
    }

    /// The name of the rules that these settings judge by, unless they are the usual rules.
    fn rules_name(&self) -> Option<&'static str> {
        None
    }

    /// The settings whose [`Game::rules_name`] is `name`.
    fn under_rules(_name: &str) -> Option<Self> {
        None
    }

    /// Fits a case from a file or the suite to these settings. Returns `None` if the settings
    /// leave the case out, and an error if they cannot play it.
    fn adapt(&self, case: Self::Case) -> Result<Option<Self::Case>, String> {
        Ok(Some(case))
    }

    /// The longest reply that is allowed in `case`.
    fn reply_bytes(_case: &Self::Case) -> usize {
        10_000
    }

    /// Reads the one or more cases of a file.
    fn read(source: &Source) -> Result<Vec<Named<Self::Case>>, InputError>;

    /// Writes a case so that [`Game::read`] can read it. A match is saved by joining its cases.
    fn write(case: &Self::Case) -> String;

    /// The built-in cases, with their names.
    fn suite(&self) -> Vec<(String, Self::Case)>;

    fn generate(&self, random: &mut Random) -> Self::Case;

    /// Lists strictly simpler cases that these settings allow, with the largest reduction first.
    /// `replies` are the lines with which a bot failed `case`.
    fn simpler(&self, case: &Self::Case, replies: &[&str]) -> Vec<Self::Case>;

    /// Lists the unusual features of `case`. Each comes with a description that can follow "the
    /// failure needs", and with a copy of the case that lacks only that feature.
    fn oddities(_case: &Self::Case) -> Vec<(String, Self::Case)> {
        Vec::new()
    }

    /// Sets up a case for play. Any choice that the judge makes must come from `random`.
    fn start(case: &Self::Case, random: Random) -> Self::Round;
}

/// The judge's side of one case: a state machine that each reply advances. It does no I/O.
pub trait Round: Clone {
    /// The lines that ask for the next reply.
    fn prompt(&self) -> String;

    /// Judges a reply. After a fault, the round's drawings still show the faulty reply.
    fn reply(&mut self, line: &str) -> Result<Progress, Fault>;

    /// Lines of advice for the author of a bot that failed here.
    fn advice(&self, fault: &Fault) -> Vec<String>;

    /// Further texts to show with a case that failed after these `turns`.
    fn exhibits(&self, _turns: &[Turn]) -> Vec<Exhibit> {
        Vec::new()
    }

    /// Counts to report beside the verdict, such as pieces used.
    fn figures(&self) -> Figures {
        Figures::new()
    }

    /// Describes the last reply's effect, or the starting position, in one line.
    fn caption(&self) -> String;

    /// Draws the state for a terminal. The drawing must be legible without its styles.
    fn draw(&self) -> String;

    /// Draws the last reply's effect, or the starting position, as one or more frames. `fault` is
    /// the fault that ended the case here, if any, which may be that no reply came.
    fn frames<'a>(&'a self, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame>;

    /// A picture of what the bot could have done instead, to offer after a failure.
    fn remedy(&self) -> Option<Frame> {
        None
    }
}

/// A case, with its name if its file gives one.
pub type Named<Case> = (Option<String>, Case);

/// The state of a case after a correct reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// Another reply is due.
    Continue,
    /// The case is won. The judge sends `closing`, which needs no reply.
    Won { closing: &'static str },
}
