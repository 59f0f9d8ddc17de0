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

/// A pass whose first so many new edits are all invalid waits for the next round.
const PATIENCE: usize = 3;

pub struct Pass<'a> {
    edits: usize,
    edit: Box<dyn Fn(usize) -> Option<String> + Sync + 'a>,
}

impl<'a> Pass<'a> {
    pub fn new(edits: usize, edit: impl Fn(usize) -> Option<String> + Sync + 'a) -> Pass<'a> {
        Pass { edits, edit: Box::new(edit) }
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
        Windows {
            count: if is_done { 0 } else { (items - size).div_ceil(step) + 1 },
            items,
            size,
            step,
        }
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
    new.len()
        .cmp(&old.len())
        .then_with(|| new.chars().map(weight).cmp(old.chars().map(weight)))
        .is_lt()
}

/// The number of an edit's pass, and its own in that.
pub type Place = (usize, usize);

/// An edit that has not been made yet, so that the oracle's threads can share that work.
pub struct Candidate<'a> {
    old: &'a str,
    pass: &'a Pass<'a>,
    /// The pass's invalid edits so far, or `usize::MAX` once one was valid.
    invalid: &'a AtomicUsize,
    pub place: Place,
}

impl Candidate<'_> {
    pub fn text(&self) -> Option<String> {
        (self.pass.edit)(self.place.1).filter(|new| is_simpler(new, self.old))
    }

    /// Notes what the validator said, if it was asked.
    pub fn was_valid(&self, is_valid: bool) {
        let _ = self.invalid.fetch_update(Relaxed, Relaxed, |n| {
            if is_valid { Some(usize::MAX) } else { n.checked_add(1) }
        });
    }
}

pub trait Oracle {
    /// Why it will try no more.
    type End;

    /// The place and the text of the first candidate that is valid and still fails.
    fn first<'a>(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'a>> + Send,
    ) -> Result<Option<(Place, String)>, Self::End>;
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
pub fn reduce<O: Oracle>(mut text: String, oracle: &mut O) -> Result<String, O::End> {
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
fn sweep<O: Oracle>(
    text: &mut String,
    stage: Stage,
    level: u32,
    patience: usize,
    oracle: &mut O,
) -> Result<bool, O::End> {
    let (mut from, mut is_proven, mut has_waited) = ((0, 0), false, false);
    loop {
        let found = {
            let parsed = Text::new(text);
            let counts = if stage == Stage::Values {
                Vec::new()
            } else {
                counts::guesses(&parsed, stage == Stage::Tests)
            };
            let passes = match stage {
                Stage::Values => values::passes(&parsed, level),
                _ => cuts::passes(&parsed, &counts, level, stage == Stage::ThoroughCuts),
            };
            let invalid = |number| {
                AtomicUsize::new(if is_proven && number == from.0 { usize::MAX } else { 0 })
            };
            let invalid = Vec::from_iter((0..passes.len()).map(invalid));
            let waits = |invalid: &AtomicUsize| {
                stage != Stage::Values && (patience..usize::MAX).contains(&invalid.load(Relaxed))
            };
            let old = text.as_str();
            let candidates = passes.iter().zip(&invalid).enumerate().skip(from.0).flat_map(
                |(number, (pass, invalid))| {
                    let edits = (if number == from.0 { from.1 } else { 0 })..pass.edits;
                    edits.take_while(move |_| !waits(invalid)).map(move |edit| Candidate {
                        old,
                        pass,
                        invalid,
                        place: (number, edit),
                    })
                },
            );
            let found = oracle.first(candidates)?;
            has_waited |= invalid.iter().any(waits);
            found
        };
        let Some((place, simpler)) = found else { return Ok(has_waited) };
        (*text, from, is_proven) = (simpler, place, true);
    }
}
