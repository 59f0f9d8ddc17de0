//! Draws the board: its cells, the ghost and the lines that it would clear, and the axes.

use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Spot, Rect};
use ratatui::style::Style;
use stickler_games::tenten::{Block, Outcome, Position};

use super::app::App;
use super::layout::{border, digits, stacks_digits};
use super::tiles::{self, Hue, Theme, Tile};
use super::viewport::Viewport;

pub fn draw(app: &App<'_>, view: &Viewport, theme: Theme, buffer: &mut Buffer) {
    let scene = Scene::of(app);
    draw_ground(view, theme, buffer);
    for row in view.rows() {
        for column in view.columns() {
            let (tile, mark) = scene.look(Position::new(column, row));
            let at = Spot::new(view.x_of(column), view.y_of(row));
            theme.paint(buffer, at, view.scale(), tile, mark);
        }
    }
    draw_axes(&scene, view, buffer);
}

/// What is worked out once for all cells.
struct Scene<'a> {
    app: &'a App<'a>,
    ghost: Option<(&'a Block, Position)>,
    /// What dropping the ghost would do, if it may be dropped.
    preview: Option<Outcome>,
    /// The hue of the last block that covered each cell.
    hues: HashMap<Position, Hue>,
}

impl<'a> Scene<'a> {
    fn of(app: &'a App<'a>) -> Scene<'a> {
        let (game, ghost) = (app.game(), app.ghost());
        let preview = ghost.and_then(|(block, at)| game.board().preview(block, at).ok());
        let mut hues = HashMap::new();
        for dropped in game.history() {
            let hue = Hue::of(&dropped.block);
            hues.extend(dropped.block.cells_at(dropped.position).map(|cell| (cell, hue)));
        }
        Scene { app, ghost, preview, hues }
    }

    fn look(&self, cell: Position) -> (Tile, Option<char>) {
        let filled = self.app.game().board().is_filled(cell);
        let clears = |outcome: Option<Outcome>| outcome.is_some_and(|o| o.clears(cell));
        let is_anchor = self.ghost.is_some_and(|(_, position)| position == cell);
        if let Some((block, _)) = self.ghost.filter(|&(block, at)| covers(block, at, cell)) {
            let (tile, mark) = match self.preview {
                Some(_) => (Tile::Ghost(Hue::of(block)), tiles::GHOST),
                None if filled => (Tile::Collision, tiles::COLLISION),
                None => (Tile::Blocked, tiles::GHOST),
            };
            return (tile, Some(if is_anchor { tiles::ANCHOR } else { mark }));
        }
        let hinted = self.ghost.zip(self.app.hinted());
        let (tile, mark) = if clears(self.preview) || clears(self.app.flash()) {
            (Tile::Clearing, Some(tiles::CLEARING))
        } else if filled {
            (Tile::Filled(self.hues.get(&cell).copied()), None)
        } else {
            let hinted = hinted.is_some_and(|((block, _), at)| covers(block, at, cell));
            (Tile::Empty, hinted.then_some(tiles::HINT))
        };
        (tile, if is_anchor { Some(tiles::ANCHOR_OFF_DOT) } else { mark })
    }
}

fn covers(block: &Block, position: Position, cell: Position) -> bool {
    let dot = (cell.column - position.column, cell.row - position.row);
    block.dots().binary_search(&dot.into()).is_ok()
}

/// The ground under the cells. Their gaps make its rim above and to the right; this adds the rest.
fn draw_ground(view: &Viewport, theme: Theme, buffer: &mut Buffer) {
    let Some(ground) = theme.ground() else { return };
    let (cells, gap) = (view.area(), view.scale().gap());
    let area = Rect { x: cells.x - gap, width: cells.width + gap, ..cells };
    buffer.set_style(area, Style::new().bg(ground));
    for spot in (Rect { y: area.bottom(), height: gap, ..area }).positions() {
        buffer[spot].set_char('▀').set_fg(ground);
    }
}

/// Labels for the rows and columns in view. Those of the ghost's anchor stand out.
fn draw_axes(scene: &Scene<'_>, view: &Viewport, buffer: &mut Buffer) {
    let (size, scale) = (scene.app.game().board().size(), view.scale());
    let anchor = scene.ghost.map(|(_, position)| position);
    let style = |is_anchor| if is_anchor { Style::new().bold() } else { Style::new().dim() };
    let (left, width) = (view.area().x - border(size, scale).width, usize::from(digits(size)));
    for row in view.rows() {
        let style = style(anchor.is_some_and(|anchor| anchor.row == row));
        buffer.set_string(left, view.y_of(row) + scale.middle().y, format!("{row:>width$}"), style);
    }
    let y = view.area().bottom() + scale.gap();
    for column in view.columns() {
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
