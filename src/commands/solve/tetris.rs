//! `stickler solve tetris`: each board's verdict, and perfect play from it.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde::Serializer;
use serde_json::json;
use stickler_referee::tetris::{Step, best_line, draw_line, picture, read_boards};
use stickler_referee::text::counted;

use super::shared::Shared;
use crate::console;
use crate::status::Status;

/// The most boards in an SVG file.
const DRAWN_BOARDS: usize = 50;

#[derive(clap::Args)]
pub struct Options {
    /// The position; - is standard input
    file: PathBuf,
}

pub fn run(options: &Options, shared: &Shared) -> anyhow::Result<Status> {
    let boards = read_boards(&shared.read(&options.file)?)?;
    shared.draw(|| {
        if boards.len() > DRAWN_BOARDS {
            console::warn(format_args!("the drawing holds only the first {DRAWN_BOARDS} boards"));
        }
        let frame = |(&well, number)| picture::solution(&heading(number, &best_line(well)), well);
        boards.iter().zip(1..).take(DRAWN_BOARDS).map(frame).collect()
    })?;
    if shared.json {
        let answer = |&well| {
            let line = best_line(well);
            let piece = line.first().map(|step| step.piece.number());
            json!({ "forced_loss_in": piece.map(|_| line.len()), "piece": piece })
        };
        // Answers are streamed, since a million would take over a gigabyte as one JSON value.
        let mut stdout = BufWriter::new(io::stdout().lock());
        write!(stdout, r#"{{"boards":"#)?;
        let mut list = serde_json::Serializer::new(&mut stdout);
        list.collect_seq(boards.iter().map(answer)).map_err(io::Error::from)?;
        writeln!(stdout, "}}").and_then(|()| stdout.flush())?;
        return Ok(Status::Success);
    }
    for (&well, number) in boards.iter().zip(1..) {
        let line = best_line(well);
        let gap = if number == 1 { "" } else { "\n" };
        say!("{gap}{}\n\n{}", heading(number, &line), draw_line(well, &line).trim_end())?;
    }
    Ok(Status::Success)
}

/// The verdict on the board whose perfect play is `line`.
fn heading(number: usize, line: &[Step]) -> String {
    let verdict = match (line.first(), counted(line.len(), "piece")) {
        (Some(step), pieces) => {
            format!("forced loss in {pieces}, starting with piece {}", step.piece)
        }
        (None, _) => "safe: the judge can survive for ever, so the answer is -1".to_owned(),
    };
    format!("board {number}: {verdict}")
}
