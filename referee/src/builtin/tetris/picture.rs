//! Tetris in SVG: a piece where it lands with the rows that it clears, the well that is left,
//! and the pieces that are still needed to force the loss.

use maud::{Markup, html};
use stickler_games::tetris::{Cells, Piece, SIDE, Well};

use super::step::{ROWS, Step, best_line, filled_cells};
use crate::builtin::picture::{Frame, Picture, Place, fault_cross, fault_outline, label};
use crate::io::counted;

const COLOURS: [&str; 4] = ["#f29a38", "#4cb4ee", "#4fc07c", "#c08cf2"];
/// The room to the left and right of a well.
const MARGIN: i32 = 20;

/// The side of a cell in pixels.
#[derive(Clone, Copy)]
struct Scale(i32);

const IN_REPLAY: Scale = Scale(44);
const IN_SOLUTION: Scale = Scale(26);
const IN_LIST: Scale = Scale(14);

/// Draws perfect play from `start`, with one picture for each piece.
pub fn solution(caption: &str, start: Well) -> Frame {
    let picture = |(step, number): (Step, usize)| {
        let [title, note] = step.captions(number);
        IN_SOLUTION.picture(title, step.well, IN_SOLUTION.landing(step)).with_note(note)
    };
    let mut pictures: Vec<Picture> = best_line(start).into_iter().zip(1..).map(picture).collect();
    if pictures.is_empty() {
        pictures.push(IN_SOLUTION.picture("", start, html! {}));
    }
    Frame::new(caption, pictures)
}

/// Draws one turn. `well` is the board after the turn, and `step` the piece given in it, if any.
pub(super) fn turn(well: Well, step: Option<Step>, failed: bool) -> Vec<Picture> {
    let scale = IN_REPLAY;
    let Some(step) = step else {
        let (left, top) = scale.corner(0, SIDE - 1);
        let around = fault_outline(left - 6, top - 6, scale.span() + 12);
        let board = scale.picture("Board", well, html! { @if failed { (around) } });
        return vec![board, needed("Still needed", well)];
    };
    let (cells, lift) = step.resting();
    let last = filled_cells(cells).last().filter(|_| failed);
    let cross = last.map(|(column, row)| scale.corner(column + 1, row + lift));
    let marks = html! { (scale.landing(step)) @if let Some(at) = cross { (fault_cross(at)) } };
    let landing = scale.picture(format!("Piece {}", step.piece), step.well, marks);
    let Some(after) = step.after() else {
        return vec![landing.with_note("It fits nowhere: the judge loses")];
    };
    let note = match step.cleared_rows().count() {
        0 => String::new(),
        rows => format!("Clears {}", counted(rows, "row")),
    };
    let (title, from) =
        if failed { ("Needed before this piece", step.well) } else { ("Still needed", after) };
    vec![landing.with_note(note), scale.picture("Afterwards", after, html! {}), needed(title, from)]
}

/// The first pieces of a shortest forced loss, in order.
fn needed(title: &str, well: Well) -> Picture {
    const SHOWN: usize = 9;
    const SLOT: i32 = 38;
    const FLOOR: i32 = 48;
    let line = best_line(well);
    let shapes = html! {
        @for (&Step { piece, .. }, index) in line.iter().take(SHOWN).zip(0..) {
            @let width = filled_cells(piece.cells()).map(|(x, _)| x + 1).max().unwrap_or(0);
            @let middle = index * SLOT + SLOT / 2;
            @let x = middle - MARGIN - i32::from(width) * IN_LIST.0 / 2;
            @let y = FLOOR - IN_LIST.floor();
            g color=(colour(piece)) transform={ "translate(" (x) " " (y) ")" } {
                (IN_LIST.cells("solid", piece.cells(), 0))
            }
            (label("name", (middle, FLOOR + 12), piece))
        }
    };
    let title = format!("{title}: {}", counted(line.len(), "piece"));
    let size = (SLOT * line.len().min(SHOWN) as i32, FLOOR + 22);
    let picture = match line.len() {
        0 => Picture::new("The board is safe", (1, 1), shapes)
            .with_note("No pieces can force a loss"),
        1..=SHOWN => Picture::new(title, size, shapes).with_note("One shortest way to the loss"),
        _ => Picture::new(title, size, shapes).with_note("How one shortest way to the loss begins"),
    };
    picture.with_place(Place::Beneath)
}

impl Scale {
    fn span(self) -> i32 {
        self.0 * i32::from(SIDE)
    }

    fn floor(self) -> i32 {
        self.corner(0, 0).1 + self.0
    }

    /// The top left of a cell.
    fn corner(self, column: u8, row: u8) -> (i32, i32) {
        (MARGIN + self.0 * i32::from(column), 14 + self.0 * i32::from(ROWS - 1 - row))
    }

    fn picture(self, title: impl Into<String>, well: Well, marks: Markup) -> Picture {
        let ((left, top), span) = (self.corner(0, SIDE - 1), self.span());
        let line =
            |n| format!("M{} {top}v{span}M{left} {}h{span}", left + n * self.0, top + n * self.0);
        let shapes = html! {
            rect.ground x=(left) y=(top) width=(span) height=(span) {}
            path.grid d=((0..SIDE.into()).map(line).collect::<String>()) {}
            path.grid.sky d=((0..=SIDE).map(|column| self.corner(column, ROWS - 1))
                .map(|(x, y)| format!("M{x} {y}V{top}")).collect::<String>()) {}
            path.wall d={ "M" (left - 1) " " (top) "v" (span + 1) "h" (span + 2) "V" (top) } {}
            @for column in 0..SIDE {
                (label("axis", (self.corner(column, 0).0 + self.0 / 2, self.floor() + 16), column))
            }
            (self.cells("filled", well.cells(), 0))
            (marks)
        };
        Picture::new(title, (span + 2 * MARGIN, self.floor() + 26), shapes)
            .with_place(Place::Paired)
    }

    fn landing(self, step: Step) -> Markup {
        let (cells, lift) = step.resting();
        html! {
            @for (x, y) in step.cleared_rows().map(|row| self.corner(0, row)) {
                g.late {
                    rect.cleared x=(x - 8) y=(y) width=(self.span() + 16) height=(self.0) rx="5" {}
                    path.strike d={ "M" (x - 2) " " (y + self.0 / 2) "h" (self.span() + 4) } {}
                }
            }
            g.falling color=(colour(step.piece)) { (self.cells("solid outlined", cells, lift)) }
        }
    }

    /// The cells, raised by `lift` rows.
    fn cells(self, class: &str, cells: Cells, lift: u8) -> Markup {
        let gap = (self.0 / 14).max(1);
        html! {
            @for (x, y) in filled_cells(cells).map(|(x, y)| self.corner(x, y + lift)) {
                rect class=(class) x=(x + gap) y=(y + gap) width=(self.0 - 2 * gap)
                    height=(self.0 - 2 * gap) rx=(gap + 1) {}
            }
        }
    }
}

fn colour(piece: Piece) -> &'static str {
    COLOURS[usize::from(piece.number())]
}
