//! The released names of `stickler_games::tetris`.

use std::error;
use std::fmt::Display;
use std::hash::Hash;
use std::str::FromStr;

use stickler_games::tetris::{Cells, Drop, ParseRowError, Piece, Row, SIDE, Solution, Well};

use super::*;

implements! {
    Cells: Value + Copy,
    Drop: Value + Copy + Display,
    Piece: Value + Copy + Ord + Hash + Display,
    Solution: Data,
    ParseRowError: Value + Copy + Display + error::Error,
    Row: Value + Copy + Default + FromStr<Err = ParseRowError>,
    Well: Value + Copy + Ord + Hash + Display,
}

constants! {
    Piece::ALL: [Piece; 4];
    Well::EMPTY: Well;
    SIDE: u8;
}

variants! {
    ParseRowError { Character(char), Length(usize), Full }
}

methods! { Cells;
    fn contains(it: Cells, column: u8, row: u8) -> bool;
    fn height(it: Cells) -> u8;
}

methods! { Drop;
    fn new(piece: Piece, column: u8, rotations: u8) -> Option<Drop>;
    fn column(it: Drop) -> u8;
    fn rotations(it: Drop) -> u8;
}

methods! { Piece;
    fn number(it: Piece) -> u8;
    fn cells(it: Piece) -> Cells;
    fn drops(it: Piece) -> impl Iterator<Item = Drop>;
}

methods! { Solution;
    fn compute() -> Solution;
    fn forced_loss_in(it: &Solution, well: Well) -> Option<u8>;
    fn best_piece(it: &Solution, well: Well) -> Option<Piece>;
    fn best_drops(it: &Solution, well: Well, piece: Piece) -> Vec<Drop>;
}

methods! { Well;
    fn from_rows(rows: [Row; 4]) -> Well;
    fn all() -> impl Iterator<Item = Well>;
    fn cells(it: Well) -> Cells;
    fn filled(it: Well) -> u32;
    fn landing(it: Well, drop: Drop) -> Cells;
    fn cleared(it: Well, drop: Drop) -> Cells;
    fn after(it: Well, drop: Drop) -> Option<Well>;
}
