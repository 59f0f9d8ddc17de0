//! What the solver works out about a position before it searches: the options, which of them rule
//! each other out, and how good each item is to branch on.
//!
//! A set of items is one `u128`:
//!
//! ```text
//!  91      76 75      60 59       0
//! [ vertices ][ pieces  ][  edges  ]
//! ```
//!
//! The vertices are the inner ones that a piece runs straight through. Two pieces cannot share one,
//! which is the rule against crossing, but none has to be covered, so they are never open.

use super::super::grid::ones;
use super::super::{Edge, Edges, Piece, Pieces, Placement, Position};
use super::options::Options;

pub(super) type Items = u128;

const FIRST_PIECE: usize = 60;
const FIRST_VERTEX: usize = 76;
const ITEMS: usize = 92;

/// Hardly any option conflicts with more ways than this to cover one edge, so looking is not worth
/// the time.
const FEW_WAYS: u32 = 32;

#[derive(Debug)]
pub(super) struct Tables {
    /// By option. Sorted by piece and then by place, so that the live ones gather in few runs of
    /// bits.
    placements: Vec<Placement>,
    items: Vec<Items>,
    conflicts: Vec<Options>,
    /// By item.
    covering: Vec<Options>,
    weights: [u8; ITEMS],
    /// The options that are not hopeless on their own.
    usable: Options,
}

impl Tables {
    pub(super) fn new(position: &Position) -> Tables {
        let taken = taken_in(position);
        let mut placements = Placement::all().to_vec();
        placements.retain(|&placement| items_of(placement) & taken == 0);
        placements
            .sort_by_cached_key(|placement| (placement.piece(), along_a_snake(placement.edges())));
        let items: Vec<Items> = placements.iter().copied().map(items_of).collect();

        let (mut covering, mut usable) = (vec![Options::NONE; ITEMS], Options::NONE);
        for (option, &items) in items.iter().enumerate() {
            each_item(items).for_each(|item| covering[item].insert(option));
            usable.insert(option);
        }
        let conflicts = items.iter().map(|&items| covering_any(&covering, items)).collect();

        let mut tables =
            Tables { placements, items, conflicts, covering, weights: [1; ITEMS], usable };
        for option in usable.iter() {
            tables.look_ahead(option, position.covered());
        }
        tables.weigh();
        tables
    }

    /// Adds the conflicts that show one step later. Once `option` is placed, each free edge next to
    /// it still needs a piece, so an option that conflicts with every way to cover that edge is
    /// ruled out as well.
    fn look_ahead(&mut self, option: usize, covered: Edges) {
        let before = self.usable.minus(&self.conflicts[option]);
        let mut live = before;
        for edge in ones(self.placements[option].edges().neighbours().bits() & !covered.bits()) {
            let ways = live.and(&self.covering[edge]);
            match ways.len() {
                0 => return self.usable.remove(option),
                1..=FEW_WAYS => {}
                _ => continue,
            }
            let mut doomed = live.minus(&ways);
            for way in ways.iter() {
                doomed = doomed.and(&self.conflicts[way]);
            }
            live = live.minus(&doomed);
        }
        for other in before.minus(&live).iter() {
            self.conflicts[option].insert(other);
            self.conflicts[other].insert(option);
        }
    }

    /// An item is worth more branches if its options rule out many others, as those of I, V, Z and
    /// the central edges do. The powers and scales come from measurement; nearby values do about as
    /// well.
    fn weigh(&mut self) {
        let (mut total, mut options) = ([0.0; ITEMS], [0.0; ITEMS]);
        for option in self.usable.iter() {
            let own_piece = &self.covering[piece_item(self.placements[option].piece())];
            let ruled_out = self.usable.and(&self.conflicts[option]).minus(own_piece).len();
            for item in each_item(self.items[option]) {
                total[item] += f64::from(ruled_out);
                options[item] += 1.0;
            }
        }
        let mean = total.iter().sum::<f64>() / options.iter().sum::<f64>();
        for item in 0..FIRST_VERTEX {
            let mildness = mean * options[item] / total[item];
            let square = mildness * mildness;
            let weight = if item < FIRST_PIECE { 32.0 * square } else { 20.0 * square * square };
            // The cast saturates, and makes 0 of the NaN that an item with no options gives.
            self.weights[item] = (weight as u8).max(1);
        }
    }

    /// The live options and open items of `position`, which is the tables' own or follows from it.
    pub(super) fn left_in(&self, position: &Position) -> (Options, Items) {
        let taken = taken_in(position);
        let live = self.usable.minus(&covering_any(&self.covering, taken));
        (live, !taken & ((1 << FIRST_VERTEX) - 1))
    }

    /// What each option stands for.
    pub(super) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub(super) fn items(&self, option: usize) -> Items {
        self.items[option]
    }

    /// The options that are in no tiling together with `option`, and itself.
    pub(super) fn conflicts(&self, option: usize) -> &Options {
        &self.conflicts[option]
    }

    pub(super) fn covering(&self, item: usize) -> &Options {
        &self.covering[item]
    }

    /// The cost of each branch on `item` beyond the first. It is at least 1.
    pub(super) fn weight(&self, item: usize) -> u16 {
        self.weights[item].into()
    }
}

pub(super) fn each_item(items: Items) -> impl Iterator<Item = usize> {
    ones(items as u64).chain(ones((items >> 64) as u64).map(|item| item + 64))
}

fn piece_item(piece: Piece) -> usize {
    FIRST_PIECE + piece as usize
}

fn items_of(placement: Placement) -> Items {
    let edges = placement.edges();
    Items::from(edges.bits())
        | 1 << piece_item(placement.piece())
        | Items::from(edges.passes()) << FIRST_VERTEX
}

/// The items of the pieces on the board, and the piece left out.
fn taken_in(position: &Position) -> Items {
    let gone = Pieces::ALL.iter().filter(|&piece| !position.remaining().contains(piece));
    let gone = gone.fold(0, |items, piece| items | 1 << piece_item(piece));
    position.placements().iter().fold(gone, |items, &placement| items | items_of(placement))
}

/// Orders placements by their middles, along a path that winds down the board in four bands.
fn along_a_snake(edges: Edges) -> (u8, u8) {
    // Sums over eight ends, so each runs from 0 to 40.
    let (mut row, mut column) = (0, 0);
    for (a, b) in edges.iter().map(Edge::ends) {
        (row, column) = (row + a.row + b.row, column + a.column + b.column);
    }
    let band = row / 10;
    (band, if band % 2 == 0 { column } else { 40 - column })
}

fn covering_any(covering: &[Options], items: Items) -> Options {
    each_item(items).fold(Options::NONE, |options, item| options.or(&covering[item]))
}
