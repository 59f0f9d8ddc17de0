//! The search for small or crowded boards, and for large blocks: try each drop, and recurse.
//!
//! Drops are tried in the order of the tie-break, so a yes gives the first way that will do. Most are
//! ruled out by a [`Bound`]. A no comes with a smaller bound, which is remembered for the other ways
//! to the same board and for later questions.

use super::cells::Cells;
use super::memo::Memo;
use super::shape::Shape;
use super::state::State;
use super::turn::{Answer, Halt, LOST, Turn, Way};

/// Something that knows how much the rest of the blocks can earn at best.
pub(super) trait Bound {
    /// The steps that the last use took, with the drop before it.
    fn steps(&mut self) -> usize;

    /// No way to drop the blocks from `index` on earns more, and with none left it is 0. The board
    /// must have no full line.
    fn most<C: Cells>(&mut self, index: usize, state: &State<C>) -> i32;
}

pub(super) struct Descent<'a, C: Cells> {
    shapes: &'a [Shape<'a, C>],
    start: &'a State<C>,
    memo: Memo<C>,
}

impl<'a, C: Cells> Descent<'a, C> {
    pub(super) fn new(shapes: &'a [Shape<'a, C>], start: &'a State<C>, memory: usize) -> Self {
        Descent { shapes, start, memo: Memo::new(memory) }
    }

    pub(super) fn ask(
        &mut self,
        need: i32,
        bound: &mut impl Bound,
        turn: &mut Turn<'_, '_>,
    ) -> Result<Answer, Halt> {
        let mut answer = self.earn(self.start, 0, need, bound, turn)?;
        if let Answer::Yes(way) = &mut answer {
            way.places.reverse();
        }
        Ok(answer)
    }

    /// Whether the blocks from `index` on can earn `need`. A way lists its last drop first.
    fn earn(
        &mut self,
        state: &State<C>,
        index: usize,
        need: i32,
        bound: &mut impl Bound,
        turn: &mut Turn<'_, '_>,
    ) -> Result<Answer, Halt> {
        let Some(shape) = self.shapes.get(index) else {
            return Ok(Answer::Yes(Way { bonus: 0, places: Vec::with_capacity(index) }));
        };
        if let Some(most) = self.memo.get(&state.cells, index).filter(|&most| most < need) {
            return Ok(Answer::No(most));
        }
        let mut most = LOST;
        turn.spend((1 + shape.weight()) * C::STEPS)?;
        for place in shape.each(&shape.room(&state.cells)) {
            let (next, lines) = state.after(shape, place);
            let (gain, mut rest) = (lines.bonus(), bound.most(index + 1, &next));
            turn.spend(bound.steps() * C::STEPS)?;
            if gain + rest >= need {
                match self.earn(&next, index + 1, need - gain, bound, turn)? {
                    Answer::Yes(Way { bonus, mut places }) => {
                        places.push(place);
                        return Ok(Answer::Yes(Way { bonus: bonus + i64::from(gain), places }));
                    }
                    Answer::No(less) => rest = less,
                }
            }
            most = most.max(gain + rest);
        }
        self.memo.set(state.cells, index, most);
        Ok(Answer::No(most))
    }
}
