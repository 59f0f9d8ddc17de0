//! The sentences that the dialogue and the screen have in common.

use itertools::Itertools;
use stickler_games::tenten::{Outcome, Position};
use stickler_referee::text::counted;

use super::hint::Hint;
use super::solitaire::{Dropped, End, Refusal, Solitaire};

pub const SCORING: &str = "A drop scores a point a dot. Full rows and columns are cleared, \
    for 10, 30, 60… more points when one, two, three… go at once.";

/// Describes what a drop earns: `13 points, clearing row 4`.
pub fn gain(outcome: Outcome) -> String {
    let lines = [listed("row", outcome.rows()), listed("column", outcome.columns())];
    let lines = lines.into_iter().flatten().join(" and ");
    let clearing = if lines.is_empty() { "" } else { ", clearing " };
    format!("{}{clearing}{lines}", points(outcome.points()))
}

pub fn dropped(position: Position, outcome: Outcome) -> String {
    format!("Dropped at {position} for {}.", gain(outcome))
}

pub fn refused(game: &Solitaire, slot: usize, position: Position, refusal: Refusal) -> String {
    match refusal {
        Refusal::NoRoom(cause) => format!("Cannot drop at {position}: {cause}."),
        Refusal::EmptySlot => empty_slot(game, slot),
    }
}

pub fn empty_slot(game: &Solitaire, slot: usize) -> String {
    let held = game.hand().map(|(slot, _)| slot + 1).join(" or ");
    format!("There is no block {} in hand; choose {held}.", slot + 1)
}

pub fn undone(dropped: Option<&Dropped>) -> String {
    let taken_back = dropped.map(|dropped| format!("Took back the drop at {}.", dropped.position));
    taken_back.unwrap_or_else(|| "There is nothing to undo.".to_owned())
}

pub fn hint(game: &Solitaire, hint: Option<Hint>) -> String {
    let Some(Hint { slot, position, blocks, points: total }) = hint else {
        return "The solver found no drop.".to_owned();
    };
    let block = if game.hand_size() == 1 { "drop".into() } else { format!("block {}", slot + 1) };
    let over = if blocks == 1 { String::new() } else { format!(" over {blocks} blocks") };
    format!("Hint: {block} at {position}, for {}{over}.", points(total))
}

pub fn game_over(game: &Solitaire, end: End) -> &'static str {
    match end {
        End::OutOfBlocks => "Game over: every block has been dropped.",
        End::NothingFits if game.hand_size() == 1 => "Game over: the next block fits nowhere.",
        End::NothingFits => "Game over: no block in hand fits anywhere.",
    }
}

/// What stays on the terminal after a game.
pub fn summary(game: &Solitaire) -> String {
    let (blocks, lines) = (counted(game.drops(), "block"), counted(game.lines(), "line"));
    let seed = game.seed().map(|seed| format!("\nSeed: {seed}")).unwrap_or_default();
    format!("{blocks} dropped, {lines} cleared.{seed}\nFinal score: {}", game.score())
}

fn points(points: u64) -> String {
    counted(points as usize, "point")
}

/// `row 4` or `rows 1, 2`.
fn listed(noun: &str, numbers: impl Iterator<Item = i32>) -> Option<String> {
    let numbers: Vec<String> = numbers.map(|number| number.to_string()).collect();
    let plural = if numbers.len() == 1 { "" } else { "s" };
    (!numbers.is_empty()).then(|| format!("{noun}{plural} {}", numbers.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_names_every_line_that_it_clears() {
        let gain_of = |filled, name| {
            gain(Solitaire::of(3, filled, name, 1).drop_block(0, Position::new(1, 1)).unwrap())
        };
        assert_eq!(gain_of(&[], "single"), "1 point");
        let filled = [(3, 1), (3, 2), (1, 3)];
        assert_eq!(gain_of(&filled, "square2"), "64 points, clearing rows 1, 2 and column 1");
    }
}
