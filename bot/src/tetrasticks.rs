//! The Tetrasticks bot: solves the whole board on the first turn, then plays that plan one piece a
//! turn.
//!
//! A turn is the number of remaining pieces, a line of their IDs, the number of placed pieces, and
//! one move per placed piece. Each turn is read afresh, and if the plan no longer fits it the bot
//! solves again.

use std::io::{BufRead, Write};

use stickler_games::tetrasticks::{Move, Piece, Pieces, Position, TILING_PIECES, solve};

use crate::Error;
use crate::input::Input;

/// Answers turns until the input ends.
pub fn play(input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
    let mut input = Input::new(input);
    let mut plan = Vec::new();
    while input.has_turn()? {
        let position = read_turn(&mut input)?;
        if !finishes(&plan, &position) {
            plan = solve(&position)
                .ok_or_else(|| input.error("the remaining pieces cannot finish this board"))?;
        }
        writeln!(output, "{}", plan.remove(0))?;
        output.flush()?;
    }
    Ok(())
}

fn finishes(plan: &[Move], position: &Position) -> bool {
    let mut position = position.clone();
    plan.iter().all(|&next| position.play(next).is_ok()) && position.remaining().is_empty()
}

/// Reads a position that has at least one piece remaining.
fn read_turn(input: &mut Input<impl BufRead>) -> Result<Position, Error> {
    let remaining = read_remaining(input)?;
    let placed = input.number("the number of placed pieces", 0..=TILING_PIECES)?;
    if placed + remaining.len() != TILING_PIECES {
        let cause = format!(
            "{placed} placed and {} remaining; expected {TILING_PIECES} in all",
            remaining.len()
        );
        return Err(input.error(cause));
    }

    // The piece left out is known only after the last move, so a scratch board checks each at its
    // own line.
    let mut board = Position::new(Pieces::ALL);
    for _ in 0..placed {
        let next: Move =
            input.line("a placed piece")?.parse().map_err(|error| input.error(error))?;
        let piece = next.piece();
        if remaining.contains(piece) || !board.remaining().contains(piece) {
            return Err(input.error(format_args!("{piece} is listed twice")));
        }
        board.play(next).map_err(|illegal| input.error(illegal))?;
    }
    Ok(board.restricted_to(remaining))
}

fn read_remaining(input: &mut Input<impl BufRead>) -> Result<Pieces, Error> {
    let count = input.number("the number of remaining pieces", 1..=TILING_PIECES)?;
    let mut pieces = Pieces::default();
    for id in input.line("the remaining pieces")?.split_whitespace() {
        let piece: Piece = id.parse().map_err(|error| input.error(error))?;
        if pieces.contains(piece) {
            return Err(input.error(format_args!("{piece} is listed twice")));
        }
        pieces = pieces.with(piece);
    }
    if pieces.len() != count {
        return Err(
            input.error(format_args!("the number of IDs is {}; expected {count}", pieces.len()))
        );
    }
    Ok(pieces)
}
