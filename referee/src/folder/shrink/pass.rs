//! A pass is one guess at the input's structure, as a list of edits. At level n, each edit touches
//! 1/2ⁿ of the items. Every edit makes the text shorter, or plainer at the same length, so
//! shrinking always ends.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Pass<'a> {
    pub edits: usize,
    edit: Box<dyn Fn(usize) -> Option<String> + Sync + 'a>,
    /// The number of invalid edits so far, or `usize::MAX` once any edit was valid.
    invalid: AtomicUsize,
}

impl<'a> Pass<'a> {
    pub fn new(edits: usize, edit: impl Fn(usize) -> Option<String> + Sync + 'a) -> Pass<'a> {
        Pass { edits, edit: Box::new(edit), invalid: AtomicUsize::new(0) }
    }

    /// Records the validator's verdict on one of this pass's edits.
    pub fn was_valid(&self, is_valid: bool) {
        let next = |count: usize| if is_valid { Some(usize::MAX) } else { count.checked_add(1) };
        let _ = self.invalid.fetch_update(Relaxed, Relaxed, next);
    }

    /// Whether at least `times` edits have been invalid, and none valid.
    pub fn has_failed(&self, times: usize) -> bool {
        (times..usize::MAX).contains(&self.invalid.load(Relaxed))
    }
}

/// The ranges of items that the edits of one level touch.
#[derive(Clone, Copy)]
pub struct Windows {
    pub count: usize,
    items: usize,
    size: usize,
    step: usize,
}

impl Windows {
    /// Levels finer than single items have no windows. Windows of two items overlap, so that any
    /// pair of adjacent brackets can be removed.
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

    /// Windows are numbered from the end, since later items tend to refer to earlier ones.
    pub fn nth(self, index: usize) -> Range<usize> {
        let end = self.items - index * self.step;
        end.saturating_sub(self.size)..end
    }
}

/// Orders characters from plainest to least plain. A dot comes first, as the usual empty cell.
pub fn weight(letter: char) -> u32 {
    if letter == '.' { 0 } else { letter.into() }
}

fn is_simpler(new: &str, old: &str) -> bool {
    let by_letters = || new.chars().map(weight).cmp(old.chars().map(weight));
    new.len().cmp(&old.len()).then_with(by_letters).is_lt()
}

/// The index of a pass, and the index of an edit within that pass.
pub type Place = (usize, usize);

/// An edit whose text is built only on demand, so that the oracle's threads can share that work.
pub struct Candidate<'a> {
    pub old: &'a str,
    pub pass: &'a Pass<'a>,
    pub place: Place,
}

impl Candidate<'_> {
    pub fn text(&self) -> Option<String> {
        (self.pass.edit)(self.place.1).filter(|new| is_simpler(new, self.old))
    }
}
