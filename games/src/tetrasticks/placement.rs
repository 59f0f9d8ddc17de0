//! A piece lying on the board, however its move was spelled.

use std::sync::LazyLock;

use super::grid::{Edges, SIDE, Vertex};
use super::moves::Move;
use super::piece::Piece;

/// A piece and the four edges that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    piece: Piece,
    edges: Edges,
}

static ALL: LazyLock<Vec<Placement>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for piece in Piece::ALL {
        for first in
            Move::orientations(piece, Vertex { row: 0, column: 0 }).filter_map(Move::placement)
        {
            all.extend(first.edges.translations().map(|edges| Placement { piece, edges }));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
});

impl Placement {
    /// `edges` must have the shape of `piece`.
    pub(super) fn new(piece: Piece, edges: Edges) -> Placement {
        Placement { piece, edges }
    }

    /// Every placement on the empty board, once each, in ascending order.
    pub fn all() -> &'static [Placement] {
        &ALL
    }

    /// The piece that lies here.
    pub fn piece(self) -> Piece {
        self.piece
    }

    /// The edges that it covers.
    pub fn edges(self) -> Edges {
        self.edges
    }

    /// The simplest spelling: unflipped if possible, then with the fewest rotations.
    pub fn to_move(self) -> Move {
        self.spellings().next().expect("a placement has its piece's shape")
    }

    /// Every move that gives this placement: from one for F to eight for X.
    pub fn spellings(self) -> impl Iterator<Item = Move> {
        let corner = self.edges.iter().fold(Vertex { row: SIDE, column: SIDE }, |corner, edge| {
            let (start, _) = edge.ends();
            Vertex { row: corner.row.min(start.row), column: corner.column.min(start.column) }
        });
        Move::orientations(self.piece, corner)
            .filter(move |spelling| spelling.placement() == Some(self))
    }
}
