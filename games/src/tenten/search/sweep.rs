//! The search for long lists, and for a good answer early: one [`Layer`] of boards after each block.
//!
//! A layer that outgrows the sweep's width keeps its most promising boards. If none ever does, the
//! sweep is exact. It takes no stack, and time linear in the length of the list.

use std::cmp::{Ordering, Reverse};

use super::cells::Cells;
use super::layer::{Arrival, Layer};
use super::shadow::Shadows;
use super::shape::{Place, Shape};
use super::state::State;
use super::trail::Trail;
use super::turn::Way;
use crate::tenten::{Block, Control, Ending, low_bits};

/// The drops tried on one board, for each unit of width. So a narrow sweep of a large board looks
/// only at the leftmost places, which makes it quick.
const DROPS_PER_WIDTH: usize = 128;

/// One pass over the blocks.
pub(super) struct Sweep<'a> {
    pub(super) size: usize,
    pub(super) blocks: &'a [Block],
    pub(super) shadows: Option<&'a Shadows>,
    /// Only a way that beats this one, by bonus or by tie-break, is of interest.
    pub(super) rival: Option<&'a Way>,
    pub(super) width: usize,
    pub(super) memory: usize,
}

/// What a sweep found.
pub(super) struct Swept {
    /// The best way that beats the rival.
    pub(super) way: Option<Way>,
    /// Whether nothing was left out.
    pub(super) exact: bool,
}

impl Sweep<'_> {
    pub(super) fn run<C: Cells>(
        &self,
        start: &State<C>,
        control: &mut Control<'_>,
    ) -> Result<Swept, Ending> {
        let (link, place, order) = (Trail::START, Place::default(), Ordering::Equal);
        let arrival = Arrival { gaps: start.gaps, bonus: 0, promise: 0, link, place, order };
        let mut boards = vec![(start.cells, arrival)];
        let (mut layer, mut trail) = (Layer::new(self.width), Trail::new());
        let (mut exact, mut most_boards, mut most_links) = (true, 0, 0);
        for (index, block) in self.blocks.iter().enumerate() {
            let shape = Shape::new(self.size, block);
            most_links = most_links.max(trail.len());
            for (cells, from) in boards.drain(..) {
                let (state, room) = (State { cells, gaps: from.gaps }, shape.room(&cells));
                let mut places = shape.each(&room);
                for place in places.by_ref().take(self.width.saturating_mul(DROPS_PER_WIDTH)) {
                    control.spend(2 * C::STEPS)?;
                    let (next, lines) = state.after(&shape, place);
                    let bonus = from.bonus + i64::from(lines.bonus());
                    let order = self.rival.map_or(Ordering::Less, |rival| {
                        from.order.then(place.cmp(&rival.places[index]))
                    });
                    if let Some(promise) = self.promise(index + 1, &next, bonus, order) {
                        layer.offer(
                            next.cells,
                            Arrival {
                                gaps: next.gaps,
                                bonus,
                                promise,
                                link: from.link,
                                place,
                                order,
                            },
                        );
                    }
                }
                exact &= places.next().is_none();
                most_boards = most_boards.max(layer.len());
                if most_boards * Layer::<C>::BYTES_PER_BOARD
                    + Trail::bytes(most_links + most_boards)
                    > self.memory
                {
                    return Err(Ending::OutOfMemory);
                }
            }
            exact &= layer.finish(&mut boards);
            for (_, arrival) in &mut boards {
                arrival.link = trail.extend(arrival.link, arrival.place);
            }
            if boards.is_empty() {
                break;
            } else if trail.is_overgrown() {
                trail.prune(boards.iter_mut().map(|(_, arrival)| &mut arrival.link).collect());
            }
        }
        let best = boards.iter().map(|(_, arrival)| arrival).min_by_key(|way| Reverse(way.bonus));
        let way = best.map(|best| Way { bonus: best.bonus, places: trail.places(best.link) });
        Ok(Swept { way, exact })
    }

    /// How well a way promises to end that has `bonus` before block `index`, and `order` beside the
    /// rival's drops. `None` if it cannot beat the rival.
    fn promise<C: Cells>(
        &self,
        index: usize,
        state: &State<C>,
        bonus: i64,
        order: Ordering,
    ) -> Option<i64> {
        let last = index == self.blocks.len();
        let [columns, rows] = match self.shadows {
            Some(shadows) => shadows.values(index, state).map(i64::from),
            None if last => [0, 0],
            None => return Some(2 * bonus + self.tidiness(state)),
        };
        let wins_tie = order == Ordering::Less || order == Ordering::Equal && !last;
        match (bonus + columns.min(rows)).cmp(&self.rival.map_or(-1, |rival| rival.bonus)) {
            Ordering::Greater => Some(8 * (2 * bonus + columns + rows) + self.tidiness(state)),
            // Among ways that can only tie, nothing matters but which comes first.
            Ordering::Equal if wins_tie => Some(i64::MIN),
            _ => None,
        }
    }

    /// Favours empty cells, in few and smooth patches; the weights come from trials on random lists.
    /// An empty board survives but seldom clears two lines at once, so emptiness counts for less
    /// once there is a rival to fall back on, and for nothing in a sweep too wide to die out.
    fn tidiness<C: Cells>(&self, state: &State<C>) -> i64 {
        let (mut cells, mut runs, mut before) = (0, 0, 0);
        for x in 0..self.size {
            let empty = !state.cells.column(self.size, x) & low_bits(self.size);
            cells += empty.count_ones();
            runs += (empty & !(empty << 1)).count_ones() + (empty & !before).count_ones();
            before = empty;
        }
        let caution = if self.rival.is_none() { 3 } else { i64::from(self.width < 256) };
        caution * i64::from(cells) - 4 * i64::from(runs)
    }
}
