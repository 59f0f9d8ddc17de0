//! `stickler solve -o`, and the drawings in the manual.

use std::{env, fs};

use stickler_games::tetrasticks::{Move, Position};
use stickler_referee::builtin::picture::{Frame, sheet};
use stickler_referee::builtin::tetrasticks::picture;

use crate::common::{Folder, assert_has, root};

const TILING: &str = "I 0 1 5 1|V 0 3 3 3|X 0 0 3 3|Z 1 0 3 0|Y 1 2 2 0|H 1 0 3 2|W 0 2 2 1|\
    P 1 1 2 0|L 0 2 0 4|F 0 0 1 4|T 0 2 0 2|J 0 3 0 2|U 0 2 0 0|R 1 3 0 1|O 0 0 1 0";

/// What `solve` draws of `input`. It must print what it prints without the drawing.
fn drawn(game: &str, input: &str, options: &str, status: i32) -> String {
    let folder = Folder::new();
    folder.write("input.txt", input);
    let solve = format!("solve {game} input.txt {options} --json");
    assert_eq!(
        folder.stdout(&format!("{solve} -o out.svg"), status),
        folder.stdout(&solve, status)
    );
    let svg = folder.read("out.svg");
    assert!(svg.starts_with("<svg") && svg.ends_with("</svg>\n"));
    svg
}

#[test]
fn a_tiling_is_drawn_with_a_letter_on_each_piece() {
    for options in ["", "--count"] {
        let svg = drawn("tetrasticks", crate::common::CASE, options, 0);
        assert_has(&svg, "solved with 3 pieces");
        assert_eq!(svg.matches(r#"class="letter""#).count(), 15);
    }
}

#[test]
fn a_position_without_a_tiling_is_drawn_as_it_stands() {
    let svg = drawn("tetrasticks", "FHJLPRTUVWXYZ\nI 0 0 0 1|O 0 0 4 4\n", "", 1);
    assert_has(&svg, "no solution");
    assert_has(&svg, "13 pieces left");
}

#[test]
fn each_tetris_board_is_drawn_with_its_shortest_loss() {
    let svg = drawn("tetris", "---- ---- ---- ----\n-*-- *--- -*-- *---\n", "", 0);
    assert_has(&svg, "board 1: safe");
    assert_has(&svg, "3. piece 0");
    assert_eq!(svg.matches(r#"class="wall""#).count(), 4);
}

#[test]
fn a_1010_solution_is_drawn_drop_by_drop_and_a_long_one_is_cut_short() {
    let dots = |count| format!(r#"{{"size": 2, "blocks": {:?}}}"#, vec![[[0, 0]]; count]);
    let svg = drawn("1010", &dots(3), "--start 1", 0);
    assert_has(&svg, "Block 3 at (1, 2)");
    assert_has(&svg, "+11 with 1 line, total 12");
    assert_has(drawn("1010", &dots(100), "--greedy", 0), "after 40 more drops");
}

#[test]
fn a_drawing_never_takes_the_place_of_its_position() {
    assert_has(Folder::new().refusal("solve tetrasticks case.txt -o case.txt"), "would overwrite");
}

#[test]
fn the_drawings_in_the_manual_are_current() {
    let tiling: Vec<Move> = TILING.split('|').map(|placed| placed.parse().unwrap()).collect();
    let empty = Position::new(tiling.iter().map(|placed| placed.piece()).collect());
    let drawings: [(&str, Frame); 2] = [
        ("pieces.svg", picture::pieces()),
        ("solved.svg", picture::solution(&empty, Some(&tiling))),
    ];
    for (name, frame) in drawings {
        let (path, svg) = (root().join("docs/images").join(name), sheet(&[frame]));
        if env::var_os("STICKLER_REDRAW").is_some() {
            fs::write(&path, &svg).unwrap();
        }
        let current = fs::read_to_string(&path).unwrap() == svg;
        assert!(current, "{name} is stale; run this test with STICKLER_REDRAW=1");
    }
}
