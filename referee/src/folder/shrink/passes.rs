//! The order in which edits are tried. It sees only text, and an [`Oracle`] that says what stays.
//!
//! A pass is one guess at the input's structure, as a list of edits. At level n its edits each touch
//! a 2ⁿth of the items. All passes work at one level before any works at a finer one, so a wrong
//! guess wastes little while the input is large. Every edit that stays makes the text shorter, or
//! as long and plainer, so it ends.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::text::Text;
use super::{counts, cuts, values};
use crate::engine::stop::Halt;

/// A pass whose first so many new edits are all invalid waits for the next round.
const PATIENCE: usize = 3;

pub struct Pass<'a> {
    edits: usize,
    edit: Box<dyn Fn(usize) -> Option<String> + Sync + 'a>,
    /// Its invalid edits so far, or `usize::MAX` once one was valid.
    invalid: AtomicUsize,
}

impl<'a> Pass<'a> {
    pub fn new(edits: usize, edit: impl Fn(usize) -> Option<String> + Sync + 'a) -> Pass<'a> {
        Pass { edits, edit: Box::new(edit), invalid: AtomicUsize::new(0) }
    }

    /// Notes what the validator said of an edit, if it was asked.
    pub fn was_valid(&self, is_valid: bool) {
        let next = |count: usize| if is_valid { Some(usize::MAX) } else { count.checked_add(1) };
        let _ = self.invalid.fetch_update(Relaxed, Relaxed, next);
    }

    /// Whether so many edits have been invalid, and none valid.
    fn has_failed(&self, times: usize) -> bool {
        (times..usize::MAX).contains(&self.invalid.load(Relaxed))
    }
}

/// The stretches of so many items that the edits of a level touch.
#[derive(Clone, Copy)]
pub struct Windows {
    pub count: usize,
    items: usize,
    size: usize,
    step: usize,
}

impl Windows {
    /// There are none at levels finer than single items. Pairs overlap, as brackets need.
    pub fn of(items: usize, level: u32) -> Windows {
        let size = items.div_ceil(1 << level).max(1);
        let step = if size == 2 { 1 } else { size };
        let is_done = items == 0 || level > 0 && items <= 1 << (level - 1);
        let count = if is_done { 0 } else { (items - size).div_ceil(step) + 1 };
        Windows { count, items, size, step }
    }

    pub fn is_finest(self) -> bool {
        self.count > 0 && self.size == 1
    }

    /// They run from the end, since later items tend to refer to earlier ones.
    pub fn nth(self, index: usize) -> Range<usize> {
        let end = self.items - index * self.step;
        end.saturating_sub(self.size)..end
    }
}

/// Lower is plainer. A dot is the usual empty cell.
pub fn weight(letter: char) -> u32 {
    if letter == '.' { 0 } else { letter.into() }
}

fn is_simpler(new: &str, old: &str) -> bool {
    let by_letters = || new.chars().map(weight).cmp(old.chars().map(weight));
    new.len().cmp(&old.len()).then_with(by_letters).is_lt()
}

/// The number of an edit's pass, and its own in that.
pub type Place = (usize, usize);

/// An edit that has not been made yet, so that the oracle's threads can share that work.
pub struct Candidate<'a> {
    old: &'a str,
    pub pass: &'a Pass<'a>,
    pub place: Place,
}

impl Candidate<'_> {
    pub fn text(&self) -> Option<String> {
        (self.pass.edit)(self.place.1).filter(|new| is_simpler(new, self.old))
    }
}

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
