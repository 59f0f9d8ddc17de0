//! The search for roomy boards: choose the drops that clear lines first, and the others afterwards.
//!
//! A few blocks on a roomy board have billions of sequences, but can pay for only a few lines. A
//! *timetable* says which blocks clear which lines, and from where. Those that earn the bonus asked
//! for are built one clear at a time. A beginning is given up as soon as the [`Budget`] cannot
//! finish it or [`Cover`] cannot keep it.
//!
//! While a timetable is built, the board holds only the cells that are sure to be filled. The dots
//! that are not yet spoken for are *spare*.

use super::budget::{Budget, Prices};
use super::cells::Cells;
use super::cover::{Clear, Cover};
use super::lines::{COLUMNS, Lines, ROWS, both, groups, touching};
use super::shape::{Place, Shape};
use super::state::State;
use super::turn::{Answer, Halt, LOST, Turn, Way};
use crate::tenten::board::bonus;
use crate::tenten::{low_bits, ones};

pub(super) struct Timetables<'a, C: Cells> {
    size: usize,
    shapes: &'a [Shape<'a, C>],
    start: &'a State<C>,
    /// Lent to the descent between turns, so that both gain from what it remembers.
    pub(super) budget: Budget,
    cover: Cover<'a, C>,
    inquiry: Inquiry,
}

/// How far the answer to one question has come. It outlasts a pause.
struct Inquiry {
    need: i32,
    /// The first drops so far that earn it.
    first: Option<Vec<Place>>,
    /// The most that a timetable which fell short might earn.
    short: i32,
    /// How many opening clears have been followed to the end.
    finished: u64,
    /// How many have come up in this turn.
    met: u64,
}

/// The beginning of a timetable.
struct Plan<'a, C: Cells> {
    state: &'a State<C>,
    /// The lines that are full from the start. They go with the first block, whatever it does.
    full: Lines,
    /// The first block after the last clear.
    next: usize,
    /// The dots that are spoken for.
    spent: usize,
    earned: i32,
}

impl Inquiry {
    fn new(need: i32) -> Inquiry {
        Inquiry { need, first: None, short: LOST, finished: 0, met: 0 }
    }

    /// Whether a timetable that earns at most `bound` may be enough.
    fn allows(&mut self, bound: i32) -> bool {
        if bound < self.need {
            self.short = self.short.max(bound);
        }
        bound >= self.need
    }
}

