//! Draws the blocks in hand, each in its slot under a title.
//!
//! Standard blocks always fit their slot. A block from a file may not, so it is tried with smaller
//! cells, and then with an arrow in place of a distant anchor. If neither fits, it is described.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Spot, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;
use stickler_games::tenten::{Block, Offset};
use stickler_referee::tenten::draw::extents;

use super::app::App;
use super::layout::Layout;
use super::tiles::{self, Hue, Scale, Theme, Tile};

const ANCHOR: Offset = Offset { right: 0, up: 0 };

pub fn draw(app: &App<'_>, layout: &Layout, theme: Theme, buffer: &mut Buffer) {
    let game = &*app.game;
    for (slot, &area) in layout.slots.iter().enumerate() {
        let mut title = Line::from(title(app, slot));
        if let Some(block) = game.block(slot) {
            let room = Rect { y: area.y + 1, height: area.height - 1, ..area };
            let hue = game.fits(slot).then(|| Hue::of(block));
            match fit(block, room, layout.hand_scale) {
                Some((scale, top_left, with_anchor)) => {
                    let tile = if hue.is_some() { Tile::Filled(hue) } else { Tile::Blocked };
                    let mut paint = |dot: Offset, tile| {
                        let x = room.x + (dot.right - top_left.right) as u16 * scale.width();
                        let y = room.y + (top_left.up - dot.up) as u16 * scale.height();
                        theme.paint(buffer, Spot::new(x, y), scale, tile);
                    };
                    if !with_anchor {
                        title.push_span(way_to_anchor(block));
                    } else if !block.dots().contains(&ANCHOR) {
                        paint(ANCHOR, (Tile::Bare, Some(tiles::ANCHOR_OFF_DOT)));
                    }
                    for &dot in block.dots() {
                        paint(dot, (tile, (dot == ANCHOR).then_some(tiles::ANCHOR)));
                    }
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
    let [x, y] = extents(block).map(|(low, high)| (0.clamp(low, high).signum() + 1) as usize);
    let arrows = [['↗', '↑', '↖'], ['→', ' ', '←'], ['↘', '↓', '↙']];
    format!(" {}{}", tiles::ANCHOR_OFF_DOT, arrows[y][x]).into()
}

fn title(app: &App<'_>, slot: usize) -> Span<'static> {
    let (game, number) = (&*app.game, slot + 1);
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

/// Finds a way to draw `block` within `room`. Returns the scale, the offset that goes in the top
/// left cell, and whether the drawing includes the anchor.
fn fit(block: &Block, room: Rect, largest: Scale) -> Option<(Scale, Offset, bool)> {
    let tries = [(largest, true), (Scale::SMALL, true), (Scale::SMALL, false)];
    tries.into_iter().find_map(|(scale, with_anchor)| {
        let widen = |(low, high): (i32, i32)| (low.min(0), high.max(0));
        let [(left, right), (bottom, top)] =
            if with_anchor { extents(block).map(widen) } else { extents(block) };
        let fits = right - left < i32::from(room.width / scale.width())
            && top - bottom < i32::from(room.height / scale.height());
        fits.then_some((scale, (left, top).into(), with_anchor))
    })
}
