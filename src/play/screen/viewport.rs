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
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    /// The side of the whole board.
    size: i32,
}

impl Viewport {
    /// Starts with the middle of the board in view. `shown` must be from 1 to `size` each way.
    pub fn new(top_left: Spot, shown: Size, scale: Scale, size: usize) -> Viewport {
        let (area, size) = (Rect::from((top_left, scale.of(shown))), size as i32);
        let middle = |shown: i32| (size - shown) / 2 + 1..(size + shown) / 2 + 1;
        let (columns, rows) = (middle(shown.width.into()), middle(shown.height.into()));
        Viewport { area, scale, columns, rows, size }
    }

    /// The window's column where a column in view starts.
    pub fn x_of(&self, column: i32) -> u16 {
        self.area.x + (column - self.columns.start) as u16 * self.scale.width()
    }

    /// The window's row where a row in view starts.
    pub fn y_of(&self, row: i32) -> u16 {
        self.area.bottom() - (row - self.rows.start + 1) as u16 * self.scale.height()
    }

    pub fn cell_at(&self, spot: Spot) -> Option<Position> {
        self.area.contains(spot).then(|| {
            let right = (spot.x - self.area.x) / self.scale.width();
            let up = (self.area.bottom() - 1 - spot.y) / self.scale.height();
            Position::new(self.columns.start + i32::from(right), self.rows.start + i32::from(up))
        })
    }

    /// Scrolls by `step`, but not past the edges of the board.
    pub fn scroll(&mut self, step: Offset) {
        for (shown, step) in [(&mut self.columns, step.right), (&mut self.rows, step.up)] {
            let step = step.clamp(1 - shown.start, self.size + 1 - shown.end);
            *shown = shown.start + step..shown.end + step;
        }
    }

    /// Scrolls just far enough to show `block` at `position`, or as much of it as fits.
    pub fn reveal(&mut self, block: &Block, position: Position) {
        let step = |shown: &Range<i32>, start: i32, length: usize| {
            let spare = shown.len() as i32 - length as i32;
            let context = (spare / 2).clamp(0, CONTEXT);
            shown.start.max(start + context - spare).min(start - context) - shown.start
        };
        let corner = position + block.corner();
        let right = step(&self.columns, corner.column, block.width());
        self.scroll(Offset { right, up: step(&self.rows, corner.row, block.height()) });
    }
}
