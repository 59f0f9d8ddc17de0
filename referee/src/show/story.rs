//! A replay, judged again and put into words, for the terminal and the page to show alike.

use crate::builtin::channel::{Event, Turn};
use crate::builtin::game::Game;
use crate::engine::ruling::Ruling;
use crate::engine::verdict::Fault;
use crate::io::source::InputError;
use crate::io::text::{counted, duration, printable, printable_lines};
use crate::record::replay::Replay;

/// The most characters that are shown of an input, a reply or a turn's stderr.
const SHOWN_CHARS: usize = 10_000;

/// A match from its start to its verdict. All text that it gives is printable.
pub struct Story<'a, G: Game> {
    replay: &'a Replay,
    /// Before the first turn, and after each.
    rounds: Vec<G::Round>,
    played: Ruling,
}

/// The start of a match, or one turn of it.
#[non_exhaustive]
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
        let played = replay.retell::<G>(|round| rounds.push(round.clone()))?;
        Ok(Story { replay, rounds, played })
    }

    /// The file's own account, whose text is not printable.
    pub(crate) fn replay(&self) -> &Replay {
        self.replay
    }

    /// The judge's account.
    pub fn played(&self) -> &Ruling {
        &self.played
    }

    /// The start, and then each turn.
    pub fn scenes(&self) -> impl Iterator<Item = Scene<'_, G>> {
        let Ruling { turns, fault, .. } = &self.played;
        self.rounds.iter().enumerate().map(|(number, round)| Scene {
            number,
            turn: number.checked_sub(1).map(|index| &turns[index]),
            round,
            fault: fault.as_ref().filter(|_| number == turns.len()),
        })
    }

    /// What follows the verdict: when and why the bot failed, or how long it took to win.
    pub fn outcome(&self) -> String {
        let turns = self.played.turns.len();
        match &self.played.fault {
            Some(fault) => format!("on turn {turns}: {}", printable(&fault.detail)),
            None => format!("after {}", counted(turns, "turn")),
        }
    }

    /// Likely causes, the right answer, and how the match came to be played, a line each.
    pub fn notes(&self) -> Vec<String> {
        let Replay { retried, earlier, verdict, .. } = self.replay;
        let mut notes: Vec<String> = self.played.notes.iter().map(|note| printable(note)).collect();
        if *retried {
            notes.push("the first try timed out; this is the retry, played alone".to_owned());
        }
        if !earlier.is_empty() {
            notes.push(format!(
                "the failure needs {} in the same process, so look for state left over; \
                 `stickler judge` plays them all from this replay",
                counted(earlier.len(), "earlier case")
            ));
        }
        if *verdict != self.played.verdict() {
            notes.push(format!("the file says {verdict}, which its turns do not bear out"));
        }
        notes
    }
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
    match &turn.event {
        Event::Reply { line } | Event::NotText { line } => (excerpt(line), true),
        Event::Timeout { partial }
        | Event::Ended { partial, .. }
        | Event::OutputLimit { partial, .. } => (excerpt(partial), false),
        Event::MemoryLimit { .. } => (String::new(), false),
    }
}

/// A turn's time against its limit.
pub fn timing(turn: &Turn) -> String {
    format!("{} of {} ms", duration(turn.time_us), turn.limit_ms)
}
