use std::collections::BTreeSet;

use rand::SeedableRng;
use serde::Deserialize;
use stickler_games::tetrasticks::{Piece, Pieces, Position, solve};
use stickler_referee::game::Game;
use stickler_referee::random::Random;
use stickler_referee::tetrasticks::Tetrasticks;
use stickler_referee::verdict::Verdict;

use crate::{cases, replying};

const GLUED: &str = "H 0 0 2 0|J 1 1 4 0|U 0 0 4 1|V 0 0 3 3|O 0 0 0 4|F 0 2 1 4|\
                     T 0 2 0 1|P 1 2 0 3|Z 0 0 1 2|Y 1 2 2 4|W 0 3 2 2|R 0 0 3 1";

#[derive(Deserialize)]
struct Ruling {
    remaining: String,
    glued: Vec<String>,
    replies: Vec<String>,
    outcome: String,
}

sweep!(the_judge_agrees_with_official_rulings, sample: 100, whole: 1000);
fn the_judge_agrees_with_official_rulings(count: usize) {
    let rulings = include_str!("../data/tetrasticks-verdicts.jsonl").lines();
    assert_eq!(rulings.clone().count(), 1000);
    for line in rulings.step_by(1000 / count) {
        let Ruling { remaining, glued, replies, outcome } = serde_json::from_str(line).unwrap();
        let replies: Vec<&str> = replies.iter().map(String::as_str).collect();
        let played =
            replying::<Tetrasticks>(&format!("{remaining}\n{}", glued.join("|")), &replies);
        let (verdict, rule) = (played.verdict(), played.fault.map(|fault| fault.rule));
        let agrees = match &*outcome {
            "win" => verdict == Verdict::Accepted,
            "legal" => verdict == Verdict::Timeout,
            "loss:malformed" => verdict == Verdict::Malformed,
            "loss:unavailable" => matches!(rule, Some("unavailable" | "form")),
            // A move that breaks two rules may be ruled under either.
            "loss:crossing" => matches!(rule, Some("crossing" | "overlap")),
            _ => verdict == Verdict::WrongAnswer,
        };
        assert!(agrees, "{verdict} {rule:?} for {line}");
        assert_eq!(played.turns.len(), replies.len() + usize::from(outcome == "legal"), "{line}");
    }
}

#[test]
fn a_turn_lists_pieces_in_the_order_of_the_case_and_replies_as_they_were_written() {
    let played = replying::<Tetrasticks>(&format!("xIN\n{GLUED}"), &["I +0 01 -0 0"]);
    let glued = GLUED.replace('|', "\n");
    assert_eq!(played.turns[0].input, format!("3\nX I N\n12\n{glued}\n"));
    assert_eq!(played.turns[1].input, format!("2\nX N\n13\n{glued}\nI +0 01 -0 0\n"));
}

#[test]
fn a_fault_says_which_rule_which_pieces_and_where() {
    let faults = [
        (&["I 0 0 0 1", "L 0 1 1 0"][..], "L crosses I at (1, 1)"),
        (&["I 0 0 0 1", "O 0 0 0 0"], "O overlaps I on the edge from (0, 1) to (1, 1)"),
        (&["I 0 0 2 3"], "I leaves the board at (6, 3)"),
        (&["H 0 0 0 0"], "H is not among the remaining pieces"),
        (&["R 1 4 0 2"], "rotation is 4 in \"R 1 4 0 2\"; expected 0 to 3"),
    ];
    for (replies, detail) in faults {
        assert_eq!(
            replying::<Tetrasticks>("FIJLNOPRTUVWXYZ", replies).fault.unwrap().detail,
            detail
        );
    }
}

#[test]
fn the_first_move_after_which_no_tiling_exists_is_named() {
    let played = replying::<Tetrasticks>(
        "FHIJNOPRTUVWXYZ",
        &["O 0 0 0 4", "X 0 0 0 0", "I 0 1 2 1", "U 0 0 4 1", "?"],
    );
    let dead_ends: Vec<_> =
        played.notes.iter().filter(|note| note.starts_with("dead end")).collect();
    assert_eq!(dead_ends.len(), 1);
    assert!(dead_ends[0].ends_with("after \"I 0 1 2 1\" on turn 3"), "{dead_ends:?}");
}

#[test]
fn every_form_of_a_file_gives_the_same_case() {
    let clean = cases::<Tetrasticks>(&format!("XIN\n{GLUED}\n")).unwrap();
    let by_line = GLUED.replace('|', "\n");
    let forms = [
        format!("{{\"title\": {{\"1\": \"a // b\"}},\n \"testIn\": \"XIN\\r\\n{GLUED}\"}}"),
        format!("3\nX I N\n12\n{by_line}"),
        format!(
            "\u{feff}// mine\r\n\r\n x, i,\tn \r\n{} |\r\n",
            GLUED.to_lowercase().replace(' ', "\t ")
        ),
        format!("X I N\n{by_line} // last"),
    ];
    for form in forms {
        assert_eq!(cases::<Tetrasticks>(&form).unwrap(), clean, "{form}");
    }
    let empty = cases::<Tetrasticks>("FIJLNOPRTUVWXYZ");
    assert_eq!(cases::<Tetrasticks>("15\nF I J L N O P R T U V W X Y Z\n0\n"), empty);
}

