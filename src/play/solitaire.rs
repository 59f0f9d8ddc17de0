//! A game in progress: the board, the hand and the score, with earlier turns kept for undo.
//!
//! The hand is a row of slots. A drop empties its slot, and all are refilled once all are empty.

use std::collections::VecDeque;

use stickler_games::tenten::{Block, Board, IllegalDrop, Outcome, Position};

use super::deal::Deal;

/// How many drops can be taken back.
const UNDO_LIMIT: usize = 10_000;

pub struct Solitaire {
    start: Board,
    deal: Deal,
    now: Turn,
    /// Each drop with the turn before it, oldest first.
    past: VecDeque<(Turn, Dropped)>,
}

#[derive(Clone)]
struct Turn {
    board: Board,
    hand: Vec<Option<Block>>,
    score: u64,
    lines: usize,
    drops: usize,
}

#[derive(Debug, Clone)]
pub struct Dropped {
    pub slot: usize,
    pub block: Block,
    pub position: Position,
    pub outcome: Outcome,
}

/// Why a drop was not made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    EmptySlot,
    NoRoom(IllegalDrop),
}

/// Why a game is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    NothingFits,
    OutOfBlocks,
}

impl Turn {
    fn first(board: Board, deal: &Deal, hand_size: usize) -> Turn {
        let mut turn = Turn { board, hand: vec![None; hand_size], score: 0, lines: 0, drops: 0 };
        turn.refill(deal);
        turn
    }

    fn refill(&mut self, deal: &Deal) {
        if self.hand.iter().all(Option::is_none) {
            self.hand = (self.drops..).take(self.hand.len()).map(|n| deal.block(n)).collect();
        }
    }
}

impl Solitaire {
    pub const MAX_HAND: usize = 3;

    pub fn new(board: Board, deal: Deal, hand_size: usize) -> Solitaire {
        let now = Turn::first(board.clone(), &deal, hand_size);
        Solitaire { start: board, deal, now, past: VecDeque::new() }
    }

    pub fn board(&self) -> &Board {
        &self.now.board
    }

    pub fn hand_size(&self) -> usize {
        self.now.hand.len()
    }

    /// The block in `slot`, counted from 0.
    pub fn block(&self, slot: usize) -> Option<&Block> {
        self.now.hand.get(slot)?.as_ref()
    }

    /// The blocks in hand, with their slots.
    pub fn hand(&self) -> impl Iterator<Item = (usize, &Block)> {
        (0..self.hand_size()).filter_map(|slot| Some((slot, self.block(slot)?)))
    }

    /// The blocks that will follow the hand.
    pub fn coming(&self) -> impl Iterator<Item = Block> {
        (self.drops() + self.hand().count()..).map_while(|index| self.deal.block(index))
    }

    pub fn score(&self) -> u64 {
        self.now.score
    }

    /// How many rows and columns have been cleared.
    pub fn lines(&self) -> usize {
        self.now.lines
    }

    /// How many blocks have been dropped.
    pub fn drops(&self) -> usize {
        self.now.drops
    }

    pub fn seed(&self) -> Option<u64> {
        self.deal.seed()
    }

