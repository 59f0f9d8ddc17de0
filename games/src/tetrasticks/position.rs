//! A game in progress, and the rules of a move.

use std::fmt;

use super::grid::{Edge, Edges, Vertex, inner_vertex, ones};
use super::moves::Move;
use super::piece::{Piece, Pieces};
use super::placement::Placement;

/// The pieces on the board, which neither overlap nor cross, and those still to place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    remaining: Pieces,
    moves: Vec<Move>,
    placements: Vec<Placement>,
}

impl Position {
    /// An empty board. Glued pieces belong in `pieces` too, and are then played like any other.
    pub fn new(pieces: Pieces) -> Position {
        Position { remaining: pieces, moves: Vec::new(), placements: Vec::new() }
    }

    /// The same board, with only those of the remaining pieces that are in `pieces`.
    pub fn restricted_to(self, pieces: Pieces) -> Position {
        Position {
            remaining: self.remaining.iter().filter(|&piece| pieces.contains(piece)).collect(),
            ..self
        }
    }

    /// The pieces still to place.
    pub fn remaining(&self) -> Pieces {
        self.remaining
    }

    /// The edges under a piece.
    pub fn covered(&self) -> Edges {
        self.placements.iter().fold(Edges::default(), |covered, placed| covered | placed.edges())
    }

    /// The moves so far, in order and as they were spelled.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Where each of [`moves`](Self::moves) put its piece.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Places a piece, or says which rule forbids it and changes nothing.
    pub fn play(&mut self, next: Move) -> Result<(), Illegal> {
        let piece = next.piece();
        if !self.remaining.contains(piece) {
            return Err(Illegal::Unavailable { piece });
        }
        let placement = next.placement().ok_or(Illegal::OffBoard { piece })?;
        let edges = placement.edges();
        for placed in &self.placements {
            if let Some(edge) = (edges & placed.edges()).iter().next() {
                return Err(Illegal::Overlap { piece, other: placed.piece(), edge });
            }
        }
        // With no edge in common, two pieces that run straight through one vertex do so at right
        // angles.
        for placed in &self.placements {
            if let Some(index) = ones((edges.passes() & placed.edges().passes()).into()).next() {
                return Err(Illegal::Crossing {
                    piece,
                    other: placed.piece(),
                    vertex: inner_vertex(index),
                });
            }
        }
        self.remaining = self.remaining.without(piece);
        self.moves.push(next);
        self.placements.push(placement);
        Ok(())
    }
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// The piece is on the board already, or is the one left out.
    Unavailable {
        /// The piece played.
        piece: Piece,
    },
    /// Part of the piece lies beyond the board.
    OffBoard {
        /// The piece played.
        piece: Piece,
    },
    /// The piece shares an edge with another.
    Overlap {
        /// The piece played.
        piece: Piece,
        /// The piece that was there first.
        other: Piece,
        /// The first edge that they share.
        edge: Edge,
    },
    /// One piece holds both horizontal edges of a vertex, and the other both vertical ones.
    Crossing {
        /// The piece played.
        piece: Piece,
        /// The piece that was there first.
        other: Piece,
        /// Where they cross.
        vertex: Vertex,
    },
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unavailable { piece } => write!(f, "{piece} is not among the remaining pieces"),
            Self::OffBoard { piece } => write!(f, "{piece} leaves the board"),
            Self::Overlap { piece, other, edge } => write!(f, "{piece} overlaps {other} on {edge}"),
            Self::Crossing { piece, other, vertex } => {
                write!(f, "{piece} crosses {other} at {vertex}")
            }
        }
    }
}

impl std::error::Error for Illegal {}
