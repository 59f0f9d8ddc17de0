//! A replay put into words, for the terminal and the page to show alike. A game's is judged
//! again, as a [`Story`]; any other problem's is taken at its word, as a [`Recap`].

use crate::builtin::channel::written;
use crate::builtin::game::Game;
use crate::builtin::tetris::is_endless;
use crate::io::{InputError, counted, duration, printable, printable_lines};
use crate::model::{Event, Evidence, Fault, Ruling, Turn};
use crate::store::{Account, Replay};

/// The most characters that are shown of an input, a reply or a turn's stderr.
const SHOWN_CHARS: usize = 10_000;

const ENDLESS: &str = "no reply was late: this game would never end, so a contest's judge would wait \
                       for its time limit and rule a timeout";
const RETRIED: &str = "the first try timed out; this is the retry, played alone";

/// A match from its start to its verdict. All text that it gives is printable.
pub struct Story<'a, G: Game> {
    /// Its text is not printable.
    pub(super) replay: &'a Replay,
    /// Before the first turn, and after each.
    rounds: Vec<G::Round>,
    pub ruling: Ruling,
}

/// The start of a match, or one turn of it.
pub struct Scene<'a, G: Game> {
    /// The turn's number from 1; 0 is the start.
    pub number: usize,
    /// `None` at the start.
    pub turn: Option<&'a Turn>,
    /// The state that the turn left.
    pub round: &'a G::Round,
    /// The fault that the match ended in, if it ended here.
    pub fault: Option<&'a Fault>,
}

impl<'a, G: Game> Story<'a, G> {
    /// Fails if the replay's turns are not those of a whole match on its case.
    pub fn of(replay: &'a Replay) -> Result<Self, InputError> {
        let mut rounds = Vec::new();
        let ruling = replay.retell::<G>(|round| rounds.push(round.clone()))?;
        Ok(Story { replay, rounds, ruling })
    }

    pub fn scenes(&self) -> impl Iterator<Item = Scene<'_, G>> {
        let (turns, fault) = (&self.ruling.turns, self.ruling.fault());
        self.rounds.iter().enumerate().map(move |(number, round)| Scene {
            number,
            turn: number.checked_sub(1).map(|index| &turns[index]),
            round,
            fault: fault.filter(|_| number == turns.len()),
        })
    }

    /// What follows the verdict: when and why the bot failed, or how long it took to win.
    pub fn outcome(&self) -> String {
        let turns = self.ruling.turns.iter().filter(|turn| !turn.closing).count();
        match self.ruling.fault() {
            Some(fault) if turns < self.ruling.turns.len() => {
                format!("after turn {turns}: {}", printable(&fault.detail))
            }
            Some(fault) => format!("on turn {turns}: {}", printable(&fault.detail)),
            None => format!("after {}", counted(turns, "turn")),
        }
    }

    /// Likely causes, the right answer, and how the match came to be played, a line each.
    pub fn notes(&self) -> Vec<String> {
        let Replay { retried, earlier, verdict, .. } = self.replay;
        let mut notes: Vec<String> = self.ruling.notes.iter().map(|note| printable(note)).collect();
        if self.ruling.fault().is_some_and(is_endless) {
            notes.push(ENDLESS.to_owned());
        }
        if *retried {
            notes.push(RETRIED.to_owned());
        }
        if !earlier.is_empty() {
            notes.push(format!(
                "the failure needs {} in the same process, so look for state left over; \
                 `stickler judge` plays them all from this replay",
                counted(earlier.len(), "earlier case")
            ));
        }
        if *verdict != self.ruling.verdict() {
            notes.push(format!("the file says {verdict}, which its turns do not bear out"));
        }
        notes
    }
}

/// A match that keeps no turns, as its judge described it. All but its evidence is printable.
pub struct Recap<'a> {
    pub(super) replay: &'a Replay,
    account: &'a Account,
}

impl<'a> Recap<'a> {
    /// `None` for the replay of a built-in game. The name cannot tell: a folder may have a game's.
    pub fn of(replay: &'a Replay) -> Option<Self> {
        replay.account.as_ref().map(|account| Recap { replay, account })
    }

    /// Its time and its score, each after its label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let limit =
            self.replay.limits.cpu_ms().map(|ms| format!(" of {ms} ms")).unwrap_or_default();
        let time = self.account.cpu_us.map(|micros| ("processor time", duration(micros) + &limit));
        let score = self.account.score.as_ref().map(|score| ("score", score.to_string()));
        time.into_iter().chain(score).collect()
    }

    /// What follows the verdict: the judge's words, if it had any.
    pub fn outcome(&self) -> String {
        printable(self.replay.detail.as_deref().unwrap_or_default())
    }

    /// Likely causes, and how the match came to be played, a line each.
    pub fn notes(&self) -> Vec<String> {
        let retried = self.replay.retried.then(|| RETRIED.to_owned());
        self.account.notes.iter().map(|note| printable(note)).chain(retried).collect()
    }

    /// The input, the outputs, the dialogue and the like.
    pub fn evidence(&self) -> impl Iterator<Item = Evidence> {
        self.account.exhibits.iter().map(Evidence::from)
    }
}

/// The bot's command, with its number where that is needed to tell it from another.
pub fn bot(replay: &Replay) -> String {
    let number = replay.bot_number.map(|number| format!(" (bot {number})"));
    printable(&replay.bot) + &number.unwrap_or_default()
}

/// The start of `text` as printable lines, and how much was left out.
pub fn excerpt(text: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(SHOWN_CHARS) else {
        return printable_lines(text);
    };
    let rest = counted(text.len() - end, "more byte");
    format!("{}\n[… {rest} in the replay's file]", printable_lines(&text[..end]))
}

/// What the bot wrote to stdout in a turn, printable, and whether it was a whole line in time.
pub fn output(turn: &Turn) -> (String, bool) {
    (excerpt(written(turn)), matches!(turn.event, Event::Reply { .. } | Event::NotText { .. }))
}

/// A turn's time against its limit.
pub fn timing(turn: &Turn) -> String {
    format!("{} of {} ms", duration(turn.time_us), turn.limit_ms)
}
