//! A saved match. A game's holds only what happened, since its judge can rule on the turns again.
//! Any other problem's holds the judge's [`Account`] too, since viewing runs no program.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::results::{Header, Shrunk};
use super::stored::{REPLAY, Stamped};
use crate::engine::limits::Limits;
use crate::engine::problem::{Exhibit, Outcome, Problem, Ruling, Score, Visual};
use crate::engine::random::fingerprint;
use crate::engine::run::CaseOutcomes;
use crate::engine::shrink::Failure;
use crate::engine::turn::Turn;
use crate::engine::verdict::Verdict;
use crate::io::source::{InputError, Source};
use crate::io::text::printable_json;

/// One bot's play of one case. Its text may come from anywhere, and is not yet printable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replay {
    /// The problem's name.
    pub game: String,
    /// The name of its rules, if they are not the usual ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The case's name.
    pub name: String,
    /// The bot's command.
    pub bot: String,
    /// Its number in the run, from 1, if another bot had the same command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot_number: Option<usize>,
    /// The limits that it played under.
    pub limits: Limits,
    /// The judge's seed.
    pub seed: u64,
    /// The verdict. For a game, [`Replay::retell`] derives it anew.
    pub verdict: Verdict,
    /// The reason for a failure.
    pub detail: Option<String>,
    /// Whether this is the second try, after a timeout.
    pub retried: bool,
    /// The cases that the same process had won, if the failure needs them.
    pub earlier: Vec<String>,
    /// The case, as a case file holds it.
    pub case: String,
    /// The turns of that case.
    pub turns: Vec<Turn>,
    /// The rest of the ruling, unless the problem is a built-in game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
    /// Kept in a file beside it.
    #[serde(skip)]
    pub(super) visual: Option<Visual>,
    /// The file that it was read from, for errors.
    #[serde(skip)]
    origin: String,
}

/// What a judge that keeps no turns said of a case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Account {
    /// Likely causes of a failure.
    pub notes: Vec<String>,
    /// The input, the outputs, the dialogue and the like.
    pub exhibits: Vec<Exhibit>,
    /// The bot's processor time.
    pub cpu_us: Option<u64>,
    /// The score, if the judge gave one.
    pub score: Option<Score>,
}

impl Account {
    fn of(ruling: &Ruling) -> Option<Account> {
        ruling.turns.is_empty().then(|| Account {
            notes: ruling.notes.clone(),
            exhibits: ruling.exhibits.clone(),
            cpu_us: ruling.cpu_us,
            score: ruling.score.clone(),
        })
    }
}

impl Replay {
    /// The replay of the run's bot number `bot`, from 0, on a case.
    pub fn new(header: &Header, case: &CaseOutcomes, bot: usize) -> Replay {
        let Outcome { played: ruling, retried, earlier, .. } = &case.outcomes[bot];
        Replay {
            game: header.game.clone(),
            rules: header.rules.clone(),
            name: case.name.clone(),
            bot: header.bots[bot].clone(),
            bot_number: header.number_of(bot),
            limits: header.limits,
            seed: case.seed,
            verdict: ruling.verdict(),
            detail: ruling.fault.as_ref().map(|fault| fault.detail.clone()),
            retried: *retried,
            earlier: earlier.clone(),
            case: case.case.clone(),
            turns: ruling.turns.clone(),
            account: Account::of(ruling),
            visual: ruling.visual.clone(),
            origin: case.name.clone(),
        }
    }

    /// The replay of `smaller`, which this one's failure was shrunk to.
    pub fn shrunk_to<P: Problem>(&self, problem: &P, smaller: &Failure<P::Case>) -> Replay {
        let mut earlier: Vec<String> = smaller.cases.iter().map(|c| problem.text(c)).collect();
        Replay {
            name: format!("{}-shrunk", self.name),
            detail: smaller.ruling.fault.as_ref().map(|fault| fault.detail.clone()),
            retried: false,
            case: earlier.pop().unwrap_or_default(),
            earlier,
            turns: smaller.ruling.turns.clone(),
            account: Account::of(&smaller.ruling),
            visual: smaller.ruling.visual.clone(),
            ..self.clone()
        }
    }

    /// Reads a replay file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Replay, InputError> {
        Replay::parse(&Source::read(path)?)
    }

    /// Reads a replay from text.
    pub fn parse(source: &Source) -> Result<Replay, InputError> {
        let replay = REPLAY.read(source, &source.json_text())?;
        Ok(Replay { origin: source.name().to_owned(), ..replay })
    }

    /// The replay as its file holds it.
    pub fn to_json(&self) -> String {
        let stamped = Stamped { stamp: REPLAY, contents: self };
        let json = serde_json::to_string_pretty(&stamped).expect("a replay has only string keys");
        printable_json(&json) + "\n"
    }

    /// The cases that repeat the match, as a case file holds them.
    pub fn case_file(&self) -> String {
        self.earlier.concat() + &self.case
    }

    /// A safe file name, less its extension, that no other case, seed or bot shares.
    pub fn file_stem(&self) -> String {
        let identity = format!("{:?}", (&self.name, &self.bot, self.seed, self.case_file()))
            + self.rules.as_deref().unwrap_or_default();
        let twin = self.bot_number.map(|number| format!("-bot{number}")).unwrap_or_default();
        let mark = fingerprint(identity.as_bytes()) >> 32;
        format!("{}{twin}-{mark:08x}", safe_name(&self.game, &self.name))
    }

    /// A fault of the replay's file.
    pub fn error(&self, cause: impl AsRef<str>) -> InputError {
        InputError::new(&self.origin, None, cause.as_ref())
    }
}

/// The start of a file's name for a problem's case.
pub(crate) fn safe_name(problem: &str, case: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    format!("{problem}-{case}").chars().map(plain).take(60).collect()
}

impl Shrunk {
    /// The failure of `original` as `smaller` shows it, not yet saved anywhere.
    pub fn new(original: &Replay, smaller: &Replay) -> Shrunk {
        Shrunk {
            from: original.name.clone(),
            case: smaller.case_file(),
            detail: smaller.detail.clone(),
            bytes_before: None,
            bytes_after: None,
            notes: Vec::new(),
            case_file: None,
            repeat: None,
            replay: None,
        }
    }
}
