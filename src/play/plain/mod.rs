//! The game as a dialogue: show the score, the block and the board, then ask for a position until
//! a legal one is given. Everything goes to stdout, so that a transcript reads in order.

mod lines;
mod reply;

use std::io::{self, BufReader, Read, Write};

use anyhow::Context;
use stickler_games::tenten::Position;
use stickler_referee::interrupt;
use stickler_referee::tenten::draw;

use super::hint::HintSearch;
use super::inbox::Inbox;
use super::messages;
use super::solitaire::Solitaire;
use crate::status::Status;
use lines::Line;
use reply::Reply;
pub use reply::position;

/// Plays until the game or the input ends. `typed` says that a terminal echoes the input.
pub fn play(
    game: &mut Solitaire,
    input: impl Read + Send + 'static,
    typed: bool,
) -> anyhow::Result<Status> {
    interrupt::watch()?;
    let mut input = BufReader::new(input);
    let inbox = Inbox::of(move || lines::read(&mut input));
    let size = game.board().size();
    let seed = game.seed().map(|seed| format!(", seed {seed}")).unwrap_or_default();
    say!("1010 on a {size}x{size} board{seed}.\n{}", instructions(game))?;
    loop {
        say!("\n{}", turn(game))?;
        if let Some(end) = game.end() {
            say!("{}", messages::game_over(game, end))?;
            return Ok(Status::Success);
        }
        // Asks until a reply changes the game.
        let mut changed = false;
        while !changed {
            let reply = match ask(game, &inbox, typed)? {
                Line::Text(text) => Reply::parse(&text, game.hand_size()),
                Line::TooLong => Err(lines::too_long()),
                Line::End => Ok(Reply::Quit),
            };
            let answer;
            (answer, changed) = match reply {
                Ok(Reply::Drop { slot, position }) => drop_block(game, slot, position),
                Ok(Reply::Undo) => {
                    let undone = game.undo();
                    (messages::undone(undone.as_ref()), undone.is_some())
                }
                Ok(Reply::Hint) => (messages::hint(game, HintSearch::start(game).answer()), false),
                Ok(Reply::Help) => {
                    (format!("{}\n{}", instructions(game), messages::SCORING), false)
                }
                Ok(Reply::Quit) if interrupt::requested() => return Ok(Status::Interrupted),
                Ok(Reply::Quit) => return Ok(Status::Success),
                Err(cause) => (format!("Not understood: {cause}."), false),
            };
            say!("{answer}")?;
        }
    }
}

/// Prompts and waits for a line. A signal counts as the end of input.
fn ask(game: &Solitaire, inbox: &Inbox<Line>, typed: bool) -> anyhow::Result<Line> {
    let prompt = match game.hand_size() {
        1 => "Position (column,row):",
        _ => "Block and position (block column,row):",
    };
    // If no terminal will echo the player's Enter, the prompt must end its own line.
    write!(io::stdout(), "{prompt}{}", if typed { ' ' } else { '\n' })?;
    io::stdout().flush()?;
    let mut line = None;
    while line.is_none() && !interrupt::requested() {
        line = inbox.wait().context("the input cannot be read")?;
    }
    let line = line.unwrap_or(Line::End);
    if typed && line == Line::End {
        say!("")?;
    }
    Ok(line)
}

/// Tries a drop, and returns a message and whether it was made. `slot` may be left out if only one
/// block is in hand.
fn drop_block(game: &mut Solitaire, slot: Option<usize>, position: Position) -> (String, bool) {
    let held: Vec<usize> = game.hand().map(|(slot, _)| slot).collect();
    let slot = match (slot, &held[..]) {
        (Some(slot), _) | (None, &[slot]) => slot,
        (None, _) => {
            let (first, Position { column, row }) = (held[0] + 1, position);
            let hint = format!("Which block? Put its number first, as in {first} {column},{row}.");
            return (hint, false);
        }
    };
    let picture = game.block(slot).map(|block| draw::drop(game.board(), block, position));
    match game.drop_block(slot, position) {
        Ok(outcome) => {
            // The next turn's board shows the block, unless lines have taken some of it away.
            let picture = picture.filter(|_| outcome.lines() > 0).map(|p| format!("\n{p}"));
            (messages::dropped(position, outcome) + &picture.unwrap_or_default(), true)
        }
        Err(refusal) => (messages::refused(game, slot, position, refusal), false),
    }
}

fn instructions(game: &Solitaire) -> String {
    let example = match game.hand_size() {
        1 => "Type the column and row for the block's anchor, as in 2,3.",
        _ => "Type a block's number, then the column and row for its anchor, as in 1 2,3.",
    };
    format!(
        "{example}\nThe anchor is drawn as @, or as + if it is off the block.\n\
         You may also type hint, undo, help or quit."
    )
}

/// The score, the blocks in hand and the board.
fn turn(game: &Solitaire) -> String {
    let titled = |(slot, block)| {
        let title = match game.hand_size() {
            1 => "Next block:".to_owned(),
            _ if game.fits(slot) => format!("Block {}:", slot + 1),
            _ => format!("Block {} (no room):", slot + 1),
        };
        format!("{title}\n{}", draw::block(block))
    };
    let blocks: Vec<String> = game.hand().map(titled).collect();
    let hand = if blocks.is_empty() { String::new() } else { draw::side_by_side(&blocks) + "\n" };
    format!("Score: {}\n{hand}Board:\n{}", game.score(), draw::board(game.board()))
}
