//! The rules once more, as plainly as they can be put, sharing no code with the library.

use std::collections::{BTreeSet, HashMap};

use stickler_games::tenten::{Block, Board, Position, Solution};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Naive {
    size: i32,
    filled: BTreeSet<(i32, i32)>,
}

impl Naive {
    pub fn of(board: &Board) -> Naive {
        let filled = board.filled().map(|cell| (cell.column, cell.row)).collect();
        Naive { size: board.size() as i32, filled }
    }

    pub fn board(&self) -> Board {
        Board::with_filled(self.size as usize, self.filled.iter().copied()).unwrap()
    }

    /// The board after a drop and its points, if it is legal.
    pub fn after(&self, block: &Block, at: Position) -> Option<(Naive, u64)> {
        let lines = || 1..=self.size;
        let cells = block.dots().iter().map(|dot| (at.column + dot.right, at.row + dot.up));
        let free =
            |(x, y)| lines().contains(&x) && lines().contains(&y) && !self.filled.contains(&(x, y));
        let mut filled = cells.clone().all(free).then(|| self.filled.clone())?;
        filled.extend(cells);
        let columns: Vec<_> =
            lines().filter(|&x| lines().all(|y| filled.contains(&(x, y)))).collect();
        let rows: Vec<_> = lines().filter(|&y| lines().all(|x| filled.contains(&(x, y)))).collect();
        filled.retain(|(x, y)| !columns.contains(x) && !rows.contains(y));
        let for_lines: usize = (1..=columns.len() + rows.len()).map(|line| 10 * line).sum();
        Some((Naive { size: self.size, filled }, (block.dots().len() + for_lines) as u64))
    }

    /// Every position that puts the block's first dot on the board, in order.
    pub fn positions(&self, block: &Block) -> Vec<Position> {
        let (dot, lines) = (block.dots()[0], 1..=self.size);
        let column = |x| lines.clone().map(move |y| Position::new(x - dot.right, y - dot.up));
        lines.clone().flat_map(column).collect()
    }

    pub fn highest(&self, blocks: &[Block]) -> Option<Solution> {
        self.highest_with(blocks, &mut HashMap::new())
    }

    fn highest_with(
        &self,
        blocks: &[Block],
        known: &mut HashMap<(Naive, usize), Option<Solution>>,
    ) -> Option<Solution> {
        let Some((block, rest)) = blocks.split_first() else {
            return Some(Solution { score: 0, positions: Vec::new() });
        };
        let key = (self.clone(), blocks.len());
        if let Some(best) = known.get(&key) {
            return best.clone();
        }
        let mut best: Option<Solution> = None;
        for position in self.positions(block) {
            let Some((next, points)) = self.after(block, position) else { continue };
            let Some(mut way) = next.highest_with(rest, known) else { continue };
            way.score += points;
            way.positions.insert(0, position);
            if best.as_ref().is_none_or(|best| way.score > best.score) {
                best = Some(way);
            }
        }
        known.insert(key, best.clone());
        best
    }

    /// The board after the drops and their points, which must all be legal.
    pub fn replay(&self, blocks: &[Block], positions: &[Position]) -> (Naive, u64) {
        assert_eq!(blocks.len(), positions.len());
        blocks.iter().zip(positions).fold((self.clone(), 0), |(board, score), (block, &at)| {
            let (next, points) = board.after(block, at).expect("a legal drop");
            (next, score + points)
        })
    }

    /// Greedy play with each group tried in `orders` of three.
    pub fn greedy(&mut self, blocks: &[Block], orders: &[[usize; 3]]) -> Option<u64> {
        let mut total = 0;
        for group in blocks.chunks(3) {
            let mut orders: Vec<Vec<_>> = orders
                .iter()
                .map(|order| order.iter().copied().filter(|&i| i < group.len()).collect())
                .collect();
            orders.sort();
            let ways = orders.iter().filter_map(|order| {
                let blocks: Vec<_> = order.iter().map(|&i| group[i].clone()).collect();
                self.highest(&blocks).map(|way| (blocks, way))
            });
            let (blocks, best) = ways.min_by_key(|(_, way)| std::cmp::Reverse(way.score))?;
            *self = self.replay(&blocks, &best.positions).0;
            total += best.score;
        }
        Some(total)
    }
}
