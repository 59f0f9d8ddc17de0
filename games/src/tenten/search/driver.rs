//! Shares the work between the searches until one of them has a proof.
//!
//! No one search suits every problem, and a guess at the best can be wrong. So they take turns of
//! growing length, and a problem costs a small multiple of what its best search would take.
//!
//! The best bonus lies between a floor and a ceiling, which the searches share. [`Timetables`] and
//! [`Descent`] ask about one [`End`] of that range: a no lowers the ceiling, and a yes raises the
//! floor. They recurse, so they get only short lists. The [`Sweep`] raises the floor, ever wider.
//! The best way so far is the answer if the search is stopped.

use std::convert::Infallible;

use super::budget::Budget;
use super::cells::Cells;
use super::descent::{Bound, Descent};
use super::lines::Lines;
use super::outline::Outlines;
use super::points;
use super::shadow::Shadows;
use super::shape::Shape;
use super::state::State;
use super::sweep::Sweep;
use super::timetable::Timetables;
use super::turn::{Answer, Halt, LOST, Turn, Way};
use crate::tenten::{Block, Board, Control, Ending};

/// The longest list that is searched by recursion, which keeps the stack under a mebibyte.
const SHORT_LIST: usize = 128;
/// The same on a small board, where the sweep is as fast beyond it.
const SHORT_LIST_ON_SMALL_BOARD: usize = 40;
/// On a larger board, a list longer than this is seldom proven, so good answers matter more.
const PROVABLE_LIST: usize = 12;
/// The steps of the first turn: enough for most groups of greedy play.
const FIRST_TURN: u64 = 1 << 12;
/// The steps, some tens of milliseconds, after which there should be an answer to fall back on.
const IMPATIENCE: u64 = 1 << 21;
/// Up to this size, a descent with shadows beats timetables on all but the shortest lists.
const SMALL_BOARD: usize = 6;

/// Which bonus a search is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    /// Best with a tight bound, where a no comes quickly and few are needed.
    Ceiling,
    /// Best with a loose bound: what falls short once stays short, so one pass over the drops does.
    Floor,
}

/// `Ok` if the work goes on, and otherwise why it is over.
type Flow = Result<(), Ending>;

/// The first best way to drop `blocks`, if it earns at least `floor`. Each must fit an empty board.
pub(super) fn search<C: Cells>(
    board: &Board,
    blocks: &[Block],
    floor: i32,
    control: &mut Control<'_>,
) -> (Option<Way>, Ending) {
    let mut driver = Driver::<C> {
        size: board.size(),
        blocks,
        start: &State::new(board),
        first_step: control.progress.steps,
        control,
        shadows: None,
        best: None,
        floor,
        ceiling: -LOST,
        width: 1,
        swept: 0,
    };
    let short = if board.size() <= SMALL_BOARD { SHORT_LIST_ON_SMALL_BOARD } else { SHORT_LIST };
    let Err(ending) = if blocks.len() <= short { driver.short_list() } else { driver.long_list() };
    (driver.best, ending)
}

struct Driver<'a, 'b, C: Cells> {
    size: usize,
    blocks: &'a [Block],
    start: &'a State<C>,
    control: &'a mut Control<'b>,
    first_step: u64,
    shadows: Option<Shadows>,
    best: Option<Way>,
    /// Ways that earn less are of no use.
    floor: i32,
    /// No way earns more.
    ceiling: i32,
    /// Of the next sweep.
    width: usize,
    /// The steps that sweeps have taken.
    swept: u64,
}

impl<C: Cells> Driver<'_, '_, C> {
    /// The descent forgets when its memory is full, and timetables need none, so no cap ends this.
    fn short_list(&mut self) -> Result<Infallible, Ending> {
        let (size, start, eighth) = (self.size, self.start, self.control.memory() / 8);
        let shapes: Vec<_> = self.blocks.iter().map(|block| Shape::new(size, block)).collect();
        let mut budget = Budget::new(size, &shapes, eighth / 2);
        if start.full_lines(size) == Lines::NONE {
            self.ceiling = budget.most(0, start);
        }
        let mut timetables = Timetables::new(size, &shapes, start, budget);
        let mut descent = Descent::new(&shapes, start, 4 * eighth);
        let weight = shapes.iter().map(Shape::weight).fold(1, usize::max);
        let mut outlines =
            (weight > 1).then(|| Outlines::new(&shapes, &timetables.budget, eighth / 2));
        // The larger the blocks, the more sets of lines there are for timetables to go through.
        let odds = odds_on_timetables(&shapes, start) / weight as f64;
        let (mut steps, mut can_sweep) = (FIRST_TURN, true);
        loop {
            let share = |odds: f64| (steps as f64 * odds.min(1.0)) as u64;
            if self.shadows.is_none() || size > SMALL_BOARD {
                let steps = share(odds).max(FIRST_TURN);
                self.take_turn(steps, End::Ceiling, |need, _, turn| timetables.ask(need, turn))?;
            }
            let (descent_share, end) = match self.shadows {
                Some(_) => (steps, End::Ceiling),
                None => (share(1.0 / odds), End::Floor),
            };
            self.take_turn(descent_share, end, |need, shadows, turn| {
                match (shadows, &mut outlines) {
                    (Some(shadows), _) => descent.ask(need, shadows, turn),
                    (None, Some(outlines)) => descent.ask(need, outlines, turn),
                    (None, None) => descent.ask(need, &mut timetables.budget, turn),
                }
            })?;
            self.cast_shadows(2 * eighth)?;
            while can_sweep && self.is_sweep_due() {
                match self.sweep(eighth) {
                    Err(Ending::OutOfMemory) => can_sweep = false,
                    flow => flow?,
                }
            }
            steps *= 2;
        }
    }

