//! Deals blocks. The nth block depends only on n, so undo has no generator to rewind.

use std::iter;

use rand::{RngCore, SeedableRng};
use stickler_games::tenten::{Block, StandardBlock};
use stickler_referee::random::Random;

/// Seeds that we choose stay below this, to be easy to remember.
const SHORT_SEEDS: u64 = 1_000_000;

pub struct Deal {
    /// With no seed these are dealt in order. With a seed, each deal picks one at random.
    blocks: Vec<Block>,
    seed: Option<u64>,
}

impl Deal {
    /// These blocks, and then no more.
    pub fn listed(blocks: Vec<Block>) -> Deal {
        Deal { blocks, seed: None }
    }

    /// An endless deal of standard blocks: equally likely if dealt singly, and by the classic
    /// weights otherwise. Blocks too long for the board are left out, since they would end the
    /// game.
    pub fn random(seed: Option<u64>, board_size: usize, hand_size: usize) -> Deal {
        let copies = |standard: StandardBlock| {
            let weight = if hand_size == 1 { 1 } else { standard.weight() as usize };
            iter::repeat_n(standard.block().anchored_on_dot(), weight)
        };
        let blocks = StandardBlock::ALL.into_iter().flat_map(copies);
        Deal {
            blocks: blocks.filter(|b| b.width().max(b.height()) <= board_size).collect(),
            seed: Some(seed.unwrap_or_else(short_seed)),
        }
    }

    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Picks a new seed, if the blocks are random.
    pub fn shuffle(&mut self) {
        self.seed = self.seed.map(|_| short_seed());
    }

    /// The block at `index`, from 0, unless the list has run out.
    pub fn block(&self, index: usize) -> Option<Block> {
        let Some(seed) = self.seed else { return self.blocks.get(index).cloned() };
        let mut random = Random::seed_from_u64(seed);
        random.advance(index as u128);
        // `random_range` may change between versions of rand. The remainder's bias is under 2⁻⁵⁸.
        Some(self.blocks[(random.next_u64() % self.blocks.len() as u64) as usize].clone())
    }
}

fn short_seed() -> u64 {
    rand::random_range(0..SHORT_SEEDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(count: usize, deal: &Deal) -> Vec<Block> {
        (0..count).map_while(|index| deal.block(index)).collect()
    }

    fn name(block: &Block) -> &'static str {
        let same = |standard: &StandardBlock| standard.block().anchored_on_dot() == *block;
        StandardBlock::ALL.into_iter().find(same).expect("a standard block").name()
    }

    #[test]
    fn a_seed_deals_the_same_blocks_in_every_release() {
        let names = |seed| first(5, &Deal::random(Some(seed), 5, 1)).iter().map(name).collect();
        let (seven, eight): (Vec<_>, Vec<_>) = (names(7), names(8));
        assert_eq!(seven, ["nw2", "ne2", "sw3", "ne2", "nw3"]);
        assert_ne!(seven, eight);
    }

    #[test]
    fn single_blocks_are_uniform_and_hands_follow_the_classic_weights() {
        for (hand_size, total) in [(1, 19), (3, 42)] {
            let dealt = first(total * 1000, &Deal::random(Some(1), 10, hand_size));
            for standard in StandardBlock::ALL {
                let block = standard.block().anchored_on_dot();
                let count = dealt.iter().filter(|&dealt| *dealt == block).count();
                let expected = 1000 * if hand_size == 1 { 1 } else { standard.weight() as usize };
                assert!(count.abs_diff(expected) < expected / 8, "{count} of {}", standard.name());
            }
        }
    }

    #[test]
    fn every_random_block_has_its_anchor_on_a_dot_and_fits_the_empty_board() {
        for size in 1..=5 {
            for block in first(300, &Deal::random(Some(2), size, 1)) {
                assert!(block.dots().contains(&(0, 0).into()), "{block:?}");
                assert!(block.width() <= size && block.height() <= size, "{block:?}");
            }
        }
    }

    #[test]
    fn a_list_is_dealt_once_even_after_a_shuffle() {
        let blocks = StandardBlock::ALL.map(StandardBlock::block).to_vec();
        let mut deal = Deal::listed(blocks.clone());
        deal.shuffle();
        assert_eq!(first(100, &deal), blocks);
    }
}
