//! Wells for the terminal:
//!
//! ```text
//!        []
//! │██████[]│<     ██  a filled cell
//! │· · · ██│      []  the piece where it lands, or over a well that has no room for it
//! │· · · · │      <   a row that it clears
//! │· · · · │
//! └0─1─2─3─┘
//! ```

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use stickler_games::tetris::{SIDE, Well};

use super::step::Step;

const PIECE: Style = AnsiColor::Cyan.on_default().bold();
const FAINT: Style = Style::new().dimmed();

/// The characters in each line of a panel.
const WIDTH: usize = 12;
const PANELS_IN_A_ROW: usize = 6;

/// Draws `well` with the piece of `step` in it. If rows clear, the resulting well stands beside it.
pub(super) fn draw(well: Well, step: Option<Step>) -> String {
    let mut panels = vec![panel(well, step)];
    let clearing = step.filter(|step| step.cleared_rows().next().is_some());
    panels.extend(clearing.and_then(Step::after).map(|after| panel(after, None)));
    side_by_side(&panels)
}

/// Draws a game from `start`: one panel for each piece, with the judge's reply under it.
pub fn draw_line(start: Well, steps: &[Step]) -> String {
    if steps.is_empty() {
        return draw(start, None);
    }
    let captioned = |(step, number): (&Step, usize)| {
        let mut lines = panel(step.well, Some(*step));
        lines.extend(step.captions(number).map(|caption| format!("{caption:WIDTH$}")));
        lines
    };
    let panels: Vec<_> = steps.iter().zip(1..).map(captioned).collect();
    panels.chunks(PANELS_IN_A_ROW).map(side_by_side).join("\n")
}

/// One well as lines of equal width, top line first.
fn panel(well: Well, step: Option<Step>) -> Vec<String> {
    let piece = step.map(Step::resting);
    let cleared: Vec<u8> = step.into_iter().flat_map(Step::cleared_rows).collect();
    let cell = |column, row: u8| match piece {
        Some((cells, lift)) if row >= lift && cells.contains(column, row - lift) => {
            format!("{PIECE}[]{PIECE:#}")
        }
        _ if well.cells().contains(column, row) => "██".to_owned(),
        _ if row < SIDE => format!("{FAINT}·{FAINT:#} "),
        _ => "  ".to_owned(),
    };
    let line = |row| {
        let wall = if row < SIDE { '│' } else { ' ' };
        let mark = if cleared.contains(&row) { '<' } else { ' ' };
        let cells: String = (0..SIDE).map(|column| cell(column, row)).collect();
        format!("{wall}{cells}{wall}{mark} ")
    };
    let height = piece.map_or(0, |(cells, lift)| cells.height() + lift).max(SIDE);
    (0..height).rev().map(line).chain(["└0─1─2─3─┘  ".to_owned()]).collect()
}

/// Joins the panels horizontally, with their bottom lines level.
fn side_by_side(panels: &[Vec<String>]) -> String {
    let height = panels.iter().map(Vec::len).max().unwrap_or(0);
    let blank = " ".repeat(WIDTH);
    let line = |from_bottom| {
        let mut parts = panels.iter().map(|it| it.iter().nth_back(from_bottom).unwrap_or(&blank));
        parts.join(" ").trim_end().to_owned() + "\n"
    };
    (0..height).rev().map(line).collect()
}
