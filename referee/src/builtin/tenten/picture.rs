//! 1010 in SVG: a board, a drop on it with the lines that it clears, and blocks still to come.

use std::fmt::Write;

use maud::{Markup, html};
use stickler_games::tenten::{Block, Board, IllegalDrop, Outcome, Position};

use super::question::{Question, Solution, Step};
use crate::builtin::picture::{Frame, Mark, Picture, Place, fault_cross, fault_outline, label};
use crate::io::text::counted;

const BLOCK_COLOUR: &str = "#3fb1e8";
/// The room on each side of a board, for its numbers and for dots that miss it.
const MARGIN: i32 = 28;
/// The most drops in the picture of a solution.
const SOLUTION_DROPS: usize = 60;

/// Draws a picture for each drop of `solution`, and then the final board.
pub fn solution(caption: &str, question: &Question, solution: &Solution) -> Frame {
    let Solution { moves, board: after, .. } = solution;
    let steps = question.steps(moves.iter().copied()).take(SOLUTION_DROPS);
    let mut pictures: Vec<Picture> = steps.map(|step| drop("Block", &step, false)).collect();
    let note = match moves.len() - pictures.len() {
        0 => String::new(),
        rest => format!("after {}", counted(rest, "more drop")),
    };
    let title = if moves.is_empty() { "The board" } else { "The board afterwards" };
    pictures.push(board(title, after, None).with_note(note));
    Frame::new(caption, pictures)
}

pub(super) fn legend() -> Vec<Mark> {
    let cell = |class| html! { path class=(class) color=(BLOCK_COLOUR) d="M-12-12h24v24h-24z" {} };
    vec![
        (cell("filled"), "filled before"),
        (cell("solid outlined"), "the block dropped"),
        (html! { (cell("solid")) circle.anchor r="5" {} }, "its anchor, at the position given"),
        (html! { (cell("cleared")) path.strike d="M-9 0H9" {} }, "a line that it clears"),
        (cell("illegal tinted"), "illegal or wrong cells"),
        (fault_cross((0, 0)), "the first mistake"),
    ]
}

/// Draws a board. If `wrong` is given, its cells are outlined and the first gets a cross. An empty
/// list marks the board as a whole.
pub(super) fn board(title: &str, board: &Board, wrong: Option<&[Position]>) -> Picture {
    let grid = Grid::of(board);
    let marks = html! {
        @if let Some(cells @ [first, ..]) = wrong {
            @let near = cells.iter().filter(|&&cell| grid.is_near(cell));
            path.illegal.tinted d=(squares(near.map(|&cell| grid.corner(cell)), grid.cell)) {}
            (fault_cross(grid.nearest(*first)))
        } @else if wrong.is_some() {
            (fault_outline(MARGIN - 4, MARGIN - 4, grid.span() + 8))
        }
    };
    grid.picture(title, board, marks)
}

/// Draws the block on the board before any line is cleared. An illegal drop always gets a cross,
/// and a legal drop gets one if `wrong` is set.
pub(super) fn drop(whose: &str, step: &Step, wrong: bool) -> Picture {
    let Step { number, block, position, ref before, outcome, total } = *step;
    let grid = Grid::of(before);
    let cells = block.cells_at(position).filter(|&cell| grid.is_near(cell));
    let dots = squares(cells.map(|cell| grid.corner(cell)), grid.cell);
    let (note, cross) = match outcome {
        Ok(outcome) => (scored(outcome, total), block.cells_at(position).last().filter(|_| wrong)),
        Err(IllegalDrop::OffBoard { cell, .. }) => ("Illegal: off the board".into(), Some(cell)),
        Err(IllegalDrop::Filled { cell, .. }) => ("Illegal: on a filled cell".into(), Some(cell)),
    };
    let anchor = grid.is_near(position).then(|| grid.nearest(position));
    let marks = html! {
        @if let Ok(outcome) = outcome { (grid.cleared(outcome)) }
        g.fresh color=(BLOCK_COLOUR) {
            @if outcome.is_ok() { path.solid.outlined d=(dots) {} }
            @else { path.illegal.tinted d=(dots) {} }
            @if let Some((x, y)) = anchor {
                circle.anchor cx=(x) cy=(y) r=((grid.cell / 8).max(2)) {}
            }
        }
        @if let Some(cell) = cross { (fault_cross(grid.nearest(cell))) }
    };
    grid.picture(&format!("{whose} {number} at {position}"), before, marks).with_note(note)
}

fn scored(outcome: Outcome, total: u64) -> String {
    match outcome.lines() {
        0 => format!("+{}, total {total}", outcome.points()),
        lines => format!("+{} with {}, total {total}", outcome.points(), counted(lines, "line")),
    }
}

