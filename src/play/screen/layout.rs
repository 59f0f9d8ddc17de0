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
//! The layout uses the largest cells with which the whole board fits. If even the smallest do not
//! fit, it is the layout that shows the most cells, and the board scrolls.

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

/// One way to arrange the screen.
struct Plan {
    scale: Scale,
    hand_scale: Scale,
    /// Whether the score and the hand are beside the board, rather than above and below it.
    beside: bool,
}

impl Layout {
    /// Finds the best layout for a board of `size`, or `None` if the window is too small.
    pub fn new(window: Rect, size: usize, hand_size: usize) -> Option<Layout> {
        let scales = [Scale::LARGE, Scale::MEDIUM, Scale::SMALL];
        let plans = iproduct!(scales, [true, false], [Scale::MEDIUM, Scale::SMALL])
            .map(|(scale, beside, hand)| Plan { scale, hand_scale: hand.min(scale), beside });
        let layouts =
            plans.filter_map(|plan| Layout::planned(plan, window, size, hand_size as u16));
        layouts.min_by_key(|it| Reverse(it.board.columns.len() * it.board.rows.len()))
    }

    /// Follows `plan`, or returns `None` if too little of the board would be in view.
    fn planned(plan: Plan, window: Rect, size: usize, slots: u16) -> Option<Layout> {
        let Plan { scale, hand_scale, beside } = plan;
        let slot = hand_scale.of(SLOT_CELLS);
        let slot = Size::new(slot.width + 1, slot.height + 1);
        let panel_width = (slots * slot.width).max(SCORE_WIDTH);
        let message_rows = if window.width < MESSAGE_WIDTH { 2 } else { 1 };
        // The body is everything above the message and the keys.
        let body_rows = window.height.saturating_sub(message_rows + 1);

        let spare_width = window.width.checked_sub(panel_width)?;
        let spare_rows = body_rows.checked_sub(slot.height + 1)?;
        let (width, height) = if beside {
            (spare_width.checked_sub(2)?, body_rows)
        } else {
            (window.width, spare_rows)
        };
        let (border, side) = (border(size, scale), size as u16);
        let columns = width.checked_sub(border.width)? / scale.width();
        let rows = height.checked_sub(border.height)? / scale.height();
        let fewest = if scale == Scale::SMALL { side.min(FEWEST_CELLS) } else { side };
        if columns.min(rows) < fewest {
            return None;
        }

        let shown = Size::new(columns.min(side), rows.min(side));
        let cells = scale.of(shown);
        let board = Size::new(border.width + cells.width, border.height + cells.height);
        let wanted_rows = match beside {
            true => board.height.max(SCORE_ROWS + slot.height),
            false => 1 + board.height + slot.height,
        };
        let used_rows = wanted_rows.min(body_rows);
        let blank_rows = (body_rows - used_rows).min(1);
        let top = (body_rows - used_rows - blank_rows) / 2;
        let centred = |width: u16| (window.width - width) / 2;
        let (board_at, score, hand_at) = if beside {
            let gap = (window.width - board.width - panel_width).min(4);
            let left = centred(board.width + gap + panel_width);
            let score_rows = (used_rows - slot.height).min(SCORE_ROWS);
            let score = Rect::new(left + board.width + gap, top, panel_width, score_rows);
            (Spot::new(left, top), score, Spot::new(score.x, score.bottom()))
        } else {
            let hand_at = Spot::new(centred(slots * slot.width), top + 1 + board.height);
            (Spot::new(centred(board.width), top + 1), Rect::new(0, top, window.width, 1), hand_at)
        };

        let board =
            Viewport::new(Spot::new(board_at.x + border.width, board_at.y), shown, scale, size);
        let nth_slot = |n| Rect::from((Spot::new(hand_at.x + n * slot.width, hand_at.y), slot));
        let slots = (0..slots).map(nth_slot).collect();
        let message = Rect::new(0, top + used_rows + blank_rows, window.width, message_rows);
        let keys = Rect::new(0, message.bottom(), window.width, 1);
        Some(Layout { board, score, slots, hand_scale, message, keys })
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
