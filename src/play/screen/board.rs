//! Draws the board: its cells, the ghost and the lines that it would clear, and the axes.

use std::collections::HashMap;

use itertools::iproduct;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Spot, Rect};
use ratatui::style::Style;
use stickler_games::tenten::{Block, Position};

use super::app::App;
use super::layout::{border, digits, stacks_digits};
use super::tiles::{self, Hue, Theme, Tile};
use super::viewport::Viewport;

pub fn draw(app: &App<'_>, view: &Viewport, theme: Theme, buffer: &mut Buffer) {
    // Each filled cell takes the hue of the last block that covered it.
    let mut hues = HashMap::new();
    for dropped in app.game.history() {
        let hue = Hue::of(&dropped.block);
        hues.extend(dropped.block.cells_at(dropped.position).map(|cell| (cell, hue)));
    }
    let (board, ghost, hinted) = (app.game.board(), app.ghost(), app.hinted());
    let preview = ghost.and_then(|(block, at)| board.preview(block, at).ok());
    let clearing = [preview, app.flash.map(|(outcome, _)| outcome)];
    let tile = |cell: Position| {
        let is_anchor = ghost.is_some_and(|(_, position)| position == cell);
        if let Some((block, _)) = ghost.filter(|&(block, at)| covers(block, at, cell)) {
            let (tile, mark) = match preview {
                Some(_) => (Tile::Ghost(Hue::of(block)), tiles::GHOST),
                None if board.is_filled(cell) => (Tile::Collision, tiles::COLLISION),
                None => (Tile::Blocked, tiles::GHOST),
            };
            return (tile, Some(if is_anchor { tiles::ANCHOR } else { mark }));
        }
        let (tile, mark) = if clearing.iter().flatten().any(|outcome| outcome.clears(cell)) {
            (Tile::Clearing, Some(tiles::CLEARING))
        } else if board.is_filled(cell) {
            (Tile::Filled(hues.get(&cell).copied()), None)
        } else {
            let is_hint = ghost.zip(hinted).is_some_and(|((block, _), at)| covers(block, at, cell));
            (Tile::Empty, is_hint.then_some(tiles::HINT))
        };
        (tile, if is_anchor { Some(tiles::ANCHOR_OFF_DOT) } else { mark })
    };
    if theme == Theme::Colour {
        draw_ground(view, buffer);
    }
    for cell in iproduct!(view.columns.clone(), view.rows.clone()).map(Position::from) {
        let at = Spot::new(view.x_of(cell.column), view.y_of(cell.row));
        theme.paint(buffer, at, view.scale, tile(cell));
    }
    draw_axes(app, view, buffer);
}

fn covers(block: &Block, position: Position, cell: Position) -> bool {
    let dot = (cell.column - position.column, cell.row - position.row);
    block.dots().binary_search(&dot.into()).is_ok()
}

/// Draws the background. The cells' gaps form its top and right rims; this adds the other two.
fn draw_ground(view: &Viewport, buffer: &mut Buffer) {
    let (cells, gap) = (view.area, view.scale.gap());
    let area = Rect { x: cells.x - gap, width: cells.width + gap, ..cells };
    buffer.set_style(area, Style::new().bg(tiles::GROUND));
    for spot in (Rect { y: area.bottom(), height: gap, ..area }).positions() {
        buffer[spot].set_char('▀').set_fg(tiles::GROUND);
    }
}

/// Labels the rows and columns in view, and highlights the labels of the ghost's anchor.
fn draw_axes(app: &App<'_>, view: &Viewport, buffer: &mut Buffer) {
    let (size, scale) = (app.game.board().size(), view.scale);
    let anchor = app.ghost().map(|(_, position)| position);
    let style = |is_anchor| if is_anchor { Style::new().bold() } else { Style::new().dim() };
    let (left, width) = (view.area.x - border(size, scale).width, usize::from(digits(size)));
    for row in view.rows.clone() {
        let style = style(anchor.is_some_and(|anchor| anchor.row == row));
        buffer.set_string(left, view.y_of(row) + scale.middle().y, format!("{row:>width$}"), style);
    }
    let y = view.area.bottom() + scale.gap();
    for column in view.columns.clone() {
        let style = style(anchor.is_some_and(|anchor| anchor.column == column));
        let x = view.x_of(column) + scale.middle().x;
        if stacks_digits(size, scale) {
            for (y, digit) in (y..).zip(format!("{column:>2}").chars()) {
                buffer[(x, y)].set_char(digit).set_style(style);
            }
        } else {
            buffer.set_string(x, y, column.to_string(), style);
        }
    }
}
