//! The order in which edits are tried. An [`Oracle`] decides which edits are kept.
//!
//! All passes work at one level before any works at a finer one, so a wrong guess wastes little
//! while the input is large.

use super::pass::{Candidate, Pass, Place};
use super::text::Text;
use super::{counts, cuts, values};
use crate::engine::stop::Halt;

/// A pass is postponed to the next round if this number of its edits are invalid and none is valid.
const INVALID_EDITS: usize = 3;

pub trait Oracle {
    /// The place and the text of the first candidate that is valid and still fails.
    fn first<'a>(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'a>> + Send,
    ) -> Result<Option<(Place, String)>, Halt>;
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Whole tests go first, since guesses at the structure of many at once are poor.
    Tests,
    Cuts,
    Values,
    ThoroughCuts,
}

/// Edits `text` until the oracle keeps no further edit.
pub fn reduce(mut text: String, oracle: &mut impl Oracle) -> Result<String, Halt> {
    let mut most_invalid = INVALID_EDITS;
    loop {
        let (before, mut any_postponed) = (text.clone(), false);
        for stage in [Stage::Tests, Stage::Cuts, Stage::Values, Stage::ThoroughCuts] {
            if stage == Stage::ThoroughCuts && text != before {
                break;
            }
            let (mut level, mut size) = (0, text.len());
            while 1 << level < 2 * text.len().max(1) {
                let old = text.len();
                any_postponed |= sweep(&mut text, stage, level, most_invalid, oracle)?;
                // A much smaller text may have a new structure, so coarse edits run again.
                if 4 * text.len() < 3 * size {
                    (level, size) = (0, text.len());
                } else if 20 * text.len() >= 19 * old {
                    level += 1;
                }
            }
        }
        match (text == before, any_postponed) {
            (true, false) => return Ok(text),
            (true, true) => most_invalid *= 4,
            (false, _) => {}
        }
    }
}

/// Runs the passes of one level once, and returns whether any was postponed. After an edit is
/// kept, the passes are rebuilt for the new text and continue from the same place.
fn sweep(
    text: &mut String,
    stage: Stage,
    level: u32,
    most_invalid: usize,
    oracle: &mut impl Oracle,
) -> Result<bool, Halt> {
    let (mut kept, mut any_postponed) = (None::<Place>, false);
    loop {
        let found = {
            let (old, parsed) = (text.as_str(), Text::new(text));
            let counts;
            let passes = if stage == Stage::Values {
                values::passes(&parsed, level)
            } else {
                counts = counts::guesses(&parsed, stage == Stage::Tests);
                cuts::passes(&parsed, &counts, level, stage == Stage::ThoroughCuts)
            };
            if let Some(proven) = kept.and_then(|(number, _)| passes.get(number)) {
                proven.was_valid(true);
            }
            let is_postponed =
                |pass: &Pass| stage != Stage::Values && pass.has_failed(most_invalid);
            let from = kept.unwrap_or_default();
            let candidates = passes.iter().enumerate().skip(from.0).flat_map(|(number, pass)| {
                let edits = (if number == from.0 { from.1 } else { 0 })..pass.edits;
                let candidate = move |edit| Candidate { old, pass, place: (number, edit) };
                edits.take_while(move |_| !is_postponed(pass)).map(candidate)
            });
            let found = oracle.first(candidates)?;
            any_postponed |= passes.iter().any(is_postponed);
            found
        };
        let Some((place, simpler)) = found else { return Ok(any_postponed) };
        (*text, kept) = (simpler, Some(place));
    }
}
