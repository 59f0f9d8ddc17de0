//! The Tetrasticks bot's protocol loop, and through it the line reader and exit statuses that all
//! bots share.

mod turn;

use std::io::{self, BufReader, Write};
use std::process::{Command, Output, Stdio};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stickler_bot::Error;
use stickler_bot::tetrasticks::play;
use stickler_games::tetrasticks::{Move, Piece, Pieces, Position, random};

const EMPTY_BOARD: &str = "15\nF I J L N O P R T U V W X Y Z\n0\n";

fn replies(input: impl AsRef<[u8]>) -> Result<Vec<Move>, Error> {
    let mut output = Vec::new();
    play(input.as_ref(), &mut output)?;
    Ok(String::from_utf8(output).unwrap().lines().map(|line| line.parse().unwrap()).collect())
}

/// A board that can be finished, with `glued` pieces in their most roundabout spelling.
fn board(seed: u64, glued: usize) -> Position {
    let mut position = Position::new(Pieces::ALL.without(Piece::L));
    for next in &random::solve(&position, seed).unwrap()[..glued] {
        position.play(next.placement().unwrap().spellings().last().unwrap()).unwrap();
    }
    position
}

/// Runs the binary, with the far end of its stdout open or closed.
fn run(input: &str, listen: bool) -> Output {
    let (reader, writer) = io::pipe().unwrap();
    let _reader = listen.then_some(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tetrasticks"));
    let bot = command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    bot.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    bot.wait_with_output().unwrap()
}

#[test]
fn the_bot_finishes_boards_with_any_number_of_glued_pieces() {
    for glued in 0..15 {
        let (mut position, mut input) = (board(glued as u64, glued), String::new());
        while !position.remaining().is_empty() {
            input += &turn::text(&position);
            position.play(replies(&input).unwrap().pop().unwrap()).unwrap();
        }
    }
}

#[test]
fn the_bot_solves_again_when_a_turn_does_not_follow_its_plan() {
    let positions = [board(1, 3), board(2, 4), board(2, 4), board(3, 14), board(4, 0)];
    let input: String = positions.iter().map(turn::text).collect();
    let moves = replies(input).unwrap();
    assert_eq!(moves.len(), positions.len());
    for (mut position, next) in positions.into_iter().zip(moves) {
        position.play(next).unwrap();
        assert!(random::solve(&position, 0).is_some());
    }
}

#[test]
fn crlf_spare_spaces_blank_lines_between_turns_and_no_final_newline_are_all_read() {
    let plain = turn::text(&board(1, 7));
    let loose = format!("\n{}\n \n{}", plain.replace('\n', " \r\n"), plain.trim_end());
    assert_eq!(replies(loose).unwrap(), replies(plain.repeat(2)).unwrap());
}

#[test]
fn garbled_or_impossible_input_is_refused_with_its_line_and_cause() {
    let thirteen = "13\nF J L N P R T U V W X Y Z\n2\n";
    for (input, message) in [
        ("many\n".into(), r#"1: the number of remaining pieces is "many"; expected 1 to 15"#),
        ("0\n\n15\n".into(), r#"1: the number of remaining pieces is "0"; expected 1 to 15"#),
        ("2\n".into(), "2: the input ends; expected the remaining pieces"),
        ("2\nF Q\n".into(), r#"2: unknown piece "Q"; expected one of FHIJLNOPRTUVWXYZ"#),
        ("2\nF F\n".into(), "2: F is listed twice"),
        ("2\nF\n".into(), "2: the number of IDs is 1; expected 2"),
        ("2\nF H\n3\n".into(), "3: 3 placed and 2 remaining; expected 15 in all"),
        (format!("{thirteen}I 0 4 0 0\n"), "4: rotation is 4; expected 0 to 3"),
        (format!("{thirteen}I 0 0 5 0\n"), "4: I leaves the board"),
        (format!("{thirteen}F 0 0 0 0\n"), "4: F is listed twice"),
        (format!("{thirteen}I 0 0 0 0\n"), "5: the input ends; expected a placed piece"),
        (format!("{thirteen}I 0 0 0 0\nI 0 0 0 1\n"), "5: I is listed twice"),
        (
            format!("{thirteen}I 0 0 0 0\nO 0 0 0 0\n"),
            "5: O overlaps I on the edge from (0, 0) to (1, 0)",
        ),
        (
            "14\nF H I L N P R T U V W X Y Z\n1\nO 0 0 3 3\n".into(),
            "4: the remaining pieces cannot finish this board",
        ),
        (
            format!("{EMPTY_BOARD}\u{1b}[2J\n"),
            r#"4: the number of remaining pieces is "\u{1b}[2J"; expected 1 to 15"#,
        ),
    ] {
        assert_eq!(replies(input).unwrap_err().to_string(), format!("input line {message}"));
    }
    assert_eq!(
        replies(b"15\n\xff\n").unwrap_err().to_string(),
        "input line 2: the line is not UTF-8"
    );
}

#[test]
fn an_endless_line_is_refused() {
    let error = play(BufReader::new(io::repeat(b'1')), io::sink()).unwrap_err();
    assert_eq!(error.to_string(), "input line 1: the line is longer than 65536 bytes");
}

#[test]
fn the_binary_exits_quietly_when_the_input_ends_or_nobody_listens() {
    for (input, listen) in [("", true), (EMPTY_BOARD, true), (EMPTY_BOARD, false)] {
        let Output { status, stderr, .. } = run(input, listen);
        assert_eq!((status.code(), stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn the_binary_explains_a_failure_on_stderr_and_exits_with_status_1() {
    let Output { status, stderr, .. } = run("1\n", true);
    assert_eq!(status.code(), Some(1));
    assert_eq!(
        String::from_utf8(stderr).unwrap(),
        "error: input line 2: the input ends; expected the remaining pieces\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_turn_gets_one_reply_or_a_printable_error_at_one_of_its_lines(
        glued in 0..15usize,
        at in any::<prop::sample::Index>(),
        removed in 0..3usize,
        inserted in prop::collection::vec(prop_oneof![any::<u8>(), b'0'..=b'5', b'F'..=b'Z', Just(b'\n')], 0..3),
    ) {
        let mut input = turn::text(&board(7, glued)).into_bytes();
        let at = at.index(input.len() - removed);
        input.splice(at..at + removed, inserted);
        match replies(&input) {
            Ok(moves) => prop_assert_eq!(moves.len(), 1),
            Err(Error::Input { line, cause }) => {
                prop_assert!((1..=glued + 6).contains(&line) && !cause.contains(char::is_control), "{line}: {cause:?}");
            }
            Err(error) => panic!("{error}"),
        }
    }
}
