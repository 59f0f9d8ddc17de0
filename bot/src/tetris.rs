//! The Tetris bot: solves the whole game at start-up, then always gives the piece that makes the
//! judge lose soonest.
//!
//! A board is four lines. The bot answers `-1` if the judge can survive for ever. Otherwise it
//! gives a piece, reads the drop, and goes on until the judge says `-1 -1`. Each piece is chosen
//! for the board as it stands, so a poor drop shortens the game. A board of stars ends the run.

use std::io::{BufRead, Write};

use stickler_games::tetris::{Drop, Piece, Row, Solution, Well};

use crate::Error;
use crate::input::Input;

const CLOSING_ROW: &str = "****";

/// Plays boards until the closing one, or the end of the input.
pub fn play(input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
    let solution = Solution::compute();
    let mut input = Input::new(input);
    while let Some(mut well) = read_board(&mut input)? {
        loop {
            let piece = solution.best_piece(well);
            writeln!(output, "{}", piece.map_or(-1, |piece| i16::from(piece.number())))?;
            output.flush()?;
            let Some(piece) = piece else { break };
            let Some(next) = read_drop(&mut input, well, piece)? else { break };
            well = next;
        }
    }
    Ok(())
}

/// The next board, or `None` when the run is over.
fn read_board(input: &mut Input<impl BufRead>) -> Result<Option<Well>, Error> {
    if !input.has_turn()? {
        return Ok(None);
    }
    let mut rows = [Row::default(); 4];
    let mut closing = false;
    for (index, row) in rows.iter_mut().enumerate() {
        let line = input.line("a row of the board")?;
        closing |= index == 0 && line == CLOSING_ROW;
        if !closing {
            *row = line.parse().map_err(|error| input.error(error))?;
        } else if line != CLOSING_ROW {
            return Err(input.error("a board that starts with a full row must be all stars"));
        }
    }
    Ok((!closing).then(|| Well::from_rows(rows)))
}

/// The well after the judge's drop of `piece`, or `None` if the judge gives up.
fn read_drop(
    input: &mut Input<impl BufRead>,
    well: Well,
    piece: Piece,
) -> Result<Option<Well>, Error> {
    let line = input.line("the judge's drop")?;
    let drop = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["-1", "-1"] => return Ok(None),
        [column, rotations] => column.parse().ok().zip(rotations.parse().ok()),
        _ => None,
    };
    let (column, rotations) =
        drop.ok_or_else(|| input.error("expected a column and a rotation, or -1 -1"))?;
    let next = Drop::new(piece, column, rotations).and_then(|drop| well.after(drop));
    next.map(Some).ok_or_else(|| {
        input.error(format_args!(
            "piece {piece} does not fit in column {column} at rotation {rotations}"
        ))
    })
}
