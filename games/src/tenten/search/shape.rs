//! A block as the search holds it, with operations on all its places at once.

use super::cells::Cells;
use super::lines::{COLUMNS, ROWS, both};
use crate::tenten::{Block, Board, low_bits, ones};

/// Where a block's corner goes: `x`, then `y`. Places sort as the tie-break wants.
pub(super) type Place = [u8; 2];

/// The zeros before a profile, so that a slice of it can start as many lines early.
const LEAD: usize = Board::MAX_SIZE;

/// The most dots in a standard block.
const FEW_DOTS: usize = 9;

/// A block that is no larger than the board.
pub(super) struct Shape<'a, C> {
    block: &'a Block,
    size: usize,
    cells: C,
    /// The places that keep it on the board.
    inside: C,
    profiles: [[u8; LEAD + Board::MAX_SIZE]; 2],
}

impl<'a, C: Cells> Shape<'a, C> {
    pub(super) fn new(size: usize, block: &'a Block) -> Self {
        let mut columns = [0; Board::MAX_SIZE];
        let mut profiles = [[0; LEAD + Board::MAX_SIZE]; 2];
        for (x, y) in block.dots_from_corner() {
            columns[x] |= 1 << y;
            profiles[COLUMNS][LEAD + x] += 1;
            profiles[ROWS][LEAD + y] += 1;
        }
        let cells = C::from_columns(size, &columns[..block.width()]);
        let [xs, ys] = both(|axis| low_bits(size + 1 - [block.width(), block.height()][axis]));
        Shape { block, size, cells, inside: C::crossings(size, xs, ys), profiles }
    }

    /// The size of its board.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn dots(&self) -> usize {
        self.block.dots().len()
    }

    /// How many lines of `axis` it spans.
    pub(super) fn span(&self, axis: usize) -> usize {
        [self.block.width(), self.block.height()][axis]
    }

    /// The number of its dots in each line of `axis` that it spans.
    pub(super) fn profile(&self, axis: usize) -> &[u8] {
        &self.profiles[axis][LEAD..][..self.span(axis)]
    }

    /// The number of its dots in every line of `axis`, from `place`.
    pub(super) fn profile_at(&self, axis: usize, place: Place) -> &[u8] {
        &self.profiles[axis][LEAD - usize::from(place[axis])..][..Board::MAX_SIZE]
    }

    /// The cells that it covers from `place`.
    pub(super) fn at(&self, [x, y]: Place) -> C {
        self.cells.forward(self.size, x.into(), y.into())
    }

    /// For each dot, the places that put it on one of `cells`.
    pub(super) fn hits<'s>(&'s self, cells: &'s C) -> impl Iterator<Item = C> + 's {
        self.block.dots_from_corner().map(|(x, y)| cells.back(self.size, x, y))
    }

    /// The places where it fits among the `filled` cells.
    pub(super) fn room(&self, filled: &C) -> C {
        if self.dots() <= FEW_DOTS {
            return self.hits(filled).fold(self.inside, |room, taken| room & !taken);
        }
        // `taken` holds the places from which a vertical run of `tall` dots hits a filled cell.
        let (mut room, mut taken, mut tall) = (self.inside, *filled, 1);
        for (x, y, length) in self.block.runs_from_corner() {
            if length < tall {
                (taken, tall) = (*filled, 1);
            }
            while tall < length {
                let step = tall.min(length - tall);
                (taken, tall) = (taken | taken.back(self.size, 0, step), tall + step);
            }
            room = room & !taken.back(self.size, x, y);
        }
        room
    }

    /// How many times the work of a standard block it takes to go over its dots.
    pub(super) fn weight(&self) -> usize {
        self.dots().div_ceil(FEW_DOTS)
    }

    /// The cells that it covers from one or another of `places`.
    pub(super) fn reach(&self, places: &C) -> C {
        let dots = self.block.dots_from_corner();
        dots.fold(C::NONE, |cells, (x, y)| cells | places.forward(self.size, x, y))
    }

    /// The members of `places`, in the order of the tie-break.
    pub(super) fn each<'p>(&self, places: &'p C) -> impl Iterator<Item = Place> + 'p {
        let size = self.size;
        let (mut xs, mut x, mut ys) = (0..size + 1 - self.span(COLUMNS), 0, ones(0));
        std::iter::from_fn(move || {
            loop {
                if let Some(y) = ys.next() {
                    return Some([x as u8, y as u8]);
                }
                x = xs.next()?;
                ys = ones(places.column(size, x) & low_bits(size));
            }
        })
    }
}
