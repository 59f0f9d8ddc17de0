//! Boards, blocks and drops as terminal text. Colour only repeats what the marks already say:
//!
//! ```text
//! 3 . # .
//! 2 o o # <     o  a dot of the drop
//! 1 . # .       <  a row that it clears
//!   1 2 3
//!     ^         ^  a column that it clears
//! ```
//!
//! Every drawing is whole lines, with no line ending after the last.

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use stickler_games::tenten::{Block, Board, Offset, Outcome, Position};

pub(super) const EMPTY: char = '.';
pub(super) const FILLED: char = '#';
pub(super) const ANCHOR_ON_DOT: char = '@';
pub(super) const ANCHOR_OFF_DOT: char = '+';
const DROPPED: char = 'o';
const COLLISION: char = 'X';

const FAINT: Style = Style::new().dimmed();
const NEW: Style = AnsiColor::Green.on_default().bold();
const CLEARED: Style = AnsiColor::Yellow.on_default();
const WRONG: Style = AnsiColor::Red.on_default().bold();

/// An anchor further than this from its block's corner is described rather than drawn.
const FAR: u32 = 12;
/// The columns between drawings that stand side by side.
const GAP: usize = 4;

/// The board, with labelled axes.
pub fn board(board: &Board) -> String {
    grid(board, &[], None)
}

/// The board with `block` on it, before any line is cleared. If the drop is illegal, `X` marks each
/// dot on a filled cell, and dots off the board are left out.
pub fn drop(board: &Board, block: &Block, position: Position) -> String {
    let cells: Vec<Position> = block.cells_at(position).collect();
    grid(board, &cells, board.preview(block, position).ok())
}

/// The block as a problem file has it: `@` is an anchor on a dot, and `+` one off the dots.
pub fn block(block: &Block) -> String {
    let (corner, width, height) = (block.corner(), block.width(), block.height());
    if width.max(height) > Board::MAX_SIZE {
        return format!("({} dots, {width} wide and {height} high)", block.dots().len());
    }
    let [(left, right), (bottom, top)] = extents(block);
    let distance = |low: i32, high: i32| 0.clamp(low, high).unsigned_abs();
    let near = distance(left, right).max(distance(bottom, top)) <= FAR;
    let reach = |low: i32, high: i32| if near { low.min(0)..=high.max(0) } else { low..=high };
    let mark = |right, up| match (block.dots().binary_search(&Offset { right, up }), right, up) {
        (Ok(_), 0, 0) => styled(ANCHOR_ON_DOT, NEW),
        (Ok(_), ..) => styled(FILLED, NEW),
        (Err(_), 0, 0) => ANCHOR_OFF_DOT.to_string(),
        (Err(_), ..) => styled(EMPTY, FAINT),
    };
    let row = |up| reach(left, right).map(|right| mark(right, up)).join(" ");
    let mut lines: Vec<String> = reach(bottom, top).rev().map(row).collect();
    if !near {
        lines.push(format!("(bottom left is {corner} from the anchor)"));
    }
    lines.join("\n")
}

/// The lowest and highest offsets of a block's dots: first sideways, then upwards.
pub fn extents(block: &Block) -> [(i32, i32); 2] {
    let Offset { right, up } = block.corner();
    [(right, right + block.width() as i32 - 1), (up, up + block.height() as i32 - 1)]
}

/// The drawings next to each other, with their tops level.
pub fn side_by_side(drawings: &[impl AsRef<str>]) -> String {
    let width = |line: &str| strip_str(line).map(|part| part.chars().count()).sum::<usize>();
    let mut lines: Vec<String> = Vec::new();
    let mut left = 0;
    for drawing in drawings.iter().map(AsRef::as_ref) {
        lines.resize(lines.len().max(drawing.lines().count()), String::new());
        for (line, part) in lines.iter_mut().zip(drawing.lines()).filter(|(_, p)| !p.is_empty()) {
            *line += &" ".repeat(left - width(line));
            *line += part;
        }
        left += drawing.lines().map(width).max().unwrap_or(0) + GAP;
    }
    lines.join("\n")
}

