//! `stickler solve tetris`: each board's verdict, and perfect play from it.

use serde_json::json;
use stickler_referee::source::Source;
use stickler_referee::tetris::{best_line, draw_line, read_boards};
use stickler_referee::text::counted;

use super::Shared;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Options {}

pub fn run(source: &Source, _: &Options, shared: &Shared) -> anyhow::Result<Status> {
    let boards = read_boards(source)?;
    if shared.json {
        let answer = |&well| {
            let line = best_line(well);
            let piece = line.first().map(|step| step.piece.number());
            json!({ "forced_loss_in": piece.map(|_| line.len()), "piece": piece })
        };
        say!("{}", json!({ "boards": boards.iter().map(answer).collect::<Vec<_>>() }))?;
        return Ok(Status::Success);
    }
    for (&well, number) in boards.iter().zip(1..) {
        let line = best_line(well);
        let verdict = match line.first() {
            Some(first) => {
                format!(
                    "forced loss in {}, starting with piece {}",
                    counted(line.len(), "piece"),
                    first.piece
                )
            }
            None => "safe: the judge can survive for ever, so the answer is -1".to_owned(),
        };
        let gap = if number == 1 { "" } else { "\n" };
        say!("{gap}board {number}: {verdict}\n\n{}", draw_line(well, &line).trim_end())?;
    }
    Ok(Status::Success)
}
