//! How one bot did on one case: the judge's [`Ruling`], within the [`Outcome`] of its match.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::score::Score;
use super::turn::Turn;
use super::verdict::{Fault, Verdict};
use crate::io::text::{counted, printable, printable_lines};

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
    pub seed: i64,
    /// The bot in each seat.
    pub seats: [usize; 2],
    /// `None` in a draw.
    pub winner: Option<usize>,
    /// Those that crashed, overran or broke a rule.
    pub faulted: Vec<usize>,
    /// A digest of what was said and of the result, which the very same game has too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<String>,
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
    /// The bytes of `text` at which an output and its answer differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Range<usize>>,
    /// The number of bytes that follow `text` in its file, if it is only the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_bytes: Option<u64>,
}

impl Exhibit {
    /// Text that is read from its start.
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Exhibit {
        Exhibit {
            title: title.into(),
            text: text.into(),
            from_end: false,
            mark: None,
            more_bytes: None,
        }
    }

    /// Text whose end matters most.
    pub fn ending(title: impl Into<String>, text: impl Into<String>) -> Exhibit {
        Exhibit { from_end: true, ..Exhibit::new(title, text) }
    }

    /// The text before the mark, the marked text, and the rest.
    pub fn marked(&self) -> Option<[&str; 3]> {
        let Range { start, end } = self.mark.clone()?;
        Some([self.text.get(..start)?, self.text.get(start..end)?, self.text.get(end..)?])
    }

    /// The title and at most so many `lines`, each behind a bar, so that none can pass for one of ours.
    pub fn shown(&self, lines: usize) -> String {
        let title = printable(&self.title);
        let mut all = Vec::from_iter(self.text.split_inclusive('\n').map(str::to_owned));
        if let Some([before, ..]) = self.marked() {
            let start = printable_lines(before.rsplit('\n').next().unwrap_or_default());
            let blanks = Vec::from_iter(start.split('\t').map(|part| " ".repeat(part.width())));
            let below = (before.matches('\n').count() + 1).min(all.len());
            all.insert(below, blanks.join("\t") + "^");
        }
        let cut = all.len().saturating_sub(lines);
        let (shown, hidden) = match self.from_end {
            true => (&all[cut..], &all[..cut]),
            false => all.split_at(all.len() - cut),
        };
        let missing = match self.more_bytes {
            Some(more) => counted(hidden.concat().len().saturating_add(more as usize), "more byte"),
            None => counted(cut, if self.from_end { "earlier line" } else { "more line" }),
        };
        let line =
            |line: &String| format!("  | {}\n", part_of(&printable_lines(line), self.from_end));
        let shown = String::from_iter(shown.iter().map(line));
        match (cut, self.more_bytes) {
            (0, None) if all.is_empty() => format!("{title}: nothing\n"),
            (0, None) => format!("{title}:\n{shown}"),
            _ if self.from_end => {
                format!("{title}, cut to its last lines:\n  [… {missing}]\n{shown}")
            }
            _ => format!("{title}, cut to its first lines:\n{shown}  [… {missing}]\n"),
        }
    }
}

fn part_of(line: &str, from_end: bool) -> String {
    let chars = Vec::from_iter(line.chars());
    let cut = chars.len().saturating_sub(LINE_CHARS);
    let missing = counted(cut, "more character");
    match cut {
        0 => line.to_owned(),
        _ if from_end => format!("[{missing}] …{}", String::from_iter(&chars[cut..])),
        _ => format!("{}… [{missing}]", String::from_iter(&chars[..LINE_CHARS])),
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
