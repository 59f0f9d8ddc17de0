//! Tetrasticks: the rules and the solver against published counts and a naive model.

mod naive;
mod notation;
mod rules;
mod solver;

use stickler_games::tetrasticks::{Move, Piece, Pieces, Position};

fn parse(text: &str) -> Move {
    text.parse().unwrap()
}

fn position(left_out: Piece, glued: &[&str]) -> Position {
    let mut position = Position::new(Pieces::ALL.without(left_out));
    glued.iter().for_each(|text| position.play(parse(text)).unwrap());
    position
}

/// Every well-formed move, on the board or not.
fn every_move() -> impl Iterator<Item = Move> {
    let spell =
        |piece, n| parse(&format!("{piece} {} {} {} {}", n % 2, n / 2 % 4, n / 8 % 6, n / 48));
    Piece::ALL.into_iter().flat_map(move |piece| (0..288).map(move |n| spell(piece, n)))
}
