//! The order in which edits are tried. It sees only text, and an [`Oracle`] that says what stays.
//!
//! All passes work at one level before any works at a finer one, so a wrong guess wastes little
//! while the input is large.

use super::pass::{Candidate, Pass, Place};
use super::text::Text;
use super::{counts, cuts, values};
use crate::engine::stop::Halt;

/// A pass whose first so many new edits are all invalid waits for the next round.
const PATIENCE: usize = 3;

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

/// Edits `text` until nothing more stays.
pub fn reduce(mut text: String, oracle: &mut impl Oracle) -> Result<String, Halt> {
    let mut patience = PATIENCE;
    loop {
        let (before, mut has_waited) = (text.clone(), false);
        for stage in [Stage::Tests, Stage::Cuts, Stage::Values, Stage::ThoroughCuts] {
            if stage == Stage::ThoroughCuts && text != before {
                break;
            }
            let (mut level, mut size) = (0, text.len());
            while 1 << level < 2 * text.len().max(1) {
                let old = text.len();
                has_waited |= sweep(&mut text, stage, level, patience, oracle)?;
                // What has become much smaller may have a new structure, and coarse edits are cheap.
                if 4 * text.len() < 3 * size {
                    (level, size) = (0, text.len());
                } else if 20 * text.len() >= 19 * old {
                    level += 1;
                }
            }
        }
        match (text == before, has_waited) {
            (true, false) => return Ok(text),
            (true, true) => patience *= 4,
            (false, _) => {}
        }
    }
}

/// Goes once through the passes of a level, and tells whether any was left unfinished. After an
/// edit that stays they are all made anew, and go on from the same place.
fn sweep(
    text: &mut String,
    stage: Stage,
    level: u32,
    patience: usize,
    oracle: &mut impl Oracle,
) -> Result<bool, Halt> {
    let (mut kept, mut has_waited) = (None::<Place>, false);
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
            let waits = |pass: &Pass| stage != Stage::Values && pass.has_failed(patience);
            let from = kept.unwrap_or_default();
            let candidates = passes.iter().enumerate().skip(from.0).flat_map(|(number, pass)| {
                let edits = (if number == from.0 { from.1 } else { 0 })..pass.edits;
                let candidate = move |edit| Candidate { old, pass, place: (number, edit) };
                edits.take_while(move |_| !waits(pass)).map(candidate)
            });
            let found = oracle.first(candidates)?;
            has_waited |= passes.iter().any(waits);
            found
        };
        let Some((place, simpler)) = found else { return Ok(has_waited) };
        (*text, kept) = (simpler, Some(place));
    }
}