    /// The drops that can be taken back, oldest first.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Dropped> {
        self.past.iter().map(|(_, dropped)| dropped)
    }

    /// Whether `slot` holds a block that can be dropped somewhere.
    pub fn fits(&self, slot: usize) -> bool {
        self.block(slot).is_some_and(|block| self.board().legal_positions(block).next().is_some())
    }

    pub fn end(&self) -> Option<End> {
        if self.hand().next().is_none() {
            return Some(End::OutOfBlocks);
        }
        (!self.hand().any(|(slot, _)| self.fits(slot))).then_some(End::NothingFits)
    }

    /// Drops the block in `slot` with its anchor at `position`. A refusal changes nothing.
    pub fn drop_block(&mut self, slot: usize, position: Position) -> Result<Outcome, Refusal> {
        let mut next = self.now.clone();
        let block = next.hand.get_mut(slot).and_then(Option::take).ok_or(Refusal::EmptySlot)?;
        let outcome = next.board.drop_block(&block, position).map_err(Refusal::NoRoom)?;
        next.score += outcome.points();
        next.lines += outcome.lines();
        next.drops += 1;
        next.refill(&self.deal);
        if self.past.len() == UNDO_LIMIT {
            self.past.pop_front();
        }
        let before = std::mem::replace(&mut self.now, next);
        self.past.push_back((before, Dropped { slot, block, position, outcome }));
        Ok(outcome)
    }

    /// Takes back the last drop, and returns it.
    pub fn undo(&mut self) -> Option<Dropped> {
        let (before, dropped) = self.past.pop_back()?;
        self.now = before;
        Some(dropped)
    }

    /// Starts again with the same blocks.
    pub fn restart(&mut self) {
        self.now = Turn::first(self.start.clone(), &self.deal, self.hand_size());
        self.past.clear();
    }

    /// Starts again under a new seed.
    pub fn restart_shuffled(&mut self) {
        self.deal.shuffle();
        self.restart();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Solitaire {
        /// A game that deals the standard blocks with these names, anchored as the course has them.
        pub fn of(size: usize, filled: &[(i32, i32)], names: &str, hand_size: usize) -> Solitaire {
            let block = |name| stickler_games::tenten::StandardBlock::named(name).unwrap().block();
            let deal = Deal::listed(names.split_whitespace().map(block).collect());
            Solitaire::new(
                Board::with_filled(size, filled.iter().copied()).unwrap(),
                deal,
                hand_size,
            )
        }
    }

    fn points(game: &mut Solitaire, slot: usize, position: (i32, i32)) -> Result<u64, Refusal> {
        game.drop_block(slot, position.into()).map(Outcome::points)
    }

    fn slots(game: &Solitaire) -> Vec<usize> {
        game.hand().map(|(slot, _)| slot).collect()
    }

    #[test]
    fn a_refused_drop_costs_nothing() {
        let mut game = Solitaire::of(3, &[(2, 1)], "h2", 1);
        assert!(matches!(points(&mut game, 0, (1, 1)), Err(Refusal::NoRoom(_))));
        assert_eq!(points(&mut game, 1, (1, 2)), Err(Refusal::EmptySlot));
        assert_eq!((game.score(), game.drops(), slots(&game)), (0, 0, vec![0]));
        assert!(game.undo().is_none());
    }

    #[test]
    fn a_hand_is_played_in_any_order_and_refilled_when_empty() {
        let mut game = Solitaire::of(5, &[], "single h2 v2 square2", 3);
        assert_eq!(points(&mut game, 2, (1, 1)), Ok(2));
        assert_eq!(points(&mut game, 2, (3, 3)), Err(Refusal::EmptySlot));
        assert_eq!(points(&mut game, 0, (5, 5)), Ok(1));
        assert_eq!((slots(&game), game.coming().count()), (vec![1], 1));
        assert_eq!(points(&mut game, 1, (2, 1)), Ok(2));
        assert_eq!((slots(&game), game.end()), (vec![0], None));
        assert_eq!(points(&mut game, 0, (4, 1)), Ok(14));
        assert_eq!((game.score(), game.lines(), game.end()), (19, 1, Some(End::OutOfBlocks)));
    }

    #[test]
    fn the_game_goes_on_while_any_block_in_hand_fits() {
        let mut game = Solitaire::of(3, &[], "h5 single", 3);
        assert_eq!((game.fits(0), game.end()), (false, None));
        assert_eq!(points(&mut game, 1, (1, 1)), Ok(1));
        assert_eq!(game.end(), Some(End::NothingFits));
    }

    #[test]
    fn undo_restores_every_turn_and_the_same_blocks_follow() {
        let seen = |game: &Solitaire| (game.board().clone(), game.now.hand.clone(), game.score());
        let play_out = |game: &mut Solitaire| {
            let mut turns = vec![seen(game)];
            while let Some(slot) = (0..game.hand_size()).rfind(|&slot| game.fits(slot)) {
                let position = game.board().legal_positions(game.block(slot).unwrap()).next();
                game.drop_block(slot, position.unwrap()).unwrap();
                turns.push(seen(game));
            }
            turns
        };
        for hand_size in 1..=Solitaire::MAX_HAND {
            let deal = Deal::random(Some(5), 10, hand_size);
            let mut game = Solitaire::new(Board::new(10).unwrap(), deal, hand_size);
            let turns = play_out(&mut game);
            assert!(game.lines() > 0);
            for turn in turns.iter().rev().skip(1) {
                game.undo().unwrap();
                assert_eq!(seen(&game), *turn);
            }
            assert_eq!(play_out(&mut game), turns);
            game.restart();
            assert_eq!(play_out(&mut game), turns);
        }
    }

    #[test]
    fn a_long_game_forgets_its_oldest_turns() {
        let mut game = Solitaire::new(Board::new(1).unwrap(), Deal::random(Some(0), 1, 1), 1);
        for _ in 0..UNDO_LIMIT + 2 {
            assert_eq!(points(&mut game, 0, (1, 1)), Ok(31));
        }
        while game.undo().is_some() {}
        assert_eq!((game.drops(), game.score()), (2, 62));
    }
}
