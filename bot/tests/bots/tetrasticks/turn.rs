//! The judge's side of a turn.

use stickler_games::tetrasticks::Position;

/// What the judge sends in `position`.
pub fn text(position: &Position) -> String {
    let ids: Vec<String> = position.remaining().iter().map(|piece| piece.to_string()).collect();
    let placed: String = position.moves().iter().map(|placed| format!("{placed}\n")).collect();
    format!("{}\n{}\n{}\n{placed}", ids.len(), ids.join(" "), position.moves().len())
}
