//! The released names of the referee's games and their channel.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use stickler_games::tenten::{Block, Board};
use stickler_games::tetris::{Drop, Piece, Well};
use stickler_referee::bot::Bot;
use stickler_referee::channel::{Channel, Event, Exit, LiveBot, Turn};
use stickler_referee::game::{Figures, Game, Named, Progress, Round};
use stickler_referee::limits::Limits;
use stickler_referee::picture::Frame;
use stickler_referee::plan::Plan;
use stickler_referee::play::Played;
use stickler_referee::random::Random;
use stickler_referee::source::{InputError, Source};
use stickler_referee::stop::{Halt, Stop};
use stickler_referee::tenten::{Problem, Task, TenTen};
use stickler_referee::tetrasticks::Tetrasticks;
use stickler_referee::tetris::{Step, Tetris};
use stickler_referee::verdict::{Fault, Verdict};
use stickler_referee::{cases, picture, play, tenten, tetrasticks, tetris};

use super::*;

implements! {
    LiveBot<'static>: Auto + Channel,
    Turn: Value + Serialize + DeserializeOwned,
    Event: Value + Serialize + DeserializeOwned,
    Exit: Value + Serialize + DeserializeOwned + Display,
    Named<Well>: Is<(Option<String>, Well)>,
    Figures: Is<BTreeMap<String, Option<u64>>>,
    Progress: Value + Copy,
    Frame: Data,
    Played: Value,
    Problem: Value,
    Task: Value + Copy + Hash,
    TenTen: Data + Default + Game,
    Tetrasticks: Data + Default + Game,
    Step: Value + Copy + Display,
    Tetris: Data + Copy + Default + Game<Case = Well>,
}

constants! {
    TenTen::SIZES: RangeInclusive<usize>;
    TenTen::BLOCKS: RangeInclusive<usize>;
    Tetris: Tetris;
}

fields! {
    Turn { input: String, event: Event, stderr: String, first: bool, time_us: u64, limit_ms: u64 }
    Played { turns: Vec<Turn>, fault: Option<Fault>, notes: Vec<String>, figures: Figures }
    Problem { name: Option<String>, board: Board, blocks: Vec<Block>, task: Option<Task> }
    Step { well: Well, piece: Piece, drop: Option<Drop> }
}

all_variants! {
    Exit { Code { code: i32 }, Signal { number: i32, name: Option<String> } }
    Task { Highest { start: usize }, Greedy }
}

variants! {
    Event { Reply { line: String }, NotText { line: String }, Timeout { partial: String },
        Ended { partial: String, exit: Option<Exit> }, MemoryLimit { used_mb: u64,
        limit_mb: u64 }, OutputLimit { partial: String, limit_bytes: usize } }
    Progress { Continue, Won { closing: &'static str } }
}

functions! {
    fn cases::load<G> [G: Game] (plan: &mut Plan<G>, paths: &[PathBuf]) -> Result<(), InputError>;
    fn picture::sheet(frames: &[Frame]) -> String;
    fn play::play<G> [G: Game] (case: &G::Case, seed: u64, channel: &mut impl Channel,
        watch: impl FnMut(&G::Round)) -> Result<Played, Halt>;
    fn tenten::draw::board(board: &Board) -> String;
    fn tenten::draw::drop(board: &Board, block: &Block,
        position: stickler_games::tenten::Position) -> String;
    fn tenten::draw::block(block: &Block) -> String;
    fn tenten::draw::side_by_side(drawings: &[impl AsRef<str>]) -> String;
    fn tenten::picture::solution(caption: &str, start: &Board, blocks: &[Block],
        moves: &[stickler_games::tenten::Move]) -> Frame;
    fn tenten::read_blocks(source: &Source) -> Result<Vec<Block>, InputError>;
    fn tetrasticks::picture::solution(start: &stickler_games::tetrasticks::Position,
        tiling: Option<&[stickler_games::tetrasticks::Move]>) -> Frame;
    fn tetrasticks::picture::pieces() -> Frame;
    fn tetrasticks::draw_position(position: &stickler_games::tetrasticks::Position) -> String;
    fn tetrasticks::read_position(source: &Source)
        -> Result<stickler_games::tetrasticks::Position, InputError>;
    fn tetris::picture::solution(caption: &str, start: Well) -> Frame;
    fn tetris::draw_line(start: Well, steps: &[Step]) -> String;
    fn tetris::read_boards(source: &Source) -> Result<Vec<Well>, InputError>;
    fn tetris::best_line(well: Well) -> Vec<Step>;
}

methods! { LiveBot<'a>;
    fn start ['a] (bot: &Bot, limits: Limits, reply_bytes: usize, stop: &'a Stop)
        -> Result<LiveBot<'a>, Halt>;
}

methods! { T;
    fn ask [T: Channel] (it: &mut T, input: String) -> Result<Turn, Halt>;
    fn tell [T: Channel] (it: &mut T, text: &str);
}

methods! { Turn;
    fn instant(input: String, event: Event, limit_ms: u64) -> Turn;
    fn reply(it: &Turn) -> Option<&str>;
}

methods! { T;
    fn like_official [T: Game] () -> T;
    fn reply_bytes [T: Game] (case: &T::Case) -> usize;
    fn read [T: Game] (source: &Source) -> Result<Vec<Named<T::Case>>, InputError>;
    fn write [T: Game] (case: &T::Case) -> String;
    fn suite [T: Game] (it: &T) -> Vec<(String, T::Case)>;
    fn generate [T: Game] (it: &T, random: &mut Random) -> T::Case;
    fn simpler [T: Game] (case: &T::Case, replies: &[&str]) -> Vec<T::Case>;
    fn start [T: Game] (case: &T::Case, random: Random) -> T::Round;
}

methods! { T;
    fn prompt [T: Round] (it: &T) -> String;
    fn reply [T: Round] (it: &mut T, line: &str) -> Result<Progress, Fault>;
    fn advice [T: Round] (it: &T, fault: &Fault) -> Vec<String>;
    fn figures [T: Round] (it: &T) -> Figures;
    fn caption [T: Round] (it: &T) -> String;
    fn draw [T: Round] (it: &T) -> String;
    fn frames ['a, T: Round] (it: &'a T, fault: Option<&'a Fault>) -> impl Iterator<Item = Frame>;
    fn remedy [T: Round] (it: &T) -> Option<Frame>;
}

methods! { Played;
    fn verdict(it: &Played) -> Verdict;
}

methods! { Problem;
    fn new(board: Board, blocks: Vec<Block>) -> Problem;
    fn read(source: &Source) -> Result<Problem, InputError>;
    fn to_json(it: &Problem) -> String;
}

methods! { TenTen;
    fn with_sizes(it: TenTen, sizes: RangeInclusive<usize>) -> Option<TenTen>;
    fn with_blocks(it: TenTen, blocks: RangeInclusive<usize>) -> Option<TenTen>;
}

methods! { Tetrasticks;
    fn with_remaining(remaining: RangeInclusive<usize>) -> Option<Tetrasticks>;
}

methods! { Step;
    fn after(it: Step) -> Option<Well>;
}

methods! { Tetris;
    fn all_boards() -> Vec<(String, Well)>;
}
