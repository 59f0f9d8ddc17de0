//! The released names of `stickler_games::tetrasticks`.

use std::error;
use std::fmt::Display;
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, BitAnd, BitOr};
use std::str::FromStr;

use stickler_games::tetrasticks;
use stickler_games::tetrasticks::count::{Count, Part};
use stickler_games::tetrasticks::{
    Edge, Edges, Illegal, Move, ParseMoveError, Piece, Pieces, Placement, Position, SIDE,
    TILING_PIECES, UnknownPiece, Vertex,
};

use super::*;

implements! {
    Count: Value + Copy + Default + Add<Output = Count> + Sum,
    Part: Data,
    Edges: FromIterator<Edge>,
    Edge: Value + Copy + Ord + Hash + Display,
    Edges: Value + Copy + Default + Ord + Hash + BitOr<Output = Edges> + BitAnd<Output = Edges>
        + FromIterator<Edge>,
    Vertex: Value + Copy + Ord + Hash + Display,
    Move: Value + Copy + Hash + Display + FromStr<Err = ParseMoveError>,
    ParseMoveError: Value + Display + error::Error,
    Pieces: FromIterator<Piece>,
    Piece: Value + Copy + Ord + Hash + Display + FromStr<Err = UnknownPiece> + TryFrom<char,
        Error = UnknownPiece>,
    Pieces: Value + Copy + Default + Hash + FromIterator<Piece>,
    UnknownPiece: Value + Display + error::Error,
    Placement: Value + Copy + Ord + Hash,
    Illegal: Value + Copy + Display + error::Error,
    Position: Value,
}

constants! {
    Edges::ALL: Edges;
    SIDE: u8;
    Piece::ALL: [Piece; 16];
    Pieces::ALL: Pieces;
    TILING_PIECES: usize;
}

literal! {
    Count { all: u64, distinct: u64 }
    Vertex { row: u8, column: u8 }
}

all_variants! {
    ParseMoveError { Parts { found: usize }, UnknownPiece(UnknownPiece),
        Number { field: &'static str, found: String, max: u8 } }
    Piece { F, H, I, J, L, N, O, P, R, T, U, V, W, X, Y, Z }
    Illegal { Unavailable { piece: Piece }, OffBoard { piece: Piece }, Overlap { piece: Piece,
        other: Piece, edge: Edge }, Crossing { piece: Piece, other: Piece, vertex: Vertex } }
}

functions! {
    fn tetrasticks::count::split(position: &Position) -> Vec<Part>;
    fn tetrasticks::random::solve(position: &Position, seed: u64) -> Option<Vec<Move>>;
    fn tetrasticks::solve(position: &Position) -> Option<Vec<Move>>;
}

methods! { Part;
    fn count(it: &Part) -> Count;
    fn classes(it: &Part) -> Vec<Vec<Vec<Move>>>;
}

methods! { Edge;
    fn between(a: Vertex, b: Vertex) -> Option<Edge>;
    fn ends(it: Edge) -> (Vertex, Vertex);
    fn is_horizontal(it: Edge) -> bool;
}

methods! { Edges;
    fn len(it: Edges) -> usize;
    fn is_empty(it: Edges) -> bool;
    fn contains(it: Edges, edge: Edge) -> bool;
    fn iter(it: Edges) -> impl Iterator<Item = Edge>;
}

methods! { Move;
    fn piece(it: Move) -> Piece;
    fn segments(it: Move) -> [(Vertex, Vertex); 4];
    fn placement(it: Move) -> Option<Placement>;
}

methods! { Pieces;
    fn len(it: Pieces) -> usize;
    fn is_empty(it: Pieces) -> bool;
    fn contains(it: Pieces, piece: Piece) -> bool;
    fn with(it: Pieces, piece: Piece) -> Pieces;
    fn without(it: Pieces, piece: Piece) -> Pieces;
    fn iter(it: Pieces) -> impl Iterator<Item = Piece>;
}

methods! { Placement;
    fn all() -> &'static [Placement];
    fn piece(it: Placement) -> Piece;
    fn edges(it: Placement) -> Edges;
    fn to_move(it: Placement) -> Move;
    fn spellings(it: Placement) -> impl Iterator<Item = Move>;
}

methods! { Position;
    fn new(pieces: Pieces) -> Position;
    fn restricted_to(it: Position, pieces: Pieces) -> Position;
    fn remaining(it: &Position) -> Pieces;
    fn covered(it: &Position) -> Edges;
    fn moves(it: &Position) -> &[Move];
    fn placements(it: &Position) -> &[Placement];
    fn play(it: &mut Position, next: Move) -> Result<(), Illegal>;
}
