//! Hints: the first drop of the solver's best sequence for the next three blocks.
//!
//! Those blocks are the hand in every order or, if blocks come singly, the current one and the next
//! two. Shorter sequences are searched too, in case the three cannot all be dropped or take too
//! long. A longer sequence beats a shorter one, so survival comes before points. Effort is counted
//! in steps, not seconds, so a position always gets the same hint.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use itertools::Itertools;
use stickler_games::tenten::{Block, Control, Position, highest_score_with};

use super::solitaire::Solitaire;

const BLOCKS_AHEAD: usize = 3;
/// The limit for each of at most 15 sequences. It allows an exact answer on the classic board.
const STEPS_PER_SEQUENCE: u64 = 1 << 22;
const MEMORY_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hint {
    pub slot: usize,
    pub position: Position,
    /// How many blocks the sequence drops, this one included.
    pub blocks: usize,
    /// The score of the whole sequence.
    pub points: u64,
}

/// A search for a hint on a separate thread. Dropping this value stops the search.
pub struct HintSearch {
    thread: JoinHandle<Option<Hint>>,
    /// The search holds a weak reference to this, and stops once the reference is dead.
    _wanted: Arc<()>,
}

impl HintSearch {
    pub fn start(game: &Solitaire) -> HintSearch {
        let (board, sequences, _wanted) = (game.board().clone(), sequences(game), Arc::new(()));
        let wanted = Arc::downgrade(&_wanted);
        let search = move |(slot, blocks): (usize, Vec<Block>)| {
            let control = Control::default().with_memory(MEMORY_BYTES).with_watcher(|progress| {
                let go_on = progress.steps < STEPS_PER_SEQUENCE && wanted.strong_count() > 0;
                if go_on { Continue(()) } else { Break(()) }
            });
            let best = highest_score_with(&board, &blocks, 0, control).best?;
            let position = *best.positions.first()?;
            Some(Hint { slot, position, blocks: blocks.len(), points: best.score })
        };
        let hints = sequences.into_iter().filter_map(search);
        let thread = thread::spawn(|| hints.min_by_key(|hint| Reverse((hint.blocks, hint.points))));
        HintSearch { thread, _wanted }
    }

    pub fn is_done(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the hint. There is none if nothing fits.
    pub fn answer(self) -> Option<Hint> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// The sequences of blocks to search, each with the slot of its first block.
fn sequences(game: &Solitaire) -> Vec<(usize, Vec<Block>)> {
    if game.hand_size() == 1 {
        let next = game.block(0).cloned().into_iter().chain(game.coming());
        let next: Vec<Block> = next.take(BLOCKS_AHEAD).collect();
        return (1..=next.len()).map(|length| (0, next[..length].to_vec())).collect();
    }
    let slots: Vec<usize> = game.hand().map(|(slot, _)| slot).collect();
    let blocks = |order: &[usize]| order.iter().filter_map(|&it| game.block(it).cloned()).collect();
    orders(&slots).iter().map(|order| (order[0], blocks(order))).collect()
}

/// Every ordering of one or more of `slots`. The list is sorted, so that lower slots win ties.
fn orders(slots: &[usize]) -> Vec<Vec<usize>> {
    let of_length = |length| slots.iter().copied().permutations(length);
    (1..=slots.len()).flat_map(of_length).sorted().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(game: &Solitaire) -> Option<(usize, Position, usize, u64)> {
        HintSearch::start(game).answer().map(|h| (h.slot, h.position, h.blocks, h.points))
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
