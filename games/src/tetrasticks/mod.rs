//! Tetrasticks: fifteen of sixteen pieces, each four unit segments long, cover every edge of a grid
//! of 6×6 vertices once, and no piece crosses another.
//!
//! A [`Move`] is one way to write down a [`Placement`]. A [`Position`] takes moves and enforces the
//! rules, and [`solve`] finishes it.
//!
//! ```
//! use stickler_games::tetrasticks::{Piece, Pieces, Position, solve};
//!
//! let mut position = Position::new(Pieces::ALL.without(Piece::J));
//! for next in solve(&position).expect("a tiling without J exists") {
//!     position.play(next).expect("the solver's moves are legal");
//! }
//! assert!(position.remaining().is_empty());
//! ```

pub mod count;
mod grid;
mod moves;
mod piece;
mod placement;
mod position;
pub mod random;
mod solver;
mod symmetry;

pub use grid::{Edge, Edges, SIDE, Vertex};
pub use moves::{Move, ParseMoveError};
pub use piece::{Piece, Pieces, UnknownPiece};
pub use placement::Placement;
pub use position::{Illegal, Position};
pub use solver::solve;

/// The number of pieces in a tiling.
pub const TILING_PIECES: usize = 15;
