//! Where everything goes in a window of any size:
//!
//! ```text
//! board  score           score
//!        hand     or     board
//!   message              hand
//!    keys               message
//!                        keys
//! ```
//!
//! The largest cells that show the whole board win. If even the smallest do not, the plan that
//! shows the most wins, and the board scrolls.

use std::cmp::Reverse;

use itertools::iproduct;
use ratatui::layout::{Position as Spot, Rect, Size};

use super::tiles::Scale;
use super::viewport::Viewport;

/// A slot has room for the longest standard block.
const SLOT_CELLS: Size = Size::new(5, 5);
/// With fewer columns or rows in view than this, the window is too small.
const FEWEST_CELLS: u16 = 3;
/// Three lines of numbers and a blank line.
const SCORE_ROWS: u16 = 4;
const SCORE_WIDTH: u16 = 14;
/// In a narrower window the message gets a second line.
const MESSAGE_WIDTH: u16 = 76;

pub struct Layout {
    pub board: Viewport,
    pub score: Rect,
    /// For each block of the hand, a line for its title and room for it at `hand_scale`.
    pub slots: Vec<Rect>,
    pub hand_scale: Scale,
    pub message: Rect,
    pub keys: Rect,
}

impl Layout {
    /// `None` if the window is too small.
    pub fn new(window: Rect, size: usize, hand_size: usize) -> Option<Layout> {
        let (scales, slots) = ([Scale::LARGE, Scale::MEDIUM, Scale::SMALL], hand_size as u16);
        let hand_scales = [Scale::MEDIUM, Scale::SMALL];
        let usable =
            iproduct!(scales, [true, false], hand_scales).filter_map(|(scale, beside, hand)| {
                let plan = Plan { window, size, slots, scale, hand_scale: hand.min(scale), beside };
                Some((plan.shown()?, plan))
            });
        let (shown, plan) = usable.min_by_key(|(shown, _)| Reverse(shown.width * shown.height))?;
        Some(plan.lay_out(shown))
    }
}

struct Plan {
    window: Rect,
    size: usize,
    slots: u16,
    scale: Scale,
    hand_scale: Scale,
    /// Whether the score and the hand are beside the board, rather than above and below it.
    beside: bool,
}

impl Plan {
    fn slot(&self) -> Size {
        let cells = self.hand_scale.of(SLOT_CELLS);
        Size::new(cells.width + 1, cells.height + 1)
    }

    fn panel_width(&self) -> u16 {
        (self.slots * self.slot().width).max(SCORE_WIDTH)
    }

    fn message_rows(&self) -> u16 {
        if self.window.width < MESSAGE_WIDTH { 2 } else { 1 }
    }

    /// The rows above the message and the keys.
    fn body_rows(&self) -> u16 {
        self.window.height.saturating_sub(self.message_rows() + 1)
    }

    /// How many columns and rows of the board fit under this plan, or `None` if too few do.
    fn shown(&self) -> Option<Size> {
        let spare_width = self.window.width.checked_sub(self.panel_width())?;
        let spare_rows = self.body_rows().checked_sub(self.slot().height + 1)?;
        let room = match self.beside {
            true => Size::new(spare_width.checked_sub(2)?, self.body_rows()),
            false => Size::new(self.window.width, spare_rows),
        };
        let (border, size) = (border(self.size, self.scale), self.size as u16);
        let columns = room.width.checked_sub(border.width)? / self.scale.width();
        let rows = room.height.checked_sub(border.height)? / self.scale.height();
        let fewest = if self.scale == Scale::SMALL { size.min(FEWEST_CELLS) } else { size };
        (columns.min(rows) >= fewest).then(|| Size::new(columns.min(size), rows.min(size)))
    }

    fn lay_out(&self, shown: Size) -> Layout {
        let (window, slot, panel_width) = (self.window, self.slot(), self.panel_width());
        let (border, cells) = (border(self.size, self.scale), self.scale.of(shown));
        let board = Size::new(border.width + cells.width, border.height + cells.height);
        let wanted_rows = match self.beside {
            true => board.height.max(SCORE_ROWS + slot.height),
            false => 1 + board.height + slot.height,
        };
        let rows = wanted_rows.min(self.body_rows());
        let blank_rows = (self.body_rows() - rows).min(1);
        let top = (self.body_rows() - rows - blank_rows) / 2;
        let centred = |width: u16| (window.width - width) / 2;

        let (board_at, score, hand_at) = if self.beside {
            let gap = (window.width - board.width - panel_width).min(4);
            let left = centred(board.width + gap + panel_width);
            let score_rows = (rows - slot.height).min(SCORE_ROWS);
            let score = Rect::new(left + board.width + gap, top, panel_width, score_rows);
            (Spot::new(left, top), score, Spot::new(score.x, score.bottom()))
        } else {
            let hand_at = Spot::new(centred(self.slots * slot.width), top + 1 + board.height);
            (Spot::new(centred(board.width), top + 1), Rect::new(0, top, window.width, 1), hand_at)
        };

        let cells_at = Spot::new(board_at.x + border.width, board_at.y);
        let nth_slot = |n| Rect::from((Spot::new(hand_at.x + n * slot.width, hand_at.y), slot));

        let message = Rect::new(0, top + rows + blank_rows, window.width, self.message_rows());
        Layout {
            board: Viewport::new(cells_at, shown, self.scale, self.size),
            score,
            slots: (0..self.slots).map(nth_slot).collect(),
            hand_scale: self.hand_scale,
            message,
            keys: Rect::new(0, message.bottom(), window.width, 1),
        }
    }
}

/// What the axes and the rim add to the cells, on the left and below.
pub fn border(size: usize, scale: Scale) -> Size {
    let label_rows = if stacks_digits(size, scale) { 2 } else { 1 };
    Size::new(digits(size) + 1 + scale.gap(), scale.gap() + label_rows)
}

pub fn digits(size: usize) -> u16 {
    size.ilog10() as u16 + 1
}

/// Whether column labels would run together, and so have their tens over their units.
pub fn stacks_digits(size: usize, scale: Scale) -> bool {
    size > 10 && scale == Scale::SMALL
}
