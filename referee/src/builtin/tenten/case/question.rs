//! What a bot is asked, as the protocol's lines, and what a list of drops does to its board.

use stickler_games::tenten::{Block, Board, IllegalDrop, Move, Order, Outcome, Position};

use crate::builtin::tenten::Task;

/// What a bot is asked.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub board: Board,
    pub blocks: Vec<Block>,
    pub task: Task,
    /// Whether greedy play may reorder each group. The bot is not told: it is a rule of the run.
    pub any_order: bool,
}

/// One drop of a sequence.
#[derive(Debug, Clone)]
pub struct Step<'a> {
    /// The block's place among all the question's blocks, from 1.
    pub number: usize,
    pub block: &'a Block,
    pub position: Position,
    pub before: Board,
    pub outcome: Result<Outcome, IllegalDrop>,
    /// The points so far, this drop's included.
    pub total: u64,
}

impl Question {
    /// The index of the first block to drop, or the number of blocks if none is left.
    pub fn first(&self) -> usize {
        match self.task {
            Task::Highest { start } => start.min(self.blocks.len()),
            Task::Greedy => 0,
        }
    }

    pub fn blocks_to_drop(&self) -> &[Block] {
        &self.blocks[self.first()..]
    }

    pub fn order(&self) -> Order {
        if self.any_order { Order::Any } else { Order::AsGiven }
    }

    /// The drops of an answer that gives the highest score's `positions`.
    pub fn drops<'a>(&self, positions: &'a [Position]) -> impl Iterator<Item = Move> + use<'a> {
        let blocks = self.first()..self.blocks.len();
        blocks.zip(positions).map(|(block, &position)| Move { block, position })
    }

    /// What `drops` do. An illegal one is the last.
    pub fn steps(&self, drops: impl Iterator<Item = Move>) -> impl Iterator<Item = Step<'_>> {
        let (mut board, mut total) = (Some(self.board.clone()), 0);
        drops.map_while(move |Move { block: index, position }| {
            let (number, block) = (index + 1, &self.blocks[index]);
            let before = board.take()?;
            let mut after = before.clone();
            let outcome = after.drop_block(block, position);
            board = outcome.is_ok().then_some(after);
            total += outcome.map_or(0, Outcome::points);
            Some(Step { number, block, position, before, outcome, total })
        })
    }

    /// The question as the protocol puts it.
    pub fn lines(&self) -> String {
        let task = match self.task {
            Task::Highest { start } => format!("highest {start}"),
            Task::Greedy => "greedy".to_owned(),
        };
        let filled = pairs_line(self.board.filled().map(|cell| (cell.column, cell.row)));
        let dots = |block: &Block| pairs_line(block.dots().iter().map(|dot| (dot.right, dot.up)));
        let blocks: String = self.blocks.iter().map(dots).collect();
        format!("{task}\n{}\n{filled}{}\n{blocks}", self.board.size(), self.blocks.len())
    }
}

fn pairs_line(pairs: impl Iterator<Item = (i32, i32)>) -> String {
    let pairs: Vec<String> = pairs.map(|(x, y)| format!(" {x} {y}")).collect();
    format!("{}{}\n", pairs.len(), pairs.concat())
}
