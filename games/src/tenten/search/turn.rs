//! What the searches have in common: they take turns, and answer the same question.

use super::shape::Place;
use crate::tenten::{Control, Ending};

/// The bonus of a board on which the blocks cannot all be dropped: negative whatever is added.
pub(super) const LOST: i32 = i32::MIN / 2;

/// A way to drop all the blocks.
pub(super) struct Way {
    pub(super) bonus: i64,
    pub(super) places: Vec<Place>,
}

/// Whether some way earns a bonus. A descent also takes a way that earns more; timetables must be
/// asked only when there is none.
pub(super) enum Answer {
    /// With the first such way.
    Yes(Way),
    /// No way earns more than this smaller bonus, which is negative if there is no way at all.
    No(i32),
}

/// Why a question got no answer.
pub(super) enum Halt {
    /// The turn is over. Asking again goes on from about the same point.
    Paused,
    Ended(Ending),
}

/// A search's share of the work.
pub(super) struct Turn<'a, 'b> {
    control: &'a mut Control<'b>,
    /// The count of steps at which it is over.
    end: u64,
}

impl<'a, 'b> Turn<'a, 'b> {
    pub(super) fn new(control: &'a mut Control<'b>, steps: u64) -> Self {
        Turn { end: control.progress.steps + steps, control }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.control.spend(steps).map_err(Halt::Ended)?;
        if self.control.progress.steps < self.end { Ok(()) } else { Err(Halt::Paused) }
    }
}
