//! The eight rotations and reflections of the board.

use super::grid::{Edge, SIDE, Vertex};
use super::placement::Placement;

/// A reflection in the main diagonal, then top to bottom, then left to right, each of them
/// optional.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetry {
    transpose: bool,
    mirror_rows: bool,
    mirror_columns: bool,
}

impl Symmetry {
    /// The symmetries that map each of `placements` onto itself, the identity first.
    pub(super) fn fixing(placements: &[Placement]) -> Vec<Symmetry> {
        (0..8)
            .map(|bits| Symmetry {
                transpose: bits & 1 != 0,
                mirror_rows: bits & 2 != 0,
                mirror_columns: bits & 4 != 0,
            })
            .filter(|symmetry| {
                placements.iter().all(|&placement| symmetry.image(placement) == placement)
            })
            .collect()
    }

    /// Where it takes `placement`.
    pub(super) fn image(self, placement: Placement) -> Placement {
        let edges = placement.edges().iter().map(|edge| {
            let (a, b) = edge.ends();
            Edge::between(self.vertex(a), self.vertex(b))
                .expect("a symmetry maps the board onto itself")
        });
        Placement::new(placement.piece(), edges.collect())
    }

    fn vertex(self, Vertex { row, column }: Vertex) -> Vertex {
        let (row, column) = if self.transpose { (column, row) } else { (row, column) };
        Vertex {
            row: if self.mirror_rows { SIDE - 1 - row } else { row },
            column: if self.mirror_columns { SIDE - 1 - column } else { column },
        }
    }
}