/// Draws the board with the `dropped` cells marked. Those cells must be sorted.
fn grid(board: &Board, dropped: &[Position], outcome: Option<Outcome>) -> String {
    let size = board.size() as i32;
    let margin = size.to_string().len();
    let mark = |cell| match (dropped.binary_search(&cell).is_ok(), board.is_filled(cell)) {
        (true, true) => styled(COLLISION, WRONG),
        (true, false) => styled(DROPPED, NEW),
        (false, true) if outcome.is_some_and(|o| o.clears(cell)) => styled(FILLED, CLEARED),
        (false, true) => FILLED.to_string(),
        (false, false) => styled(EMPTY, FAINT),
    };
    let mut lines = Vec::new();
    for row in (1..=size).rev() {
        let cells = (1..=size).map(|column| mark(Position::new(column, row))).join(" ");
        let mut line = format!("{FAINT}{row:>margin$}{FAINT:#} {cells}");
        if outcome.is_some_and(|outcome| outcome.rows().any(|cleared| cleared == row)) {
            line += &format!(" {}", styled('<', CLEARED));
        }
        lines.push(line);
    }
    let mut under = |style: Style, label: &dyn Fn(i32) -> String| {
        let labels = (1..=size).map(label).join(" ");
        lines.push(format!("{:margin$} {style}{}{style:#}", "", labels.trim_end()));
    };
    // Up to 10 the labels fit under their columns; past that, tens stand over units.
    if size <= 10 {
        under(FAINT, &|column| column.to_string());
    } else {
        under(FAINT, &|column| if column < 10 { " ".into() } else { (column / 10).to_string() });
        under(FAINT, &|column| (column % 10).to_string());
    }
    if let Some(columns) = outcome.map(Outcome::columns).filter(|c| c.clone().next().is_some()) {
        under(CLEARED, &|x| if columns.clone().any(|c| c == x) { "^" } else { " " }.into());
    }
    lines.join("\n")
}

fn styled(mark: char, style: Style) -> String {
    format!("{style}{mark}{style:#}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(drawing: String) -> String {
        strip_str(&drawing).to_string()
    }

    fn domino() -> Block {
        Block::new([(0, 0), (1, 0)]).unwrap()
    }

    #[test]
    fn a_drop_shows_its_dots_and_the_lines_that_it_clears() {
        let board = Board::with_filled(3, [(2, 1), (2, 3), (3, 2)]).unwrap();
        let drawn = plain(drop(&board, &domino(), Position::new(1, 2)));
        assert_eq!(drawn, "3 . # .\n2 o o # <\n1 . # .\n  1 2 3\n    ^");
    }

    #[test]
    fn an_illegal_drop_shows_where_it_collides() {
        let board = Board::with_filled(2, [(2, 1)]).unwrap();
        assert_eq!(plain(drop(&board, &domino(), Position::new(1, 1))), "2 . .\n1 o X\n  1 2");
        assert_eq!(plain(drop(&board, &domino(), Position::new(2, 2))), "2 . o\n1 . #\n  1 2");
    }

    #[test]
    fn a_wide_board_has_tens_over_units() {
        let drawn = plain(board(&Board::new(11).unwrap()));
        let last = " 1 . . . . . . . . . . .\n                     1 1\n   1 2 3 4 5 6 7 8 9 0 1";
        assert!(drawn.ends_with(last), "{drawn}");
    }

    #[test]
    fn an_anchor_is_drawn_unless_it_is_far_away() {
        assert_eq!(plain(block(&domino())), "@ #");
        assert_eq!(plain(block(&Block::new([(1, 1), (2, 1)]).unwrap())), ". # #\n+ . .");
        let far = plain(block(&Block::new([(-500, 7)]).unwrap()));
        assert_eq!(far, "#\n(bottom left is (-500, 7) from the anchor)");
    }

    #[test]
    fn styles_take_no_room_between_drawings() {
        let drawn = side_by_side(&[block(&domino()), "a\nb".to_owned()]);
        assert_eq!(plain(drawn), "@ #    a\n       b");
    }
}
