//! Evidence as a replay holds it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Evidence, Excerpt, Speaker, Utterance};

/// The fields are those of an [`Excerpt`]. Format 1 stores a dialogue as text too: its title starts
/// with `dialogue`, and each of its lines with `judge> ` or `bot> `.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exhibit {
    title: String,
    text: String,
    from_end: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mark: Option<Range<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    more_bytes: Option<u64>,
}

impl From<&Evidence> for Exhibit {
    fn from(evidence: &Evidence) -> Exhibit {
        let Excerpt { title, text, from_end, mark, more_bytes } = evidence.excerpt();
        Exhibit { title, text, from_end, mark, more_bytes }
    }
}

impl From<&Exhibit> for Evidence {
    fn from(exhibit: &Exhibit) -> Evidence {
        let Exhibit { title, text, from_end, mark, more_bytes } = exhibit.clone();
        if !title.starts_with("dialogue") {
            return Evidence::Text(Excerpt { title, text, from_end, mark, more_bytes });
        }
        let utterance = |line: &str| match line.split_once("> ") {
            Some(("judge", said)) => Utterance { speaker: Some(Speaker::Judge), line: said.into() },
            Some(("bot", said)) => Utterance { speaker: Some(Speaker::Bot), line: said.into() },
            _ => Utterance { speaker: None, line: line.into() },
        };
        Evidence::Dialogue { title, lines: text.lines().map(utterance).collect() }
    }
}