/// Draws the first few `blocks`, numbered from `first`.
pub(super) fn queue(blocks: &[Block], first: usize) -> Picture {
    const SHOWN: usize = 5;
    const SLOT: i32 = 64;
    let shapes = html! {
        @for (block, index) in blocks.iter().take(SHOWN).zip(0..) {
            @let (width, height) = (block.width() as i32, block.height() as i32);
            @let cell = ((SLOT - 8) / width.max(height)).min(11);
            @let middle = index * SLOT + SLOT / 2;
            (label("axis", (middle, 10), first + index as usize))
            @if cell == 0 { (label("name", (middle, 32), "huge")) } @else {
                @let (left, top) = (middle - width * cell / 2, block.corner().up + height - 1);
                @let dots = block.dots().iter().map(|dot| {
                    (left + (dot.right - block.corner().right) * cell, 22 + (top - dot.up) * cell)
                });
                path.solid color=(BLOCK_COLOUR) d=(squares(dots, cell)) {}
            }
        }
    };
    let size = (SLOT * blocks.len().clamp(1, SHOWN) as i32, SLOT + 16);
    Picture::new(format!("{} to come", counted(blocks.len(), "block")), size, shapes)
        .with_place(Place::Beneath)
}

/// A path around each square with one of these top left corners.
fn squares(corners: impl Iterator<Item = (i32, i32)>, cell: i32) -> String {
    let side = (cell - 1 - cell / 20).max(1);
    let inset = (cell - side) / 2;
    corners.map(|(x, y)| format!("M{} {}h{side}v{side}h-{side}z", x + inset, y + inset)).collect()
}

/// Where the cells of a board lie.
#[derive(Clone, Copy)]
struct Grid {
    size: i32,
    /// The side of a cell in pixels.
    cell: i32,
}

impl Grid {
    fn of(board: &Board) -> Grid {
        let size = board.size() as i32;
        Grid { size, cell: (320 / size).clamp(5, 48) }
    }

    fn span(self) -> i32 {
        self.size * self.cell
    }

    /// Whether the cell is on the board or in its margin.
    fn is_near(self, Position { column, row }: Position) -> bool {
        let rings = 1 + (MARGIN - self.cell).max(0) / self.cell;
        [column, row].iter().all(|place| (1 - rings..=self.size + rings).contains(place))
    }

    /// The top left of a cell that [is near](Grid::is_near).
    fn corner(self, Position { column, row }: Position) -> (i32, i32) {
        (MARGIN + (column - 1) * self.cell, MARGIN + (self.size - row) * self.cell)
    }

    /// The centre of any cell, or the point of the margin that is nearest to it.
    fn nearest(self, Position { column, row }: Position) -> (i32, i32) {
        let [column, row] = [column, row].map(|place| place.clamp(-MARGIN, self.size + MARGIN));
        let (x, y) = self.corner(Position { column, row });
        let centre =
            |edge: i32| (edge + self.cell / 2).clamp(MARGIN / 2, self.span() + MARGIN * 3 / 2);
        (centre(x), centre(y))
    }

    fn picture(self, title: &str, board: &Board, marks: Markup) -> Picture {
        let (span, side) = (self.span(), self.span() + 2 * MARGIN);
        let line = |n| format!("M{0} {MARGIN}v{span}M{MARGIN} {0}h{span}", MARGIN + n * self.cell);
        let stride = [1, 2, 5].into_iter().find(|stride| stride * self.cell >= 24).unwrap_or(10);
        let shapes = html! {
            rect.ground x=(MARGIN) y=(MARGIN) width=(span) height=(span) {}
            @for runs in self.runs(board) { path.runs stroke-width=(self.cell) d=(runs) {} }
            path.seams stroke-width=(1 + self.cell / 20)
                d=((0..=self.size).map(line).collect::<String>()) {}
            @for number in (stride..=self.size).step_by(stride as usize) {
                @let (x, y) = self.nearest(Position::new(number, number));
                (label("axis", (x, MARGIN + span + 14), number))
                (label("axis", (MARGIN - 14, y), number))
            }
            (marks)
        };
        // At half of a narrow screen, the cells of a larger board would be too small to count.
        let place = if self.size <= 6 { Place::Paired } else { Place::Free };
        Picture::new(title, (side, side), shapes).with_place(place)
    }

    /// For each column, a path with a line along each run of filled cells. One drop changes few of
    /// these paths, and a replay stores only changes, so long replays of large boards stay small.
    fn runs(self, board: &Board) -> Vec<String> {
        let mut columns = vec![String::new(); board.size()];
        let cells: Vec<Position> = board.filled().collect();
        for run in cells.chunk_by(|a, b| a.column == b.column && a.row + 1 == b.row) {
            let (x, y) = self.corner(run[run.len() - 1]);
            let (x, length) = (f64::from(2 * x + self.cell) / 2.0, run.len() as i32 * self.cell);
            let _ = write!(columns[run[0].column as usize - 1], "M{x} {y}v{length}");
        }
        columns
    }

    /// A band over each line that a drop clears.
    fn cleared(self, outcome: Outcome) -> Markup {
        let (span, cell) = (self.span(), self.cell);
        let rows = outcome.rows().map(|row| (Position::new(1, row), (span, cell)));
        let columns =
            outcome.columns().map(|column| (Position::new(column, self.size), (cell, span)));
        html! {
            @for (first, (width, height)) in rows.chain(columns) {
                @let (x, y) = self.corner(first);
                g.late {
                    rect.cleared x=(x) y=(y) width=(width) height=(height) rx="3" {}
                    path.strike d={
                        "M" (x + cell / 2) " " (y + cell / 2) "l" (width - cell) " " (height - cell)
                    } {}
                }
            }
        }
    }
}
