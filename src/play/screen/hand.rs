//! Draws the blocks in hand, each in its slot under a title.
//!
//! Standard blocks always fit their slot. One from a file may not: it is drawn with smaller cells,
//! failing that with only an arrow for an anchor that lies off it, and failing that described.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Spot, Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;
use stickler_games::tenten::{Block, Offset};

use super::app::App;
use super::layout::Layout;
use super::tiles::{self, Hue, Scale, Theme, Tile};

const ANCHOR: Offset = Offset { right: 0, up: 0 };

pub fn draw(app: &App<'_>, layout: &Layout, theme: Theme, buffer: &mut Buffer) {
    let game = app.game();
    for (slot, &area) in layout.slots.iter().enumerate() {
        let mut title = Line::from(title(app, slot));
        if let Some(block) = game.block(slot) {
            let room = Rect { y: area.y + 1, height: area.height - 1, ..area };
            let hue = game.fits(slot).then(|| Hue::of(block));
            match Picture::of(block, room.as_size(), layout.hand_scale) {
                Some(picture) => {
                    picture.draw(hue, room, theme, buffer);
                    title.extend((!picture.with_anchor).then(|| way_to_anchor(block)));
                }
                None => {
                    let (width, height, dots) = (block.width(), block.height(), block.dots().len());
                    Text::from(format!("{width}×{height}\n{dots} dots")).render(room, buffer);
                }
            }
        }
        title.render(area, buffer);
    }
}

/// The anchor's mark, and the direction in which it lies from the block.
fn way_to_anchor(block: &Block) -> Span<'static> {
    let side =
        |low: i32, length: usize| (0.clamp(low, low + length as i32 - 1).signum() + 1) as usize;
    let (x, y) =
        (side(block.corner().right, block.width()), side(block.corner().up, block.height()));
    let arrows = [['↗', '↑', '↖'], ['→', ' ', '←'], ['↘', '↓', '↙']];
    format!(" {}{}", tiles::ANCHOR_OFF_DOT, arrows[y][x]).into()
}

fn title(app: &App<'_>, slot: usize) -> Span<'static> {
    let (game, number) = (app.game(), slot + 1);
    match (game.hand_size(), game.block(slot).map(|_| game.fits(slot))) {
        (1, None) => "No more blocks".dim(),
        (1, Some(false)) => "No room".dim(),
        (1, Some(true)) => "Next block".dim(),
        (_, None) => format!("{number} –").dim(),
        (_, Some(false)) => format!("{number} no room").dim(),
        _ if app.slot() == Some(slot) => format!("[{number}]").bold(),
        _ => number.to_string().dim(),
    }
}

/// A block at a scale that fits its room.
struct Picture<'a> {
    block: &'a Block,
    scale: Scale,
    top_left: Offset,
    with_anchor: bool,
}

impl Picture<'_> {
    fn of(block: &Block, room: Size, largest: Scale) -> Option<Picture<'_>> {
        let tries = [(largest, true), (Scale::SMALL, true), (Scale::SMALL, false)];
        tries.into_iter().find_map(|(scale, with_anchor)| {
            // The lowest and highest offset to be drawn along one axis.
            let span = |low: i32, length: usize| {
                let high = low + length as i32 - 1;
                if with_anchor { (low.min(0), high.max(0)) } else { (low, high) }
            };
            let (left, right) = span(block.corner().right, block.width());
            let (bottom, top) = span(block.corner().up, block.height());
            let fits = right - left < i32::from(room.width / scale.width())
                && top - bottom < i32::from(room.height / scale.height());
            fits.then_some(Picture { block, scale, top_left: (left, top).into(), with_anchor })
        })
    }

    /// With no hue the block is greyed out.
    fn draw(&self, hue: Option<Hue>, room: Rect, theme: Theme, buffer: &mut Buffer) {
        let tile = if hue.is_some() { Tile::Filled(hue) } else { Tile::Blocked };
        let mut paint = |dot: Offset, tile, mark| {
            let x = room.x + (dot.right - self.top_left.right) as u16 * self.scale.width();
            let y = room.y + (self.top_left.up - dot.up) as u16 * self.scale.height();
            theme.paint(buffer, Spot::new(x, y), self.scale, tile, mark);
        };
        if self.with_anchor && !self.block.dots().contains(&ANCHOR) {
            paint(ANCHOR, Tile::Bare, Some(tiles::ANCHOR_OFF_DOT));
        }
        for &dot in self.block.dots() {
            paint(dot, tile, (dot == ANCHOR).then_some(tiles::ANCHOR));
        }
    }
}
