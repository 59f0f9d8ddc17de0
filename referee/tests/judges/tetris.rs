use std::collections::BTreeSet;
use std::sync::LazyLock;

use rand::SeedableRng;
use stickler_games::tetris::{Drop, Piece, Solution, Well};
use stickler_referee::builtin::game::Game;
use stickler_referee::builtin::tetris::{Tetris, best_line};
use stickler_referee::model::{Random, Ruling, Verdict};

use crate::{against, cases, replying};

const SAFE: &str = "---- ---- ---- ----";
const LOST_IN_3: &str = "-*-- *--- -*-- *---";
const DEEPEST: &str = "---- *--- *-** ----";

static SOLUTION: LazyLock<Solution> = LazyLock::new(Solution::compute);

fn well(text: &str) -> Well {
    cases::<Tetris>(text).unwrap()[0]
}

/// Plays a bot that follows the judge's drops and lets `choose` pick each piece.
fn choosing(start: Well, seed: u64, mut choose: impl FnMut(Well) -> Piece) -> Ruling {
    let (mut well, mut given) = (start, None);
    against::<Tetris>(&start, seed, |input| {
        if let Some(piece) = given {
            let (column, rotations) = input.trim_end().split_once(' ').unwrap();
            let drop = Drop::new(piece, column.parse().unwrap(), rotations.parse().unwrap());
            well = well.after(drop.unwrap()).unwrap();
        }
        Some(given.insert(choose(well)).to_string())
    })
}

/// The depth that the judge's best drop of `piece` leaves: 0 if none fits, `None` if safe.
fn left_after(well: Well, piece: Piece) -> Option<u8> {
    let best = SOLUTION.best_drops(well, piece);
    best.first().map_or(Some(0), |&drop| SOLUTION.forced_loss_in(well.after(drop).unwrap()))
}

#[test]
fn each_mistake_gets_the_verdict_of_the_rules_and_the_right_answer() {
    let mistakes = [
        (LOST_IN_3, &["-1"][..], Verdict::WrongAnswer, "is piece 0, which forces the loss in 3"),
        (LOST_IN_3, &["1", "-1"], Verdict::WrongAnswer, "forces the loss in 2"),
        (LOST_IN_3, &["4"], Verdict::Malformed, "is piece 0"),
        (LOST_IN_3, &["1 1"], Verdict::Malformed, "is piece 0"),
        (SAFE, &["0"], Verdict::Timeout, "is -1"),
        (DEEPEST, &["0"], Verdict::Timeout, "is piece 3, which forces the loss in 34"),
    ];
    for (board, replies, verdict, advice) in mistakes {
        let played = replying::<Tetris>(board, replies);
        assert_eq!((played.verdict(), played.turns.len()), (verdict, replies.len()), "{replies:?}");
        assert!(played.notes[0].contains(advice), "{:?}", played.notes);
    }
    assert_eq!(replying::<Tetris>(SAFE, &[" -1 "]).verdict(), Verdict::Accepted);
}

#[test]
fn the_judge_holds_out_for_the_minimum_and_varies_its_replies_by_seed() {
    let game = |seed| choosing(well(DEEPEST), seed, |well| SOLUTION.best_piece(well).unwrap());
    let mut rotations = BTreeSet::new();
    for seed in 0..40 {
        let played = game(seed);
        assert_eq!((played.verdict(), played.turns.len()), (Verdict::Accepted, 34));
        assert_eq!(played, game(seed));
        // The first piece is the single cell, whose rotations are all the same.
        rotations.insert(played.turns[1].input[2..].to_owned());
    }
    assert_eq!(rotations.len(), 4);
}

#[test]
fn a_slower_win_is_accepted_and_counted() {
    let mut first = Some(Piece::ALL[3]);
    let played =
        choosing(well(LOST_IN_3), 0, |well| first.take().or(SOLUTION.best_piece(well)).unwrap());
    assert_eq!(played.verdict(), Verdict::Accepted);
    assert_eq!(played.figures["minimum"], Some(3));
    assert!(played.figures["pieces"] > Some(3));
}

#[test]
fn a_bot_that_goes_in_circles_times_out_after_200_pieces() {
    let slowest =
        |well| Piece::ALL.into_iter().max_by_key(|&piece| left_after(well, piece)).unwrap();
    let lost = Well::all().filter(|&well| SOLUTION.forced_loss_in(well) > Some(5));
    let circling = lost
        .map(|well| choosing(well, 0, slowest))
        .find(|played| played.fault().cloned().is_some())
        .unwrap();
    assert_eq!((circling.verdict(), circling.turns.len()), (Verdict::Timeout, 200));
}

#[test]
fn the_suite_has_each_kind_of_board_that_its_names_promise() {
    let suite = Tetris.suite();
    let rescued = |well: Well| {
        best_line(well)
            .iter()
            .any(|step| step.drop.is_some_and(|drop| step.well.landing(drop).height() > 4))
    };
    for (name, well) in &suite {
        let depth = SOLUTION.forced_loss_in(*well);
        assert_eq!(depth.is_none(), name.starts_with("safe") || name == "sample-1", "{name}");
        assert_eq!(depth == Some(34), name.starts_with("deepest"), "{name}");
        assert!(rescued(*well) || !name.starts_with("clear-above-top"), "{name}");
    }
    assert_eq!(suite.len(), 23);
}

#[test]
fn random_boards_are_spread_over_the_depths() {
    let mut random = Random::seed_from_u64(1);
    let depths: Vec<_> =
        (0..2000).map(|_| SOLUTION.forced_loss_in(Tetris.generate(&mut random))).collect();
    let share = |depth| depths.iter().filter(|&&found| found == depth).count() / 20;
    assert!((15..25).contains(&share(None)) && share(Some(1)) < 10);
    assert_eq!(
        BTreeSet::from_iter(depths),
        Well::all().map(|well| SOLUTION.forced_loss_in(well)).collect()
    );
}

#[test]
fn every_form_of_a_file_gives_the_same_boards() {
    let forms = [
        "-*--\n*---\n-*--\n*---\n****\n****\n****\n****\n",
        "\u{feff}// mine\r\n.#..\r\n\r\n\t#... \r\n. # . .\r\n#...",
        "-*--/*---/-*--/*---\n#### #### #### ####",
    ];
    for form in forms {
        assert_eq!(cases::<Tetris>(form).unwrap(), [well(LOST_IN_3)], "{form}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let refusals = [
        ("----\n---\n----\n----", "f:2: \"---\": the row's length is 3"),
        ("----\n\n--o-\n----\n----", "f:3: \"--o-\": unknown character 'o'"),
        ("----\n----\n****\n----", "f:3: \"****\": the row is full"),
        ("****\n****\n----\n----", "f:1: \"****\": the row is full"),
        ("---- ---- ---- ----\n----\n----", "f:2: the board is unfinished: it has 2 rows"),
        ("**** **** **** ****\n----", "f:2: nothing may follow the closing board"),
        ("// nothing", "f:1: holds no board"),
    ];
    for (text, start) in refusals {
        let error = cases::<Tetris>(text).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}
