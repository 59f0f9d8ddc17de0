//! How one bot did on one case: the judge's [`Ruling`], within the [`Outcome`] of its match.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::score::Score;
use super::turn::Turn;
use super::verdict::{Fault, Verdict};
use crate::io::text::{printable, printable_lines};

/// The most of an exhibit's line that a terminal shows.
const LINE_CHARS: usize = 200;

/// Named counts; `None` where a count does not apply to the case.
pub type Figures = BTreeMap<String, Option<u64>>;

/// What the judge says of a case. The default accepts it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// Every reply that was asked for, where the judge times replies one by one.
    pub turns: Vec<Turn>,
    /// `None` if the bot passed.
    pub fault: Option<Fault>,
    /// Likely causes of the fault, and the right answer, a line each.
    pub notes: Vec<String>,
    /// The problem's own counts.
    pub figures: Figures,
    /// The state in which the bot failed, as printable lines.
    pub drawing: String,
    /// What else a person needs to see of the case.
    pub exhibits: Vec<Exhibit>,
    /// The bot's processor time, where the judge times the case as a whole.
    pub cpu_us: Option<u64>,
    /// Who played and who won, in a duel.
    pub bout: Option<Bout>,
    /// The score, where the judge gives one.
    pub score: Option<Score>,
    /// What the problem's own programs drew of the case, if that was asked for.
    pub visual: Option<Visual>,
    /// How the bot failed, if its process never wrote a byte to stdout.
    pub silence: Option<Silence>,
}

/// A file that a problem's own program drew. It may hold anything, so it never goes into our pages.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visual {
    /// Whether it is an SVG picture, and not a page.
    pub is_svg: bool,
    /// Its contents.
    pub bytes: Arc<[u8]>,
}

/// A failure with no output at all, whose cause is seldom the case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Silence {
    /// It ran out of time while it was waiting, not computing.
    Idle,
    /// It crashed.
    Crashed,
}

impl Ruling {
    /// Its verdict.
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    /// The kind of fault.
    pub(crate) fn rule(&self) -> Option<&'static str> {
        self.fault.as_ref().map(|fault| fault.rule)
    }
}

/// One game of a duel. Bots are numbered from 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bout {
    /// What the referee was given.
    pub seed: u32,
    /// The bot in each seat.
    pub seats: [usize; 2],
    /// `None` in a draw.
    pub winner: Option<usize>,
    /// Those that crashed, overran or broke a rule.
    pub faulted: Vec<usize>,
}

impl Bout {
    /// The later of its two bots, whose figures a pairing gives.
    pub fn challenger(&self) -> usize {
        self.seats[0].max(self.seats[1])
    }

    /// Who sat where, by their `commands`.
    pub fn title(&self, commands: &[String]) -> String {
        self.seats.map(|bot| format!("{} (bot {})", commands[bot], bot + 1)).join(" against ")
    }

    /// The result in words.
    pub fn result(&self) -> String {
        match self.seats.iter().position(|&bot| Some(bot) == self.winner) {
            Some(seat) => format!("bot {} won from seat {}", self.seats[seat] + 1, seat + 1),
            None => "a draw".to_owned(),
        }
    }
}

/// A piece of evidence, such as the input or the bot's stderr. Its text is not yet printable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exhibit {
    /// What it is.
    pub title: String,
    /// Its lines.
    pub text: String,
    /// Whether its last lines matter most, where there is no room for all.
    pub from_end: bool,
}

impl Exhibit {
    /// Text that is read from its start.
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Exhibit {
        Exhibit { title: title.into(), text: text.into(), from_end: false }
    }

    /// Text whose end matters most.
    pub fn ending(title: impl Into<String>, text: impl Into<String>) -> Exhibit {
        Exhibit { from_end: true, ..Exhibit::new(title, text) }
    }

    /// The title and at most so many `lines`, each behind a bar, so that none can pass for one of ours.
    pub fn shown(&self, lines: usize) -> String {
        let (title, text) = (printable(&self.title), printable_lines(&self.text));
        let all: Vec<&str> = text.lines().collect();
        let (heading, shown) = match all.len().saturating_sub(lines) {
            0 if all.is_empty() => (format!("{title}: nothing"), &all[..]),
            0 => (format!("{title}:"), &all[..]),
            cut if self.from_end => (format!("{title}, cut to its last lines:"), &all[cut..]),
            _ => (format!("{title}, cut to its first lines:"), &all[..lines]),
        };
        let shown = shown.iter().map(|line| format!("  | {}\n", part_of(line, self.from_end)));
        format!("{heading}\n{}", shown.collect::<String>())
    }
}

fn part_of(line: &str, from_end: bool) -> String {
    match line.char_indices().nth(LINE_CHARS).zip(line.char_indices().nth_back(LINE_CHARS)) {
        Some((_, (start, _))) if from_end => format!("…{}", &line[start..]),
        Some(((end, _), _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// A ruling, with what is known of the match that it was given in.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// The ruling on what was played.
    pub played: Ruling,
    /// Whether this is the second try, after a timeout.
    pub retried: bool,
    /// The most memory that the process had used by then, in KiB.
    pub peak_kb: Option<u64>,
    /// The cases that the same process must play first to fail this way, as case-file text.
    pub earlier: Vec<String>,
}

impl Outcome {
    /// The outcome of a first try.
    pub fn new(ruling: Ruling, peak_kb: Option<u64>) -> Outcome {
        Outcome { played: ruling, retried: false, peak_kb, earlier: Vec::new() }
    }
}
