//! The Tetris bot's side of the protocol.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stickler_games::tetris::{Solution, Well};

const LOST_IN_3: &str = "-*--\n*---\n-*--\n*---\n";

/// What the bot prints, and its error.
fn play(input: impl AsRef<[u8]>) -> (String, Option<String>) {
    let mut output = Vec::new();
    let error = stickler_bot::tetris::play(input.as_ref(), &mut output).err();
    (String::from_utf8(output).unwrap(), error.map(|error| error.to_string()))
}

#[test]
fn it_plays_board_after_board_and_reads_nothing_past_the_closing_one() {
    let input =
        format!("{}{LOST_IN_3}2 0\n2 0\n-1 -1\n{}junk", "----\n".repeat(4), "****\n".repeat(4));
    assert_eq!(play(input), ("-1\n0\n0\n0\n".to_owned(), None));
    assert_eq!(play(""), (String::new(), None));
}

#[test]
fn it_takes_the_short_way_when_the_judge_errs() {
    // The judge wastes the deepest board with a poor drop of the single cell.
    let (output, _) = play("----\n*---\n*-**\n----\n2 0\n");
    let well = Well::from_rows(["----", "*-*-", "*-**", "----"].map(|row| row.parse().unwrap()));
    let solution = Solution::compute();
    assert!(solution.forced_loss_in(well).unwrap() < 33);
    assert_eq!(output, format!("3\n{}\n", solution.best_piece(well).unwrap()));
}

#[test]
fn garbled_input_is_explained_with_its_line() {
    let errors = [
        ("----\n---\n".to_owned(), "line 2: the row's length is 3"),
        ("----\n****\n".to_owned(), "line 2: the row is full"),
        ("****\n----\n".to_owned(), "line 2: a board that starts with a full row"),
        ("----\n----\n".to_owned(), "line 3: the input ends"),
        (format!("{LOST_IN_3}two 0\n"), "line 5: expected a column and a rotation"),
        (format!("{LOST_IN_3}3 0\n"), "line 5: piece 0 does not fit"),
        (format!("{LOST_IN_3}0 0\n"), "line 5: piece 0 does not fit"),
    ];
    for (input, cause) in errors {
        let error = play(input).1.unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    #[ignore = "slow: each case solves the whole game anew"]
    fn damaged_input_gives_only_protocol_replies(
        input in "(([-*]{4}\n){4}(-?[0-4] -?[0-4]\n|[0-9]{1,4} 0\n|.{0,6}\n){0,4}){1,3}"
    ) {
        let (output, _) = play(input);
        prop_assert!(output.lines().all(|line| ["-1", "0", "1", "2", "3"].contains(&line)));
    }
}
