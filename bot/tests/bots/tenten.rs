//! The 1010 bot, on sound and on damaged input.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PROBLEMS: &str = "\
highest 0\n4\n2 1 1 4 4\n1\n3 0 0 1 0 2 0
highest 7\n1\n0\n0
highest 0\n1\n0\n1\n2 0 0 1 0
greedy\n2\n1 2 2\n1\n1 -3 5
greedy\n2\n1 2 2\n1\n3 0 0 1 0 2 0
end
";

fn play(input: &str) -> Result<String, String> {
    let mut output = Vec::new();
    stickler_bot::tenten::play(input.as_bytes(), &mut output).map_err(|e| e.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn each_problem_gets_one_line() {
    let replies = "13 1 4\n0\nnone\n11\nnone 2 2\n";
    assert_eq!(play(PROBLEMS).unwrap(), replies);
    assert_eq!(play(&PROBLEMS.replace("end\n", "").replace('\n', "\r\n")).unwrap(), replies);
}

#[test]
fn the_largest_block_is_read_however_far_its_anchor() {
    let dots: String = (1..=100_000).map(|right| format!(" -{right} -100000")).collect();
    assert_eq!(play(&format!("highest 0\n5\n0\n1\n100000{dots}\n")).unwrap(), "none\n");
}

#[test]
fn garbled_input_is_named_with_its_line() {
    let faults = [
        ("lowest 0\n", "input line 1: expected `highest START`"),
        ("greedy\n65\n", "input line 2: the board's size is \"65\""),
        ("greedy\n2\n1 3 3\n", "input line 3: filled cell (3, 3) is off the board"),
        ("greedy\n2\n2 1 1\n", "input line 3: expected the filled cells"),
        ("greedy\n2\n0\n1\n2 0 0 1 1\n", "input line 5: the block is not connected"),
        ("greedy\n2\n0\n1\n", "input line 5: the input ends"),
    ];
    for (input, start) in faults {
        let message = play(input).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1010),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_input_gives_replies_or_an_error_with_a_line(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..3usize, "[0-9 \n-]{0,2}|é|2147483647"),
            1..4,
        ),
    ) {
        let mut input: Vec<char> = PROBLEMS.chars().collect();
        for (at, cut, insert) in edits {
            let at = at.index(input.len());
            input.splice(at..input.len().min(at + cut), insert.chars());
        }
        match play(&String::from_iter(input)) {
            Ok(replies) => prop_assert!(replies.lines().count() <= 5),
            Err(message) => prop_assert!(message.starts_with("input line "), "{message}"),
        }
    }
}
