//! Hints: the first drop of the solver's best line for the next three blocks.
//!
//! Those are the hand in every order or, when blocks come singly, this one and the two after it.
//! Shorter lines are searched too, in case the three cannot all be dropped or take too long. A
//! longer line beats a shorter one, so staying alive comes before points. Effort is counted in
//! steps, not seconds, so a position always gets the same hint.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use stickler_games::tenten::{Block, Board, Control, Position, highest_score_with};

use super::Solitaire;

const BLOCKS_AHEAD: usize = 3;
/// For each of at most 15 lines. Enough for an exact answer on the classic board.
const STEPS_PER_LINE: u64 = 1 << 22;
const MEMORY_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hint {
    pub slot: usize,
    pub position: Position,
    /// How many blocks the line drops, this one included.
    pub blocks: usize,
    /// What they score together.
    pub points: u64,
}

/// A search on a thread of its own, which stops when this is dropped.
pub struct Thinking {
    thread: JoinHandle<Option<Hint>>,
    _wanted: Wanted,
}

struct Wanted(Arc<AtomicBool>);

impl Drop for Wanted {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

impl Thinking {
    pub fn about(game: &Solitaire) -> Thinking {
        let (board, lines) = (game.board().clone(), lines(game));
        let wanted = Arc::new(AtomicBool::new(true));
        let _wanted = Wanted(Arc::clone(&wanted));
        let thread = thread::spawn(move || {
            let hints = lines.iter().filter_map(|line| line.search(&board, &wanted));
            hints.min_by_key(|hint| Reverse((hint.blocks, hint.points)))
        });
        Thinking { thread, _wanted }
    }

    pub fn is_done(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the hint. There is none if nothing fits.
    pub fn answer(self) -> Option<Hint> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// Blocks to drop in order, the first of them from `slot`.
struct Line {
    slot: usize,
    blocks: Vec<Block>,
}

impl Line {
    fn search(&self, board: &Board, wanted: &AtomicBool) -> Option<Hint> {
        let control = Control::default().with_memory(MEMORY_BYTES).with_watcher(|progress| {
            let go_on = progress.steps < STEPS_PER_LINE && wanted.load(Ordering::Relaxed);
            if go_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let best = highest_score_with(board, &self.blocks, 0, control).best?;
        let position = *best.positions.first()?;
        Some(Hint { slot: self.slot, position, blocks: self.blocks.len(), points: best.score })
    }
}

fn lines(game: &Solitaire) -> Vec<Line> {
    if game.hand_size() == 1 {
        let next = game.block(0).cloned().into_iter().chain(game.coming());
        let next: Vec<Block> = next.take(BLOCKS_AHEAD).collect();
        return (1..=next.len()).map(|n| Line { slot: 0, blocks: next[..n].to_vec() }).collect();
    }
    let slots: Vec<usize> = game.hand().map(|(slot, _)| slot).collect();
    let line = |order: Vec<usize>| Line {
        slot: order[0],
        blocks: order.iter().filter_map(|&slot| game.block(slot).cloned()).collect(),
    };
    orders(&slots).into_iter().map(line).collect()
}

/// Every way to line up one or more of `slots`.
fn orders(slots: &[usize]) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    for &first in slots {
        let others: Vec<usize> = slots.iter().copied().filter(|&slot| slot != first).collect();
        all.push(vec![first]);
        all.extend(orders(&others).into_iter().map(|rest| [vec![first], rest].concat()));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(game: &Solitaire) -> Option<(usize, Position, usize, u64)> {
        Thinking::about(game).answer().map(|h| (h.slot, h.position, h.blocks, h.points))
    }

    #[test]
    fn a_hint_makes_room_for_the_block_after() {
        // Only clearing row 3 lets the large square in.
        let game = Solitaire::of(4, &[(1, 3), (2, 3), (3, 3)], "single square3", 1);
        assert_eq!(hint(&game), Some((0, Position::new(4, 3), 2, 20)));
    }

    #[test]
    fn a_hint_chooses_the_order_of_a_hand() {
        let game = Solitaire::of(2, &[(1, 1), (2, 2)], "h2 single", 3);
        assert_eq!(hint(&game), Some((1, Position::new(1, 2), 2, 43)));
    }

    #[test]
    fn a_doomed_game_still_gets_a_hint_and_a_lost_one_none() {
        for hand_size in [1, 3] {
            let game = Solitaire::of(3, &[(3, 2)], "h2 h5", hand_size);
            assert_eq!(hint(&game), Some((0, Position::new(1, 2), 1, 12)));
            assert_eq!(hint(&Solitaire::of(3, &[], "h5", hand_size)), None);
        }
    }

    #[test]
    fn the_largest_board_gets_a_legal_hint() {
        let mut game = Solitaire::of(64, &[], "v5 square3 ne3", 1);
        let (slot, position, ..) = hint(&game).unwrap();
        assert!(game.drop_block(slot, position).is_ok());
    }

    #[test]
    fn three_slots_line_up_in_fifteen_ways() {
        assert_eq!(orders(&[0, 2]), [vec![0], vec![0, 2], vec![2], vec![2, 0]]);
        assert_eq!(orders(&[0, 1, 2]).len(), 15);
    }
}
