//! The board: 6×6 vertices and the 60 edges between them.
//!
//! Edges are numbered in reading order, eleven to a row of vertices, so that a set of them is one
//! word:
//!
//! ```text
//! +  0  +  1  +  2  +  3  +  4  +
//! 5     6     7     8     9    10
//! + 11  + 12  + 13  + 14  + 15  +
//! :     :     :     :     :     :
//! + 55  + 56  + 57  + 58  + 59  +
//! ```

use std::fmt;
use std::ops::{BitAnd, BitOr};

/// The number of vertices along a side of the board.
pub const SIDE: u8 = 6;

const EDGES_PER_ROW: u8 = 2 * SIDE - 1;

/// A point of the grid, counted from (0, 0) at the top left. It may lie beyond the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vertex {
    /// Grows downwards.
    pub row: u8,
    /// Grows rightwards.
    pub column: u8,
}

impl fmt::Display for Vertex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.column)
    }
}

/// One of the board's 60 edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(u8);

impl Edge {
    /// The edge that joins two vertices, or `None` unless they are neighbours on the board.
    pub fn between(a: Vertex, b: Vertex) -> Option<Edge> {
        let (from, to) = if a < b { (a, b) } else { (b, a) };
        if to.row >= SIDE || to.column >= SIDE {
            return None;
        }
        let offset = match (to.row - from.row, to.column.checked_sub(from.column)?) {
            (0, 1) => 0,
            (1, 0) => SIDE - 1,
            _ => return None,
        };
        Some(Edge(from.row * EDGES_PER_ROW + offset + from.column))
    }

    /// Its two ends, the upper or left one first.
    pub fn ends(self) -> (Vertex, Vertex) {
        let (row, offset) = (self.0 / EDGES_PER_ROW, self.0 % EDGES_PER_ROW);
        if self.is_horizontal() {
            (Vertex { row, column: offset }, Vertex { row, column: offset + 1 })
        } else {
            let column = offset - (SIDE - 1);
            (Vertex { row, column }, Vertex { row: row + 1, column })
        }
    }

    /// Whether it runs along a row.
    pub fn is_horizontal(self) -> bool {
        self.0 % EDGES_PER_ROW < SIDE - 1
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = self.ends();
        write!(f, "the edge from {from} to {to}")
    }
}

/// A set of edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edges(u64);

impl Edges {
    /// The whole board.
    pub const ALL: Edges = Edges((1 << 60) - 1);

    /// The number of edges in the set.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set has no edge.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `edge` is in the set.
    pub fn contains(self, edge: Edge) -> bool {
        self.0 >> edge.0 & 1 == 1
    }

    /// The edges in reading order.
    pub fn iter(self) -> impl Iterator<Item = Edge> {
        ones(self.0).map(|index| Edge(index as u8))
    }

    /// The set itself, and the set at every place further down or right where it fits on the board.
    pub(super) fn translations(self) -> impl Iterator<Item = Edges> {
        let (mut rows, mut columns) = (SIDE, SIDE);
        for (_, end) in self.iter().map(Edge::ends) {
            (rows, columns) = (rows.min(SIDE - end.row), columns.min(SIDE - end.column));
        }
        (0..rows * columns)
            .map(move |index| Edges(self.0 << (index / columns * EDGES_PER_ROW + index % columns)))
    }

    /// The edges outside the set that share a vertex with it.
    pub(super) fn neighbours(self) -> Edges {
        // Each vertex takes the bit of the edge that runs down from it, on a board one row longer.
        const DOWN: u8 = SIDE - 1;
        const HORIZONTAL: u64 = 0x0f81_f03e_07c0_f81f;
        let (across, down) = (self.0 & HORIZONTAL, self.0 & !HORIZONTAL);
        let vertices = u128::from(across | across << 1) << DOWN
            | u128::from(down)
            | u128::from(down) << EDGES_PER_ROW;
        let across = ((vertices | vertices >> 1) >> DOWN) as u64 & HORIZONTAL;
        let down = (vertices | vertices >> EDGES_PER_ROW) as u64 & !HORIZONTAL;
        Edges((across | down) & Edges::ALL.0 & !self.0)
    }

    /// The inner vertices that the set runs straight through, one bit each: see [`inner_vertex`].
    pub(super) fn passes(self) -> u16 {
        let mut passes = 0;
        for row in 0..SIDE - 2 {
            let above = self.0 >> (row * EDGES_PER_ROW + SIDE);
            let level = self.0 >> ((row + 1) * EDGES_PER_ROW);
            let straight = level & level >> 1 | above & above >> EDGES_PER_ROW;
            passes |= (straight as u16 & 0xf) << (4 * row);
        }
        passes
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }
}

impl BitOr for Edges {
    type Output = Edges;

    fn bitor(self, other: Edges) -> Edges {
        Edges(self.0 | other.0)
    }
}

impl BitAnd for Edges {
    type Output = Edges;

    fn bitand(self, other: Edges) -> Edges {
        Edges(self.0 & other.0)
    }
}

impl FromIterator<Edge> for Edges {
    fn from_iter<I: IntoIterator<Item = Edge>>(edges: I) -> Edges {
        Edges(edges.into_iter().fold(0, |bits, edge| bits | 1 << edge.0))
    }
}

/// The sixteen vertices off the rim, the only ones where pieces can cross, in reading order.
pub(super) fn inner_vertex(index: usize) -> Vertex {
    Vertex { row: index as u8 / 4 + 1, column: index as u8 % 4 + 1 }
}

/// The indices of a word's set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = word.trailing_zeros() as usize;
        word &= word.checked_sub(1)?;
        Some(index)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tetrasticks::Placement;

    #[test]
    fn neighbours_are_the_other_edges_with_an_end_in_common() {
        let vertices = |edge: Edge| <[Vertex; 2]>::from(edge.ends());
        for edges in Placement::all().iter().map(|placement| placement.edges()) {
            let touched: Vec<Vertex> = edges.iter().flat_map(vertices).collect();
            let touches = |&edge: &Edge| {
                !edges.contains(edge) && vertices(edge).iter().any(|end| touched.contains(end))
            };
            assert_eq!(edges.neighbours(), Edges::ALL.iter().filter(touches).collect());
        }
    }
}
