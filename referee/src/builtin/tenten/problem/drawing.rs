//! Boards and blocks that are drawn in a text file, a row of marks to a line.

use stickler_games::tenten::{Block, BlockError, Board, Position};

use crate::builtin::cases::LineError;
use crate::builtin::tenten::draw::{ANCHOR_OFF_DOT, ANCHOR_ON_DOT, EMPTY, FILLED};
use crate::io::{Line, counted, quoted};

pub(super) const MARKS: [char; 4] = [EMPTY, FILLED, ANCHOR_ON_DOT, ANCHOR_OFF_DOT];
const MOST_MARKS: usize = Block::MAX_DOTS;

/// The characters of a drawn row, without spaces and with `x` read as a filled cell.
fn marks(row: &str) -> impl Iterator<Item = char> {
    row.chars()
        .filter(|c| !c.is_whitespace())
        .map(|c| if c == 'x' || c == 'X' { FILLED } else { c })
}

/// A mark other than [`EMPTY`], with its line, its column from 0 and its row from 0 at the top.
struct Mark {
    mark: char,
    line: usize,
    x: i32,
    y: i32,
}

/// A rectangle of marks.
pub struct Drawing {
    width: usize,
    height: usize,
    marks: Vec<Mark>,
}

impl Drawing {
    pub fn read<'a>(rows: impl Iterator<Item = Line<'a>>) -> Result<Drawing, LineError> {
        let mut drawing = Drawing { width: 0, height: 0, marks: Vec::new() };
        for (y, row) in (0..).zip(rows) {
            if let Some(wrong) = marks(row.text).find(|mark| !MARKS.contains(mark)) {
                let cause = format!("a cell is {wrong:?} in {}; expected . or #", quoted(row.text));
                return Err((row.number, cause));
            }
            let width = marks(row.text).count();
            if y > 0 && width != drawing.width {
                let (cells, expected) = (counted(width, "cell"), drawing.width);
                let cause = format!("this row has {cells}; expected {expected} like the one above");
                return Err((row.number, cause));
            }
            for (x, mark) in (0..).zip(marks(row.text)).filter(|&(_, mark)| mark != EMPTY) {
                if drawing.marks.len() > MOST_MARKS {
                    let cause = format!("the drawing is past the limit of {MOST_MARKS} marks");
                    return Err((row.number, cause));
                }
                drawing.marks.push(Mark { mark, line: row.number, x, y });
            }
            (drawing.width, drawing.height) = (width, drawing.height + 1);
        }
        Ok(drawing)
    }

    fn anchors(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| mark.mark != FILLED)
    }

    /// Reads the drawing as a board. Errors about the whole drawing are reported at `line`.
    pub fn to_board(&self, line: usize) -> Result<Board, LineError> {
        if let Some(anchor) = self.anchors().next() {
            let cause = r#"a board has no anchor; a drawn block needs a line "block" above it"#;
            return Err((anchor.line, cause.to_owned()));
        }
        if self.width != self.height {
            let (rows, cells) = (counted(self.height, "row"), counted(self.width, "cell"));
            return Err((line, format!("the board has {rows} of {cells}; expected a square")));
        }
        let cells = self.marks.iter().map(|m| Position::new(m.x + 1, self.height as i32 - m.y));
        Board::with_filled(self.height, cells).map_err(|e| (line, e.to_string()))
    }

    /// Reads the drawing as a block. With no anchor drawn, its first dot is the anchor.
    pub fn to_block(&self, line: usize) -> Result<Block, LineError> {
        if let Some(second) = self.anchors().nth(1) {
            let cause = "the block has a second anchor; expected at most one";
            return Err((second.line, cause.into()));
        }
        let dots = self.marks.iter().filter(|mark| mark.mark != ANCHOR_OFF_DOT);
        let first_dot = dots.clone().min_by_key(|dot| (dot.x, -dot.y));
        let anchor = self.anchors().next().or(first_dot);
        let anchor = anchor.ok_or_else(|| (line, BlockError::Empty.to_string()))?;
        Block::new(dots.map(|dot| (dot.x - anchor.x, anchor.y - dot.y)))
            .map_err(|e| (line, e.to_string()))
    }
}

/// Refuses a drawing with no `.` whose rows are shifted but still touch, such as `##` over ` ##`.
/// Such a drawing is ambiguous: the spaces may be accidental, or may stand for empty cells.
pub fn check_indents<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Result<(), LineError> {
    if rows.clone().any(|row| row.text.contains(EMPTY)) {
        return Ok(());
    }
    let is_shifted = |(above, row): &(Line, Line)| {
        (1..row.text.len()).contains(&above.indent.abs_diff(row.indent))
    };
    let cause = "this row is indented unlike the one above; draw empty cells with a dot";
    let shifted = rows.clone().zip(rows.skip(1)).find(is_shifted);
    shifted.map_or(Ok(()), |(_, row)| Err((row.number, cause.into())))
}
