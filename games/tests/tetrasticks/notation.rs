//! Reading and writing pieces and moves.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stickler_games::tetrasticks::{Move, ParseMoveError, Piece};

use super::{every_move, parse};

#[test]
fn every_move_reads_back_as_itself() {
    for spelling in every_move() {
        assert_eq!(parse(&spelling.to_string()), spelling);
    }
}

#[test]
fn a_piece_is_exactly_one_of_sixteen_capital_letters() {
    let pieces: Vec<Piece> = ('\0'..='\u{17f}').filter_map(|id| Piece::try_from(id).ok()).collect();
    assert_eq!(pieces, Piece::ALL);
    for piece in Piece::ALL {
        assert_eq!(piece.to_string(), format!("{piece:?}"));
    }
    assert!("".parse::<Piece>().is_err() && "FH".parse::<Piece>().is_err());
}

#[test]
fn signs_and_leading_zeros_are_numbers() {
    assert_eq!(parse("R +1 03 -0 000000000000005"), parse("R 1 3 0 5"));
}

#[test]
fn a_malformed_move_names_its_field_what_was_found_and_what_was_expected() {
    let parts = "expected 5 between single spaces: ID FLIP ROTATIONS ROW COLUMN";
    for (text, message) in [
        ("", format!("found 1 part; {parts}")),
        ("R 1 2 0", format!("found 4 parts; {parts}")),
        (" R 1 2 0 2", format!("found 6 parts; {parts}")),
        ("R 1 2 0 2 ", format!("found 6 parts; {parts}")),
        ("R  1 2  0 2", format!("found 7 parts; {parts}")),
        ("r 1 2 0 2", r#"unknown piece "r"; expected one of FHIJLNOPRTUVWXYZ"#.into()),
        ("R 2 2 0 2", "flip is 2; expected 0 to 1".into()),
        ("R 1 4 0 2", "rotation is 4; expected 0 to 3".into()),
        ("R 1 2 -1 2", "row is -1; expected 0 to 5".into()),
        ("R 1 2 0 6", "column is 6; expected 0 to 5".into()),
        ("R 1 2 0 258", "column is 258; expected 0 to 5".into()),
        ("R 1 2 0 2\t", r#"column is "2\t"; expected 0 to 5"#.into()),
        ("R 1 2 0.0 2", r#"row is "0.0"; expected 0 to 5"#.into()),
    ] {
        assert_eq!(text.parse::<Move>().unwrap_err().to_string(), message);
    }
    assert!(matches!("Q 0 0 0 0".parse::<Move>(), Err(ParseMoveError::UnknownPiece(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_move_is_read_or_refused_in_a_short_printable_message(
        at in 0..=9usize,
        damage in "[ -~]{0,2}|(?s).{0,400}",
    ) {
        let mut text = String::from("R 1 2 0 2");
        text.insert_str(at, &damage);
        match text.parse::<Move>() {
            Ok(read) => prop_assert!(read.piece() == Piece::R && text.split(' ').count() == 5),
            Err(error) => {
                let message = error.to_string();
                prop_assert!(message.len() < 320 && !message.contains(char::is_control), "{message:?}");
            }
        }
    }
}
