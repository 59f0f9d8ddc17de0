//! A board for the terminal. Each edge carries its piece's letter, and a line joins two edges
//! only where they belong to one piece:
//!
//! ```text
//!     0     1     2
//!  0  ┌──O──┐ ─U──┐      ╱ and ╲   two pieces turn at one vertex, which is legal
//!     O     O     U      ╳         an illegal move crosses a piece, or overlaps one
//!  1  └──O──┘     │      ═ and []  the edges of the illegal move
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Style};
use itertools::iproduct;
use stickler_games::tetrasticks::{Move, Position, SIDE, Vertex};

/// Characters from one column of vertices to the next.
const PITCH: usize = 6;

/// Mid tones of the 256-colour palette, which show on dark and light backgrounds alike.
const COLOURS: [u8; 16] = [33, 34, 208, 135, 37, 178, 205, 70, 69, 130, 31, 170, 106, 99, 173, 72];
const ILLEGAL: Style = AnsiColor::Red.on_default().bold();
const FAINT: Style = Style::new().dimmed();

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// Draws the board, with the `illegal` move on top of the pieces.
pub fn draw_position(position: &Position, illegal: Option<Move>) -> String {
    let mut canvas = Canvas::default();
    for (row, column) in iproduct!(0..SIDE, 0..SIDE) {
        canvas.put(spot(Vertex { row, column }), '·', FAINT);
    }
    for &placed in position.moves() {
        canvas.piece(placed, Ansi256Color(COLOURS[placed.piece() as usize]).on_default(), '─');
    }
    if let Some(illegal) = illegal {
        canvas.illegal(illegal);
    }
    canvas.render()
}

/// The line and the column of the character that shows a vertex.
fn spot(vertex: Vertex) -> (usize, usize) {
    (2 * usize::from(vertex.row), 1 + PITCH * usize::from(vertex.column))
}

/// The line and the column of the character in the middle of a segment.
fn middle((from, to): (Vertex, Vertex)) -> (usize, usize) {
    let (from, to) = (spot(from), spot(to));
    (from.0.midpoint(to.0), from.1.midpoint(to.1))
}

#[derive(Default)]
struct Canvas(BTreeMap<(usize, usize), (char, Style)>);

impl Canvas {
    fn put(&mut self, at: (usize, usize), glyph: char, style: Style) {
        self.0.insert(at, (glyph, style));
    }

    fn glyph(&self, at: (usize, usize)) -> char {
        self.0.get(&at).map_or(' ', |&(glyph, _)| glyph)
    }

    fn piece(&mut self, placed: Move, style: Style, stroke: char) {
        let letter = placed.piece().to_string().chars().next().unwrap_or('?');
        let mut arms: BTreeMap<Vertex, u8> = BTreeMap::new();
        for (from, to) in placed.segments() {
            let (outward, back) = if from.row == to.row { (RIGHT, LEFT) } else { (DOWN, UP) };
            *arms.entry(from).or_default() |= outward;
            *arms.entry(to).or_default() |= back;
        }
        for (from, to) in placed.segments() {
            let (line, column) = middle((from, to));
            if from.row == to.row {
                // A loose end stops short of its vertex.
                let reach = |end| if arms[&end].count_ones() > 1 { 2 } else { 1 };
                (column - reach(from)..=column + reach(to))
                    .for_each(|x| self.put((line, x), stroke, style));
            }
            self.put((line, column), letter, style.bold());
        }
        for (vertex, arms) in arms.into_iter().filter(|(_, arms)| arms.count_ones() > 1) {
            let joint = "...│.┘┐┤.└┌├─┴┬┼".chars().nth(arms.into()).unwrap_or('?');
            let (glyph, style) = match (self.glyph(spot(vertex)), joint) {
                ('┘', '┌') | ('┌', '┘') => ('╱', Style::new()),
                ('└', '┐') | ('┐', '└') => ('╲', Style::new()),
                ('│', '─') | ('─', '│') => ('╳', ILLEGAL.invert()),
                _ => (joint, style),
            };
            self.put(spot(vertex), glyph, style);
        }
    }

    fn illegal(&mut self, illegal: Move) {
        let taken = illegal.segments().map(|segment| self.glyph(middle(segment)) != ' ');
        self.piece(illegal, ILLEGAL, '═');
        for ((from, to), taken) in illegal.segments().into_iter().zip(taken) {
            let (line, column) = middle((from, to));
            if from.row != to.row {
                self.put((line, column - 1), '[', ILLEGAL);
                self.put((line, column + 1), ']', ILLEGAL);
            }
            if taken {
                self.put((line, column), '╳', ILLEGAL.invert());
            }
        }
    }

    fn render(&self) -> String {
        let columns: String = (0..SIDE).map(|column| format!("{column:<PITCH$}")).collect();
        let mut text = format!("    {}", columns.trim_end());
        let last_line = self.0.keys().last().map_or(0, |&(line, _)| line);
        for line in 0..=last_line {
            let labelled = line % 2 == 0 && line / 2 < SIDE.into();
            let mut row = if labelled { format!("{:<3}", line / 2) } else { "   ".to_owned() };
            let mut next = 0;
            for (&(_, column), (glyph, style)) in self.0.range((line, 0)..(line + 1, 0)) {
                let _ = write!(row, "{:gap$}{style}{glyph}{style:#}", "", gap = column - next);
                next = column + 1;
            }
            let _ = write!(text, "\n{}", row.trim_end());
        }
        text + "\n"
    }
}
