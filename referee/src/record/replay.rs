//! A saved match. It holds only what happened: rulings and drawings come from playing the
//! recorded turns through the judge again.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::builtin::channel::{Channel, Turn};
use crate::builtin::game::Game;
use crate::builtin::play::{Played, play};
use crate::engine::limits::Limits;
use crate::engine::random::fingerprint;
use crate::engine::run::Judged;
use crate::engine::stop::Halt;
use crate::engine::verdict::Verdict;
use crate::io::source::{InputError, Source};
use crate::io::text::{printable_json, quoted};
use crate::record::results::Header;
use crate::record::stored::{REPLAY, Stamped};

/// One bot's play of one case. Its text may come from anywhere, and is not yet printable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replay {
    /// The game's name.
    pub game: String,
    /// The case's name.
    pub name: String,
    /// The bot's command.
    pub bot: String,
    /// The limits that it played under.
    pub limits: Limits,
    /// The judge's seed.
    pub seed: u64,
    /// The ruling, for scripts; [`Replay::retell`] derives it anew.
    pub verdict: Verdict,
    /// The reason for a failure, for scripts.
    pub detail: Option<String>,
    /// Whether this is the second try, after a timeout.
    pub retried: bool,
    /// The cases that the same process had won, if the failure needs them.
    pub earlier: Vec<String>,
    /// The case, as a case file holds it.
    pub case: String,
    /// The turns of that case.
    pub turns: Vec<Turn>,
    /// The file that it was read from, for errors.
    #[serde(skip)]
    origin: String,
}

impl Replay {
    /// The replay of the run's bot number `bot`, from 0, on a case.
    pub fn new(header: &Header, judged: &Judged, bot: usize) -> Replay {
        let outcome = &judged.outcomes[bot];
        Replay {
            game: header.game.clone(),
            name: judged.name.clone(),
            bot: header.bots[bot].clone(),
            limits: header.limits,
            seed: judged.seed,
            verdict: outcome.played.verdict(),
            detail: outcome.played.fault.as_ref().map(|fault| fault.detail.clone()),
            retried: outcome.retried,
            earlier: outcome.earlier.clone(),
            case: judged.case.clone(),
            turns: outcome.played.turns.clone(),
            origin: judged.name.clone(),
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
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
        let name: String =
            format!("{}-{}", self.game, self.name).chars().map(plain).take(60).collect();
        let identity = format!("{:?}", (&self.name, &self.bot, self.seed, self.case_file()));
        format!("{name}-{:08x}", fingerprint(identity.as_bytes()) >> 32)
    }

    /// The earlier cases, then the case itself.
    pub(crate) fn cases<G: Game>(&self) -> Result<Vec<G::Case>, InputError> {
        self.earlier.iter().chain([&self.case]).map(|text| self.read_case::<G>(text)).collect()
    }

    fn read_case<G: Game>(&self, text: &str) -> Result<G::Case, InputError> {
        if self.game != G::NAME {
            return Err(self.error(format!(
                "is a replay of {}, not of {}",
                quoted(&self.game),
                G::NAME
            )));
        }
        let cases =
            G::read(&Source::from_text("case", text)).map_err(|e| self.error(e.to_string()))?;
        let [(_, case)] = cases.try_into().map_err(|_| self.error("has several cases in one"))?;
        Ok(case)
    }

    /// Judges the recorded turns. `watch` sees the round before the first turn and after each.
    pub fn retell<G: Game>(&self, watch: impl FnMut(&G::Round)) -> Result<Played, InputError> {
        let mut recording = Recording { turns: &self.turns, told: 0 };
        let played = play::<G>(&self.read_case::<G>(&self.case)?, self.seed, &mut recording, watch);
        match played {
            Ok(played) if recording.told == self.turns.len() => Ok(played),
            _ if recording.told == self.turns.len() => {
                Err(self.error("ends before its match does"))
            }
            _ => {
                let turn = recording.told + 1;
                Err(self.error(format!(
                    "turn {turn} does not follow from the case and the turns before"
                )))
            }
        }
    }

    /// A fault of the replay's file.
    pub fn error(&self, cause: impl AsRef<str>) -> InputError {
        InputError::new(&self.origin, None, cause.as_ref())
    }
}

/// Stops the judge as soon as it asks anything but what was recorded.
struct Recording<'a> {
    turns: &'a [Turn],
    told: usize,
}

impl Channel for Recording<'_> {
    fn ask(&mut self, input: String) -> Result<Turn, Halt> {
        let turn =
            self.turns.get(self.told).filter(|turn| turn.input == input).ok_or(Halt::Stopped)?;
        self.told += 1;
        Ok(turn.clone())
    }
}