    fn long_list(&mut self) -> Result<Infallible, Ending> {
        let memory = self.control.memory();
        loop {
            self.sweep(if self.shadows.is_some() { memory / 2 } else { memory })?;
            self.cast_shadows(memory / 2)?;
        }
    }

    /// Asks about one `end` of the range, again and again, until it closes or `steps` are spent.
    fn take_turn(
        &mut self,
        steps: u64,
        end: End,
        mut ask: impl FnMut(i32, Option<&mut Shadows>, &mut Turn<'_, '_>) -> Result<Answer, Halt>,
    ) -> Flow {
        let deadline = self.steps() + steps;
        while self.ceiling >= self.floor {
            let need = if end == End::Ceiling { self.ceiling } else { self.floor };
            let left = deadline.saturating_sub(self.steps());
            match ask(need, self.shadows.as_mut(), &mut Turn::new(self.control, left)) {
                Ok(Answer::Yes(way)) => {
                    self.keep(way);
                    // It is the first way to earn as much, so a tie is of no use.
                    self.floor += 1;
                }
                Ok(Answer::No(most)) => self.ceiling = most,
                Err(Halt::Paused) => return Ok(()),
                Err(Halt::Ended(ending)) => return Err(ending),
            }
        }
        Err(Ending::Proven)
    }

    /// Makes the shadows if they fit `memory`, once the work so far suggests that they will pay.
    fn cast_shadows(&mut self, memory: usize) -> Flow {
        let stake = self.steps() * if self.size <= SMALL_BOARD { 48 } else { 1 };
        let cost = Shadows::cost(self.size, self.blocks.len());
        if self.shadows.is_none()
            && cost.is_some_and(|(bytes, steps)| bytes <= memory && steps <= stake)
        {
            self.shadows = Some(Shadows::new::<C>(self.size, self.blocks, self.control)?);
        }
        Ok(())
    }

    /// Whether sweeps have had less than their share of the work, which is small while a proof may
    /// be near.
    fn is_sweep_due(&self) -> bool {
        let parts = match self.best {
            _ if self.size > SMALL_BOARD && self.blocks.len() > PROVABLE_LIST => 2,
            None if self.steps() > IMPATIENCE => 3,
            _ => 16,
        };
        parts * (self.swept + FIRST_TURN) < self.steps()
    }

    fn sweep(&mut self, memory: usize) -> Flow {
        let (shadows, rival, before) = (self.shadows.as_ref(), self.best.as_ref(), self.steps());
        let sweep = Sweep {
            size: self.size,
            blocks: self.blocks,
            shadows,
            rival,
            width: self.width,
            memory,
        };
        let found = sweep.run(self.start, self.control)?;
        if let Some(way) = found.way.filter(|way| way.bonus >= self.floor.into()) {
            self.keep(way);
        }
        self.width = self.width.saturating_mul(4);
        self.swept += self.steps() - before;
        if found.exact { Err(Ending::Proven) } else { Ok(()) }
    }

    fn keep(&mut self, way: Way) {
        self.control.progress.score = Some(points(self.blocks, way.bonus));
        self.floor = way.bonus.try_into().unwrap_or(self.floor);
        self.best = Some(way);
    }

    fn steps(&self) -> u64 {
        self.control.progress.steps - self.first_step
    }
}

/// How many steps timetables should get for each of the descent. In trials the two were level where
/// a typical block had 16 places on the starting board, and each soon won on its own side of that.
fn odds_on_timetables<C: Cells>(shapes: &[Shape<'_, C>], start: &State<C>) -> f64 {
    let places = shapes.iter().map(|shape| f64::from(shape.room(&start.cells).count() + 1));
    let typical = (places.map(f64::ln).sum::<f64>() / shapes.len() as f64).exp();
    (typical / 16.0).powi(5).clamp(1.0 / 16.0, 16.0)
}
