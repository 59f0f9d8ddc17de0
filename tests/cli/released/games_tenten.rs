//! The released names of `stickler_games::tenten`.

use std::error;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::{Add, ControlFlow};

use stickler_games::tenten;
use stickler_games::tenten::{
    Block, BlockError, Board, BoardError, Control, Ending, GROUP, IllegalDrop, Move, Offset, Order,
    Outcome, Play, Position, Progress, Search, Solution, StandardBlock,
};

use super::*;

implements! {
    Block: Value + Hash,
    BlockError: Value + Copy + Display + error::Error,
    Board: Value + Hash + Default,
    BoardError: Value + Copy + Display + error::Error,
    IllegalDrop: Value + Copy + Display + error::Error,
    Outcome: Value + Copy,
    Control<'static>: Unpin + Default,
    Ending: Value + Copy,
    Progress: Value + Copy + Default,
    Move: Value + Copy,
    Order: Value + Copy,
    Play: Value,
    Position: Add<Offset, Output = Position>,
    Offset: Value + Copy + Ord + Hash + From<(i32, i32)> + Display,
    Position: Value + Copy + Ord + Hash + Add<Offset, Output = Position> + From<(i32, i32)>
        + Display,
    Search: Value,
    Solution: Value,
    StandardBlock: Value + Copy,
}

constants! {
    Block::MAX_DOTS: usize;
    Block::MAX_OFFSET: u32;
    Board::MAX_SIZE: usize;
    Board::DEFAULT_SIZE: usize;
    GROUP: usize;
    StandardBlock::ALL: [StandardBlock; 19];
}

literal! {
    Move { block: usize, position: Position }
    Offset { right: i32, up: i32 }
    Position { column: i32, row: i32 }
    Search { best: Option<Solution>, ending: Ending }
    Solution { score: u64, positions: Vec<Position> }
}

fields! {
    Progress { steps: u64, score: Option<u64>, dropped: usize }
    Play { score: Option<u64>, moves: Vec<Move>, ending: Ending }
}

all_variants! {
    IllegalDrop { OffBoard { dot: Offset, cell: Position }, Filled { dot: Offset, cell: Position } }
    Ending { Proven, Stopped, OutOfMemory }
    Order { AsGiven, Any }
}

variants! {
    BlockError { Empty, TooManyDots, TooFar(Offset), Disconnected(Offset, Offset) }
    BoardError { Size(usize), OffBoard { cell: Position, size: usize } }
}

functions! {
    fn tenten::play_greedy(board: &mut Board, blocks: &[Block]) -> Option<u64>;
    fn tenten::play_greedy_any_order(board: &mut Board, blocks: &[Block]) -> Option<u64>;
    fn tenten::play_greedy_with(board: &mut Board, blocks: &[Block], order: Order,
        control: Control<'_>) -> Play;
    fn tenten::highest_score(board: &Board, blocks: &[Block], start: usize) -> Option<Solution>;
    fn tenten::highest_score_with(board: &Board, blocks: &[Block], start: usize,
        control: Control<'_>) -> Search;
}

methods! { Block;
    fn new(dots: impl IntoIterator<Item = impl Into<Offset>>) -> Result<Block, BlockError>;
    fn dots(it: &Block) -> &[Offset];
    fn corner(it: &Block) -> Offset;
    fn width(it: &Block) -> usize;
    fn height(it: &Block) -> usize;
    fn cells_at(it: &Block, position: Position) -> impl Iterator<Item = Position> + Clone + '_;
    fn anchored_on_dot(it: &Block) -> Block;
}

methods! { Board;
    fn new(size: usize) -> Result<Board, BoardError>;
    fn with_filled(size: usize, cells: impl IntoIterator<Item = impl Into<Position>>)
        -> Result<Board, BoardError>;
    fn fill(it: &mut Board, cell: Position) -> Result<(), BoardError>;
    fn size(it: &Board) -> usize;
    fn contains(it: &Board, cell: Position) -> bool;
    fn is_filled(it: &Board, cell: Position) -> bool;
    fn filled(it: &Board) -> impl Iterator<Item = Position> + '_;
    fn legal_positions ['a] (it: &'a Board, block: &'a Block)
        -> impl Iterator<Item = Position> + 'a;
    fn preview(it: &Board, block: &Block, position: Position) -> Result<Outcome, IllegalDrop>;
    fn drop_block(it: &mut Board, block: &Block, position: Position)
        -> Result<Outcome, IllegalDrop>;
}

methods! { Outcome;
    fn points(it: Outcome) -> u64;
    fn lines(it: Outcome) -> usize;
    fn rows(it: Outcome) -> impl Iterator<Item = i32> + Clone;
    fn columns(it: Outcome) -> impl Iterator<Item = i32> + Clone;
    fn clears(it: Outcome, cell: Position) -> bool;
}

methods! { Control<'a>;
    fn with_memory ['a] (it: Control<'a>, bytes: usize) -> Control<'a>;
    fn with_watcher ['a] (it: Control<'a>, watcher: impl FnMut(Progress) -> ControlFlow<()> + 'a)
        -> Control<'a>;
}

methods! { Position;
    const fn new(column: i32, row: i32) -> Position;
}

methods! { StandardBlock;
    fn named(name: &str) -> Option<StandardBlock>;
    fn name(it: StandardBlock) -> &'static str;
    fn weight(it: StandardBlock) -> u32;
    fn block(it: StandardBlock) -> Block;
}
