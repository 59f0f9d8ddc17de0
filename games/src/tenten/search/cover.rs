//! Finds the first drops that keep a timetable: that make its clears, and no others.
//!
//! With the clears fixed, it is known which cells the other blocks must cover by when, and which
//! will be free again. Before each drop, all places of all the blocks to come are checked at once:
//!
//! - Each block must have room.
//! - The most that each can cover must add up to what is wanted. What is left over is the *slack*,
//!   and a place that falls further short of its block's best is useless.
//! - Each wanted cell must be within reach of a useful place, in time.
//!
//! A drop that covers nothing wanted is *idle*: it can only be in the way. So if leaving the block
//! out does not help, no idle drop does, and thousands of them cost as much as one.

use super::cells::Cells;
use super::lines::{COLUMNS, Lines, ROWS};
use super::shape::{Place, Shape};
use super::state::State;
use super::tally::Tally;
use super::turn::{Halt, Turn};

/// A drop that clears lines.
pub(super) struct Clear<C> {
    /// The block.
    pub(super) index: usize,
    pub(super) place: Place,
    pub(super) lines: Lines,
    /// The cells that the block covers.
    pub(super) dots: C,
    /// The cells of the lines.
    pub(super) cells: C,
}

/// What is known about the drop of one block.
struct Prospect<C> {
    /// The cells of the lines that are cleared later.
    wanted: C,
    /// The cells that must stay free for the drops that clear them.
    reserved: C,
    /// From the latest check: its places, how many wanted cells each covers, and the most of those.
    room: C,
    covered: Tally<C>,
    most: usize,
}

pub(super) struct Cover<'a, C: Cells> {
    shapes: &'a [Shape<'a, C>],
    start: &'a State<C>,
    /// The timetable, in the order of the blocks.
    pub(super) clears: Vec<Clear<C>>,
    /// How many blocks are to be dropped.
    end: usize,
    prospects: Vec<Prospect<C>>,
    places: Vec<Place>,
}

impl<'a, C: Cells> Cover<'a, C> {
    pub(super) fn new(shapes: &'a [Shape<'a, C>], start: &'a State<C>) -> Self {
        let prospect = |shape: &Shape<'_, C>| Prospect {
            wanted: C::NONE,
            reserved: C::NONE,
            room: C::NONE,
            covered: Tally::new(shape.dots()),
            most: 0,
        };
        let prospects = shapes.iter().map(prospect).collect();
        let places = vec![Place::default(); shapes.len()];
        Cover { shapes, start, clears: Vec::new(), end: 0, prospects, places }
    }

    /// The first drops of the first `end` blocks that keep the timetable, unless they come after
    /// `rival`.
    pub(super) fn first(
        &mut self,
        end: usize,
        rival: Option<&[Place]>,
        turn: &mut Turn<'_, '_>,
    ) -> Result<Option<&[Place]>, Halt> {
        self.end = end;
        let (mut wanted, mut reserved) = (C::NONE, C::NONE);
        let mut clears = self.clears.iter().rev().peekable();
        for (index, prospect) in self.prospects[..end].iter_mut().enumerate().rev() {
            match clears.next_if(|clear| clear.index == index) {
                Some(clear) => {
                    wanted = wanted | clear.cells;
                    reserved = reserved & !clear.cells | clear.dots;
                }
                None => (prospect.wanted, prospect.reserved) = (wanted, reserved),
            }
        }
        Ok(self.drop_from(self.start, 0, 0, rival, turn)?.then_some(&self.places))
    }

    /// `done` clears have been made, and `rival` is given while the drops so far are its own.
    fn drop_from(
        &mut self,
        state: &State<C>,
        index: usize,
        done: usize,
        rival: Option<&[Place]>,
        turn: &mut Turn<'_, '_>,
    ) -> Result<bool, Halt> {
        if index == self.end {
            return Ok(true);
        }
        let shape = &self.shapes[index];
        let in_time = |place: &Place| rival.is_none_or(|rival| *place <= rival[index]);
        let tied = |place: Place| rival.filter(|rival| place == rival[index]);
        if let Some(&Clear { place, lines, .. }) =
            self.clears.get(done).filter(|clear| clear.index == index)
        {
            self.places[index] = place;
            let (next, cleared) = state.after(shape, place);
            return Ok(in_time(&place)
                && cleared == lines
                && self.drop_from(&next, index + 1, done + 1, tied(place), turn)?);
        }
        let weight: usize = self.shapes[index..self.end].iter().map(Shape::weight).sum();
        turn.spend(weight * (2 + size_of::<C>() / 8))?;
        let Some([places, busy]) = self.useful_places(&state.cells, index, done) else {
            return Ok(false);
        };
        // Settled when the first idle drop has failed.
        let mut idle_may_work = None;
        for place in shape.each(&places).take_while(in_time) {
            let idle = busy.column(shape.size(), place[COLUMNS].into()) >> place[ROWS] & 1 == 0;
            if idle && idle_may_work == Some(false) {
                continue;
            }
            let next = state.with(shape, place);
            if next.full_lines(shape.size()) != Lines::NONE {
                continue;
            }
            if self.drop_from(&next, index + 1, done, tied(place), turn)? {
                self.places[index] = place;
                return Ok(true);
            }
            if idle && idle_may_work.is_none() {
                idle_may_work = Some(self.drop_from(state, index + 1, done, None, turn)?);
            }
        }
        Ok(false)
    }

    /// The places worth trying for block `first`, and those of them that are not idle.
    fn useful_places(&mut self, cells: &C, first: usize, done: usize) -> Option<[C; 2]> {
        let slack = self.slack(*cells, first, done)?;
        let (mut reach, mut next) = (*cells, first);
        for clear in &self.clears[done..] {
            for index in next..clear.index {
                let prospect = &mut self.prospects[index];
                prospect.room =
                    prospect.covered.at_least(prospect.room, prospect.most.saturating_sub(slack));
                reach = reach | self.shapes[index].reach(&prospect.room);
            }
            reach = reach | clear.dots;
            if !(clear.cells & !reach).is_empty() {
                return None;
            }
            (reach, next) = (reach & !clear.cells, clear.index + 1);
        }
        let Prospect { room, covered, .. } = &self.prospects[first];
        Some([*room, if done < self.clears.len() { covered.at_least(*room, 1) } else { C::NONE }])
    }

    /// Fills in the prospects from block `first` on, and gives how many more cells they could cover
    /// than are wanted. `filled` goes on to hold the cells that are sure to be filled at each block.
    fn slack(&mut self, mut filled: C, first: usize, done: usize) -> Option<usize> {
        let (mut slack, mut clears) = (0usize, &self.clears[done..]);
        for index in first..self.end {
            if let Some(clear) = clears.first().filter(|clear| clear.index == index) {
                filled = filled | clear.dots;
                slack = slack.checked_sub((clear.cells & !filled).count() as usize)?;
                (filled, clears) = (filled & !clear.cells, &clears[1..]);
                continue;
            }
            let (shape, prospect) = (&self.shapes[index], &mut self.prospects[index]);
            prospect.room = shape.room(&(filled | prospect.reserved));
            if prospect.room.is_empty() {
                return None;
            }
            if !clears.is_empty() {
                prospect.covered.count(shape.hits(&prospect.wanted));
                prospect.most = prospect.covered.highest(prospect.room);
                slack += prospect.most;
            }
        }
        Some(slack)
    }
}
