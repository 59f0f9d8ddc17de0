//! The part of the board that is in view, and conversions between its cells and the window's
//! characters. Rows count upwards on the board and downwards in the window.

use std::ops::Range;

use ratatui::layout::{Position as Spot, Rect, Size};
use stickler_games::tenten::{Block, Offset, Position};

use super::tiles::Scale;

/// The cells kept in view around the ghost, where there is room.
const CONTEXT: i32 = 2;

pub struct Viewport {
    /// The characters that the cells cover.
    pub area: Rect,
    pub scale: Scale,
    columns: Axis,
    rows: Axis,
}

/// The columns in view, or the rows.
struct Axis {
    first: i32,
    shown: i32,
    size: i32,
}

impl Axis {
    fn range(&self) -> Range<i32> {
        self.first..self.first + self.shown
    }

    fn start_at(&mut self, first: i32) {
        self.first = first.clamp(1, self.size - self.shown + 1);
    }

    /// Scrolls just far enough to show `length` cells from `start`, or as many of them as fit.
    fn reveal(&mut self, start: i32, length: usize) {
        let spare = self.shown - length as i32;
        let context = (spare / 2).clamp(0, CONTEXT);
        self.start_at(self.first.max(start + context - spare).min(start - context));
    }
}

impl Viewport {
    /// Starts with the middle of the board in view. `shown` must be from 1 to `size` each way.
    pub fn new(top_left: Spot, shown: Size, scale: Scale, size: usize) -> Viewport {
        let size = size as i32;
        let axis = |shown: i32| Axis { first: (size - shown) / 2 + 1, shown, size };
        let area = Rect::from((top_left, scale.of(shown)));
        Viewport { area, scale, columns: axis(shown.width.into()), rows: axis(shown.height.into()) }
    }

    pub fn columns(&self) -> Range<i32> {
        self.columns.range()
    }

    pub fn rows(&self) -> Range<i32> {
        self.rows.range()
    }

    /// The window's column where a column in view starts.
    pub fn x_of(&self, column: i32) -> u16 {
        self.area.x + (column - self.columns.first) as u16 * self.scale.width()
    }

    /// The window's row where a row in view starts.
    pub fn y_of(&self, row: i32) -> u16 {
        self.area.bottom() - (row - self.rows.first + 1) as u16 * self.scale.height()
    }

    pub fn cell_at(&self, spot: Spot) -> Option<Position> {
        self.area.contains(spot).then(|| {
            let right = (spot.x - self.area.x) / self.scale.width();
            let up = (self.area.bottom() - 1 - spot.y) / self.scale.height();
            Position::new(self.columns.first + i32::from(right), self.rows.first + i32::from(up))
        })
    }

    pub fn scroll(&mut self, step: Offset) {
        self.columns.start_at(self.columns.first + step.right);
        self.rows.start_at(self.rows.first + step.up);
    }

    /// Scrolls until `block` at `position` is in view.
    pub fn reveal(&mut self, block: &Block, position: Position) {
        let corner = position + block.corner();
        self.columns.reveal(corner.column, block.width());
        self.rows.reveal(corner.row, block.height());
    }
}