impl<'a, C: Cells> Timetables<'a, C> {
    pub(super) fn new(
        size: usize,
        shapes: &'a [Shape<'a, C>],
        start: &'a State<C>,
        budget: Budget,
    ) -> Self {
        let cover = Cover::new(shapes, start);
        Timetables { size, shapes, start, budget, cover, inquiry: Inquiry::new(LOST) }
    }

    pub(super) fn ask(&mut self, need: i32, turn: &mut Turn<'_, '_>) -> Result<Answer, Halt> {
        if self.inquiry.need != need {
            self.inquiry = Inquiry::new(need);
        }
        self.inquiry.met = 0;
        self.cover.clears.clear();
        let full = self.start.full_lines(self.size);
        self.finish(&Plan { state: self.start, full, next: 0, spent: 0, earned: 0 }, turn)?;
        Ok(match self.inquiry.first.take() {
            Some(places) => Answer::Yes(Way { bonus: need.into(), places }),
            None => Answer::No(self.inquiry.short),
        })
    }

    /// Tries every way to finish `plan`, whose clears the cover holds.
    fn finish(&mut self, plan: &Plan<'_, C>, turn: &mut Turn<'_, '_>) -> Result<(), Halt> {
        let whole = plan.full == Lines::NONE && self.inquiry.allows(plan.earned);
        let end = if whole { self.shapes.len() } else { plan.next };
        match self.cover.first(end, self.inquiry.first.as_deref(), turn)? {
            None => {}
            Some(places) if whole => self.inquiry.first = Some(places.to_vec()),
            Some(_) => {
                let prices = Prices::of(self.size, plan.state);
                let prices = both(|axis| prices[axis].buy(plan.full.count(axis)).1);
                let end = if plan.full == Lines::NONE { self.shapes.len() } else { 1 };
                for index in plan.next..end {
                    self.choose_counts(plan, index, prices, turn)?;
                }
            }
        }
        Ok(())
    }

    /// Tries each number of columns and rows for block `index` to fill, supposing the cheapest.
    fn choose_counts(
        &mut self,
        plan: &Plan<'_, C>,
        index: usize,
        prices: [Prices; 2],
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Halt> {
        let (shape, purse) = (&self.shapes[index], self.budget.dots(index) - plan.spent);
        let offer = |budget: &Budget, axis: usize, lines: usize| {
            let limit = purse.min(budget.dots_into(index, axis, lines));
            Some(prices[axis].buy(lines))
                .filter(|&(cost, _)| lines <= shape.span(axis) && cost <= limit)
        };
        for columns in 0.. {
            let Some((column_cost, column_rest)) = offer(&self.budget, COLUMNS, columns) else {
                break;
            };
            for rows in 0.. {
                let Some((row_cost, row_rest)) = offer(&self.budget, ROWS, rows) else { break };
                turn.spend(2)?;
                let gain = bonus(columns + rows + plan.full.count(COLUMNS) + plan.full.count(ROWS));
                // A cell where a row and a column cross may count for both.
                let funds = purse + columns * rows;
                let Some(spare) = funds.checked_sub(column_cost + row_cost) else { continue };
                if gain == 0 || plan.earned + gain > self.inquiry.need {
                    continue;
                }
                let rest = self.budget.bound(index + 1, [column_rest, row_rest], spare.min(purse));
                if self.inquiry.allows(plan.earned + gain + rest) {
                    self.choose_lines(plan, index, [columns, rows], funds, turn)?;
                }
            }
        }
        Ok(())
    }

    /// Tries each choice of `counts` lines for block `index` to fill, whose gaps are within `funds`.
    fn choose_lines(
        &mut self,
        plan: &Plan<'_, C>,
        index: usize,
        counts: [usize; 2],
        funds: usize,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Halt> {
        let limits = both(|axis| funds.min(self.budget.dots_into(index, axis, counts[axis])));
        let [column_groups, row_groups] = both(|axis| {
            let lines =
                plan.state.lines_within(self.size, axis, self.budget.dots_into(index, axis, 1));
            groups(lines & !plan.full.0[axis], counts[axis], self.shapes[index].span(axis))
        });
        let cost = |axis: usize, lines: u64| {
            let gaps = ones(lines).map(|line| usize::from(plan.state.gaps[axis].as_ref()[line]));
            Some(gaps.sum()).filter(|&cost: &usize| cost <= limits[axis])
        };
        for columns in column_groups {
            turn.spend(counts[COLUMNS].max(1))?;
            let Some(column_cost) = cost(COLUMNS, columns) else { continue };
            for rows in row_groups.clone() {
                turn.spend(counts[ROWS].max(1))?;
                if cost(ROWS, rows).is_none_or(|row_cost| column_cost + row_cost > funds) {
                    continue;
                }
                let opening = u64::from(plan.next == 0);
                self.inquiry.met += opening;
                if opening == 0 || self.inquiry.met > self.inquiry.finished {
                    self.choose_place(plan, index, Lines([columns, rows]), turn)?;
                    self.inquiry.finished += opening;
                }
            }
        }
        Ok(())
    }

    /// Tries each place from which block `index` may be the one to fill `filled`.
    fn choose_place(
        &mut self,
        plan: &Plan<'_, C>,
        index: usize,
        filled: Lines,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), Halt> {
        let (size, shape, lines) = (self.size, &self.shapes[index], filled.and(plan.full));
        turn.spend((3 + shape.weight()) * C::STEPS)?;
        let [xs, ys] = both(|axis| touching(filled.0[axis], shape.span(axis)) & low_bits(size));
        let places = shape.room(&plan.state.cells) & C::crossings(size, xs, ys);
        let (cells, earned): (C, _) = (lines.cells(size), plan.earned + lines.bonus());
        for place in shape.each(&places) {
            turn.spend(4 * C::STEPS)?;
            let mut state = plan.state.with(shape, place);
            let spent = plan.spent + shape.dots() + (cells & !state.cells).count() as usize;
            let Some(spare) = self.budget.dots(index).checked_sub(spent) else { continue };
            if state.full_lines(size).and(lines) != lines {
                continue;
            }
            if earned < self.inquiry.need {
                state = state.without(size, lines);
                let rest = self.budget.bound(index + 1, Prices::of(size, &state), spare);
                if !self.inquiry.allows(earned + rest) {
                    continue;
                }
            }
            self.cover.clears.push(Clear { index, place, lines, dots: shape.at(place), cells });
            self.finish(
                &Plan { state: &state, full: Lines::NONE, next: index + 1, spent, earned },
                turn,
            )?;
            self.cover.clears.pop();
        }
        Ok(())
    }
}
