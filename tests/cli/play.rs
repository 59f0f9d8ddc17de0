//! `stickler play` as a dialogue, driven by a script.

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::{contains, ends_with};

use crate::common::{Folder, STICKLER, assert_has};

fn play(options: &str) -> Command {
    let mut command = Command::new(STICKLER);
    command.args(["play", "1010"]).args(options.split_whitespace()).env_remove("CLICOLOR_FORCE");
    command
}

/// Plays `input` against the blocks of a file that holds `blocks`.
fn scripted(options: &str, blocks: &str, input: impl Into<Vec<u8>>) -> Assert {
    let folder = Folder::new();
    folder.write("blocks.txt", blocks);
    play(options).arg("--blocks").arg(folder.path("blocks.txt")).write_stdin(input).assert()
}

fn stdout(assert: Assert) -> String {
    String::from_utf8(assert.success().get_output().stdout.clone()).unwrap()
}

#[test]
fn a_whole_game_reads_as_the_statement_describes_it() {
    let expected = "\
1010 on a 3x3 board.
Type the column and row for the block's anchor, as in 2,3.
The anchor is drawn as @, or as + if it is off the block.
You may also type hint, undo, help or quit.

Score: 0
Next block:
@ #
Board:
3 # . .
2 . # .
1 . . .
  1 2 3
Position (column,row):
Cannot drop at (1, 3): a dot would land on (1, 3), which is already filled.
Position (column,row):
Cannot drop at (3, 3): a dot would land on (4, 3), which is off the board.
Position (column,row):
Not understood: found \"here\"; expected a column and a row, such as 2,3.
Position (column,row):
Dropped at (2, 3) for 12 points, clearing row 3.
3 # o o <
2 . # .
1 . . .
  1 2 3

Score: 12
Next block:
# #
@ #
Board:
3 . . .
2 . # .
1 . . .
  1 2 3
Game over: the next block fits nowhere.
1 block dropped, 1 line cleared.
Final score: 12
";
    let input = "1,3\n3 3\nhere\n(2, 3)\n1,1\n";
    let game = scripted("--size 3 --fill 1,3 --fill 2,2", "blocks h2 square2", input);
    game.success().stdout(expected).stderr("");
}

#[test]
fn the_end_of_input_or_quit_ends_the_game_with_its_score() {
    for input in ["1,1", "1,1\r\n", "1,1\nquit\n1,2\n"] {
        scripted("", "blocks h2 h2 h2", input).success().stdout(ends_with("Final score: 2\n"));
    }
    let unplayed = contains("1 2 3 4 5\n").and(ends_with("Seed: 9\nFinal score: 0\n"));
    play("--seed 9 --plain").assert().success().stdout(unplayed);
}

#[test]
fn an_anchor_off_the_block_may_go_off_the_board_and_the_blocks_may_run_out() {
    let told = contains("Dropped at (-2, 0)").and(contains("every block has been dropped"));
    scripted("", "[[[3, 1], [4, 1]]]", "-2,0\n").success().stdout(told);
}

#[test]
fn a_hand_is_dropped_in_any_order() {
    let input = "1,1\n3 1,1\n3 4,4\n7 1,1\n1 2,1\n3,1\n";
    let told = stdout(scripted("--hand 3 --size 4", "blocks single h2 v2", input));
    for part in [
        "Block 1:    Block 2:    Block 3:",
        "Which block? Put its number first, as in 1 1,1.",
        "There is no block 3 in hand; choose 1 or 2.",
        "There is no block 7 in hand",
        "Final score: 15",
    ] {
        assert_has(&told, part);
    }
}

#[test]
fn a_hint_costs_nothing_and_undo_gives_the_points_back() {
    let told = contains("There is nothing to undo.")
        .and(contains("Hint: drop at (1, 1), for 14 points over 2 blocks."))
        .and(contains("Took back the drop at (1, 1).\n\nScore: 0\n"));
    let blocks = "size 3\nfilled 3,2\nblocks h2 h2";
    scripted("", blocks, "undo\nhint\n1,1\nundo\n").success().stdout(told);
}

#[test]
fn a_game_with_no_seed_tells_one_that_repeats_it() {
    let moves: String = (0..400).map(|n| format!("{},{}\n", n % 7 + 1, n % 10 + 1)).collect();
    let first = stdout(play("--size 10").write_stdin(moves.clone()).assert());
    let seed = first.lines().find_map(|line| line.strip_prefix("Seed: ")).unwrap();
    let again = play(&format!("--size 10 --seed {seed}")).write_stdin(moves).assert();
    assert_eq!(stdout(again), first);
}

#[test]
fn any_bytes_are_refused_in_safe_text_and_the_game_goes_on() {
    let input = [b"\xff\xfe\x1b[2J\x07\0\n", &vec![b'9'; 3 << 20][..], b"\n1,1\n"].concat();
    let told = stdout(scripted("", "blocks h2", input));
    assert!(told.chars().all(|c| c == '\n' || !c.is_control()), "{told:?}");
    assert!(told.contains("longer than the limit of 1000 bytes") && told.len() < 2000, "{told}");
    assert!(told.ends_with("Final score: 2\n"), "{told}");
}

#[test]
fn a_files_board_is_played_unless_a_size_is_given() {
    let problem = r#"{"size": 2, "filled": [[1, 2]], "blocks": [[[0, 0]]]}"#;
    scripted("--fill 2,1", problem, "").success().stdout(contains("2 # .\n1 . #\n"));
    scripted("--size 3", problem, "").success().stdout(contains("2 . . .\n1 . . .\n"));
}

#[test]
fn a_block_too_large_for_the_board_ends_the_game_and_is_no_error() {
    scripted("--size 4", "blocks h5", "").success().stdout(contains("fits nowhere"));
}

#[test]
fn the_smallest_and_largest_boards_can_be_played() {
    play("--size 1").write_stdin("1,1\n1,1\n").assert().success().stdout(ends_with(": 62\n"));
    scripted("--size 64", "blocks single", "64,64").success().stdout(ends_with(": 1\n"));
}

#[test]
fn a_bad_option_is_named_with_its_cause() {
    for (options, cause) in [
        ("--size 0", "0 is not in 1..=64"),
        ("--size 65", "65 is not in 1..=64"),
        ("--hand 4", "4 is not in 1..=3"),
        ("--fill 6,1", "--fill 6,1: filled cell (6, 1) is off the board"),
        ("--fill -1,2", "filled cell (-1, 2) is off the board"),
        ("--fill 3", "expected a column and a row"),
        ("--blocks missing.txt", "missing.txt: cannot be read"),
    ] {
        play(options).assert().code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn a_bad_blocks_file_is_named_with_its_line_and_cause() {
    for (blocks, line, cause) in [
        ("[[]]", 1, "the block is empty"),
        ("blocks h2\nblock (0,0) (1,1)", 2, "not connected"),
        ("block\n##\n#", 3, "this row has 1 cell"),
        ("block (2000000000,0)", 1, "past the limit"),
    ] {
        let told = contains(format!("blocks.txt:{line}:")).and(contains(cause));
        scripted("", blocks, "").code(2).stdout("").stderr(told);
    }
}
