//! The game as a dialogue: show the score, the block and the board, then ask for a position until
//! a right one comes. All of it goes to stdout, so a transcript reads in order.

mod lines;
mod reply;

use std::io::{self, BufReader, Read, Write};

use anyhow::Context;
use stickler_games::tenten::Position;
use stickler_referee::interrupt;
use stickler_referee::tenten::draw;

use super::hint::Thinking;
use super::inbox::Inbox;
use super::solitaire::Refusal;
use super::{Solitaire, words};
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
    let dialogue = Dialogue { inbox: Inbox::of(move || lines::read(&mut input)), typed };
    let size = game.board().size();
    let seed = game.seed().map(|seed| format!(", seed {seed}")).unwrap_or_default();
    say!("1010 on a {size}x{size} board{seed}.\n{}", instructions(game))?;
    loop {
        say!("\n{}", turn(game))?;
        if let Some(end) = game.end() {
            say!("{}", words::game_over(game, end))?;
            return Ok(Status::Success);
        }
        if !dialogue.take_turn(game)? {
            return Ok(if interrupt::requested() { Status::Interrupted } else { Status::Success });
        }
    }
}

struct Dialogue {
    inbox: Inbox<Line>,
    typed: bool,
}

impl Dialogue {
    /// Asks until a reply changes the game. False if the player has left instead.
    fn take_turn(&self, game: &mut Solitaire) -> anyhow::Result<bool> {
        loop {
            let reply = match self.ask(game)? {
                Line::Text(text) => Reply::parse(&text, game.hand_size()),
                Line::TooLong => Err(lines::too_long()),
                Line::End => return Ok(false),
            };
            let (answer, changed) = match reply {
                Ok(Reply::Drop { slot, position }) => match drop_block(game, slot, position) {
                    Ok(told) => (told, true),
                    Err(why) => (why, false),
                },
                Ok(Reply::Undo) => {
                    let undone = game.undo();
                    (words::undone(undone.as_ref()), undone.is_some())
                }
                Ok(Reply::Hint) => (words::hint(game, Thinking::about(game).answer()), false),
                Ok(Reply::Help) => (format!("{}\n{}", instructions(game), words::SCORING), false),
                Ok(Reply::Quit) => return Ok(false),
                Err(cause) => (format!("Not understood: {cause}."), false),
            };
            say!("{answer}")?;
            if changed {
                return Ok(true);
            }
        }
    }

    /// Prompts and waits for a line. A signal counts as the end of input.
    fn ask(&self, game: &Solitaire) -> anyhow::Result<Line> {
        let prompt = match game.hand_size() {
            1 => "Position (column,row):",
            _ => "Block and position (block column,row):",
        };
        // Where no echo will end the prompt's line, it is ended here.
        write!(io::stdout(), "{prompt}{}", if self.typed { ' ' } else { '\n' })?;
        io::stdout().flush()?;
        let mut line = None;
        while line.is_none() && !interrupt::requested() {
            line = self.inbox.wait().context("the input cannot be read")?;
        }
        let line = line.unwrap_or(Line::End);
        if self.typed && line == Line::End {
            say!("")?;
        }
        Ok(line)
    }
}

/// Tells what the drop did, or why it was not made. The last block in hand needs no `slot`.
fn drop_block(
    game: &mut Solitaire,
    slot: Option<usize>,
    position: Position,
) -> Result<String, String> {
    let held: Vec<usize> = game.hand().map(|(slot, _)| slot).collect();
    let slot = match (slot, &held[..]) {
        (Some(slot), _) | (None, &[slot]) => slot,
        (None, _) => {
            let (first, Position { column, row }) = (held[0] + 1, position);
            return Err(format!(
                "Which block? Put its number first, as in {first} {column},{row}."
            ));
        }
    };
    let picture = game.block(slot).map(|block| draw::drop(game.board(), block, position));
    match game.drop_block(slot, position) {
        Ok(outcome) => {
            // The next turn's board shows the block, unless lines have taken some of it away.
            let picture = picture.filter(|_| outcome.lines() > 0).map(|p| format!("\n{p}"));
            Ok(words::dropped(position, outcome) + &picture.unwrap_or_default())
        }
        Err(Refusal::NoRoom(cause)) => Err(words::no_room(position, cause)),
        Err(Refusal::EmptySlot) => Err(words::empty_slot(game, slot)),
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
