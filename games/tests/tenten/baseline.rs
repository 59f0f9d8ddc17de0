//! The plain search that ours is measured against: one bitboard, every drop, and a memo of exact
//! values in a hash map. It takes boards up to 11×11. The benchmark uses this file too.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use stickler_games::tenten::{Block, Board, Position, Solution};

struct Baseline {
    lines: Vec<u128>,
    /// For each block, its drops on an empty board, in order.
    drops: Vec<Vec<(Position, u128)>>,
    /// For each block, the best score from each board.
    known: Vec<HashMap<u128, Option<u64>, BuildHasherDefault<Multiply>>>,
}

/// A quick hash, as the default one would flatter the comparison.
#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, key: &[u8]) {
        let cells = u128::from_ne_bytes(key.try_into().expect("a key is one bitboard"));
        let product = cells.wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
        self.0 = ((product >> 64) as u64).swap_bytes();
    }
}

pub fn highest_score(board: &Board, blocks: &[Block]) -> Option<Solution> {
    let size = board.size() as i32;
    let bit = |cell: Position| 1u128 << ((cell.column - 1) * size + cell.row - 1);
    let line = |cell: &dyn Fn(i32) -> Position| (1..=size).map(|i| bit(cell(i))).sum();
    let lines =
        (1..=size).flat_map(|n| [line(&|i| Position::new(n, i)), line(&|i| Position::new(i, n))]);
    let empty = Board::new(board.size()).unwrap();
    let drops = |block| {
        empty.legal_positions(block).map(|at| (at, block.cells_at(at).map(bit).sum())).collect()
    };
    let mut search = Baseline {
        lines: lines.collect(),
        drops: blocks.iter().map(drops).collect(),
        known: vec![HashMap::default(); blocks.len()],
    };

    let mut cells = board.filled().map(bit).sum();
    let score = search.value(cells, 0)?;
    let mut positions = Vec::new();
    for index in 0..blocks.len() {
        let (_, position, next) = search.best_drop(cells, index)?;
        positions.push(position);
        cells = next;
    }
    Some(Solution { score, positions })
}

impl Baseline {
    fn value(&mut self, cells: u128, index: usize) -> Option<u64> {
        let Some(known) = self.known.get(index) else { return Some(0) };
        known.get(&cells).copied().unwrap_or_else(|| {
            let value = self.best_drop(cells, index).map(|(score, ..)| score);
            self.known[index].insert(cells, value);
            value
        })
    }

    /// The best score from here, the first drop that leads to it, and the cells after that.
    fn best_drop(&mut self, cells: u128, index: usize) -> Option<(u64, Position, u128)> {
        let mut best: Option<(u64, Position, u128)> = None;
        for drop in 0..self.drops[index].len() {
            let (position, dots) = self.drops[index][drop];
            if cells & dots != 0 {
                continue;
            }
            let full = self.lines.iter().filter(|&&line| line & !(cells | dots) == 0);
            let (count, next) =
                full.fold((0, cells | dots), |(count, next), line| (count + 1, next & !line));
            let points = u64::from(dots.count_ones()) + 5 * count * (count + 1);
            let Some(score) = self.value(next, index + 1).map(|rest| points + rest) else {
                continue;
            };
            if best.is_none_or(|(best, ..)| score > best) {
                best = Some((score, position, next));
            }
        }
        best
    }
}