#[test]
fn a_bad_case_is_refused_with_its_line_and_cause() {
    let refusals = [
        ("", "f:1: is empty"),
        ("// Stickler case file, format 2\nFIJLNOPRTUVWXYZ", "f:1: has format 2, newer"),
        ("{\"kind\": \"stickler-results\"}", "f:1: is a stickler-results file"),
        ("\nFQ", "f:2: unknown piece \"Q\""),
        ("FHF", "f:1: F is repeated"),
        ("FH\n\nF 0 0 0 0", "f:3: F is repeated: it is both glued and remaining"),
        ("F\nO 0 0 0 0|O 0 0 2 2", "f:2: O is repeated: it is glued twice"),
        ("F\nI 0 0 0 1\nO 0 0 0 0", "f:3: O overlaps I"),
        ("F\nI 0 0 0 1|L 0 1 1 0", "f:2: L crosses I at (1, 1)"),
        ("F\nI 0 0 3 0", "f:2: I leaves the board"),
        ("F\nR 1 4 0 2", "f:2: rotation is 4 in \"R 1 4 0 2\"; expected 0 to 3"),
        ("FH\nO 0 0 0 0", "f:1: 2 remaining pieces cannot fill 56 free edges"),
        ("FHIJLNOPRTUVWXYZ", "f:1: 16 remaining pieces cannot fill 60 free edges"),
        ("3\nF H\n0", "f:1: the count is \"3\", but it lists 2 remaining pieces"),
        ("1\nF\n14\nO 0 0 0 0", "f:3: the count is \"14\", but it lists 1 placed piece"),
        ("1\nF\nO 0 0 0 0", "f:3: expected the number of placed pieces"),
        ("{\n\"testIn\": \"FQ\"}", "f:2: unknown piece"),
        ("{\"title\": 1}", "f:1: missing field `testIn`"),
        (&format!("{GLUED}|X 0 0 0 0|I 0 1 0 0|N 0 2 0 0"), "f:1: no piece remains"),
    ];
    for (text, start) in refusals {
        let error = cases::<Tetrasticks>(text).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
#[ignore = "slow: tiles 300 boards at random"]
fn random_boards_are_finishable_and_vary_in_every_way() {
    let mut random = Random::seed_from_u64(1);
    let (mut sizes, mut omitted, mut spellings_of_x) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for _ in 0..300 {
        let case = Tetrasticks::default().generate(&mut random);
        let text = Tetrasticks::write(&case);
        assert_eq!(cases::<Tetrasticks>(&text).unwrap(), [case]);
        sizes.insert(text.find('\n').unwrap());
        omitted.extend(Piece::ALL.into_iter().filter(|piece| !text.contains(&piece.to_string())));
        spellings_of_x.extend(text.split_once("X ").map(|(_, rest)| rest[..3].to_owned()));
    }
    assert_eq!(sizes, (1..=15).collect());
    assert_eq!(spellings_of_x.len(), 8);
    let can_go = |&piece: &Piece| solve(&Position::new(Pieces::ALL.without(piece))).is_some();
    assert_eq!(omitted, Piece::ALL.into_iter().filter(can_go).collect());
}

#[test]
fn cases_like_the_official_ones_have_their_sizes_and_plain_spellings() {
    let (game, mut random) = (Tetrasticks::like_official(), Random::seed_from_u64(1));
    let suite = game.suite().into_iter().map(|(_, case)| case);
    for case in suite.chain((0..100).map(|_| game.generate(&mut random))) {
        let text = Tetrasticks::write(&case);
        assert!([1, 3, 7, 15].contains(&text.find('\n').unwrap()), "{text}");
        assert!(!text.contains("X ") || text.contains("X 0 0"), "{text}");
    }
}

#[test]
fn cases_like_the_official_ones_list_ids_and_glued_pieces_in_no_order() {
    let (game, mut random) = (Tetrasticks::like_official(), Random::seed_from_u64(1));
    let suite = game.suite().into_iter().map(|(_, case)| case).collect();
    for cases in [suite, Vec::from_iter((0..20).map(|_| game.generate(&mut random)))] {
        let texts: Vec<String> = cases.iter().map(Tetrasticks::write).collect();
        let mut lines = texts.iter().map(|text| text.trim_end().split_once('\n'));
        assert!(lines.clone().flatten().any(|(ids, _)| !ids.as_bytes().is_sorted()));
        assert!(lines.any(|lines| lines.is_some_and(|(_, glued)| !glued.split('|').is_sorted())));
    }
}

#[test]
fn a_case_like_the_official_ones_shrinks_only_to_such_cases() {
    let game = Tetrasticks::like_official();
    let empty = &cases::<Tetrasticks>("FIJLNOPRTUVWXYZ").unwrap()[0];
    let simpler = game.simpler(empty, &["X 1 3 1 1"]);
    let texts: Vec<String> = simpler.iter().map(Tetrasticks::write).collect();
    assert_eq!(BTreeSet::from_iter(texts.iter().flat_map(|t| t.find('\n'))), [1, 3, 7].into());
    assert!(texts.iter().all(|text| !text.contains("X 1")));
}
