//! The 1010 judge without a process: its rulings, its files, and its random and shrunk problems.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anstream::adapter::strip_str;
use proptest::prelude::*;
use proptest::string::string_regex;
use rand::SeedableRng;
use serde_json::Value;
use stickler_games::tenten::{Block, Board, Order, highest_score, play_greedy};
use stickler_referee::game::{Game, Round};
use stickler_referee::random::Random;
use stickler_referee::source::Source;
use stickler_referee::tenten::{Function, Problem, Task, TenTen};
use stickler_referee::verdict::{Fault, Verdict};

use crate::seeded;

type Case = <TenTen as Game>::Case;

/// Both rows are one drop from full. The right answer is `13 1 4`.
const TWO_ROWS: &str = "size 4\nfilled 1 1 4 4\nblock 0 0 1 0 2 0\ntask highest";
/// The right answer is `14 1 1`.
const FOUR_DOTS: &str = "size 3\nblocks single single single single\ntask greedy";
/// The right answer is `none 3 3`.
const STUCK: &str = "size 3\nfilled 3 3\nblocks single single single single h4\ntask greedy";
/// The right answer is `31 2 2`.
const CROSSING: &str = ".#.\n#.#\n.#.\nblocks single\ntask highest";

/// Problems with their known answers, a line each.
const KNOWN: &str = include_str!("../../../games/tests/tenten/data/cases.jsonl");
static KNOWN_CASES: LazyLock<Vec<(Option<String>, Case)>> = LazyLock::new(|| read(KNOWN));

fn read(text: &str) -> Vec<(Option<String>, Case)> {
    TenTen::read(&Source::from_text("file.txt", text)).unwrap()
}

fn start(case: &Case) -> impl Round + use<> {
    TenTen::start(case, Random::seed_from_u64(0))
}

fn round(text: &str) -> impl Round + use<> {
    start(&read(text)[0].1)
}

fn fault(text: &str, reply: &str) -> Fault {
    round(text).reply(reply).unwrap_err()
}

fn problem(case: &Case) -> Problem {
    Problem::read(&Source::from_text("case", &TenTen::write(case))).unwrap()
}

fn random_cases(game: &TenTen, count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|seed| game.generate(&mut Random::seed_from_u64(seed)))
}

/// A known answer as a reply, with its cells in falling order.
fn reply(answer: &Value) -> String {
    let drops = answer["positions"].as_array().into_iter().flatten();
    let cells = answer["filled"].as_array().into_iter().flatten().rev();
    let mut reply = answer["score"].as_u64().map_or("none".into(), |s| s.to_string());
    reply.extend(drops.chain(cells).map(|pair| format!(" {} {}", pair[0], pair[1])));
    reply
}

#[test]
fn a_question_is_sent_in_the_protocol_s_lines() {
    assert_eq!(round(TWO_ROWS).prompt(), "highest 0\n4\n2 1 1 4 4\n1\n3 0 0 1 0 2 0\n");
    assert_eq!(round("size 2\nblocks\ntask greedy").prompt(), "greedy\n2\n0\n0\n");
}

#[test]
fn every_known_answer_is_accepted_with_its_cells_in_any_order() {
    assert_eq!(KNOWN_CASES.len(), 2 * KNOWN.lines().count());
    for (line, pair) in KNOWN.lines().zip(KNOWN_CASES.chunks(2)) {
        let known: Value = serde_json::from_str(line).unwrap();
        for ((name, case), task) in pair.iter().zip(["highest", "greedy"]) {
            assert_eq!(*name, Some(format!("{}/{task}", known["name"].as_str().unwrap())));
            assert_eq!(start(case).reply(&reply(&known[task])).err(), None, "{name:?}");
        }
    }
}

#[test]
fn each_kind_of_wrong_answer_has_its_own_rule_and_reason() {
    let table = [
        (TWO_ROWS, "3 3 2", "block 1 at (3, 2): a dot would land on (5, 2), which is off the"),
        (TWO_ROWS, "3 1 1", "block 1 at (1, 1): a dot would land on (1, 1), which is already"),
        (TWO_ROWS, "13 1 2", "the score is given as 13, but its own drops score 3"),
        (TWO_ROWS, "3 1 2", "the drops are legal and score 3, but the best score is 13"),
        (TWO_ROWS, "13 2 1", "the tie-break puts block 1 at (1, 4), not at (2, 1)"),
        (TWO_ROWS, "none", "none, but there is a solution, which scores 13"),
        (FOUR_DOTS, "14 2 1", "after greedy play: (1, 1) should be filled; (2, 1) should be empty"),
        (FOUR_DOTS, "15 1 1", "the score is 15, but greedy play scores 14"),
        (FOUR_DOTS, "none 1 1", "none, but there is a solution, which scores 14"),
        (STUCK, "13 3 3", "a score, but the group of blocks 4 to 5 cannot be dropped"),
    ];
    let mut rules = BTreeSet::new();
    for (text, reply, reason) in table {
        let fault = fault(text, reply);
        assert_eq!(fault.verdict, Verdict::WrongAnswer, "{fault:?}");
        assert!(fault.detail.contains(reason), "{fault:?}");
        assert!(rules.insert(fault.rule), "{fault:?}");
    }
}

#[test]
fn a_reply_of_the_wrong_form_is_malformed() {
    let table = [
        (TWO_ROWS, "", r#"the score is """#),
        (TWO_ROWS, "None", r#"the score is "None""#),
        (TWO_ROWS, "-13 1 4", r#"the score is "-13""#),
        (TWO_ROWS, "18446744073709551629 1 4", "the score is"),
        (TWO_ROWS, "13 4294967297 4", "expected a 32-bit integer"),
        (TWO_ROWS, "13 (1, 4)", r#"a column or row is "(1,""#),
        (TWO_ROWS, "13 1", "1 number after the score"),
        (TWO_ROWS, "13", "0 drops after the score; expected 1"),
        (TWO_ROWS, "none 1 4", "1 drop after none"),
        ("blocks h2 h2\nstart 1", "4 1 1 1 2", "expected 1, as start is 1"),
        (FOUR_DOTS, "14 1 1 1 1", "cell (1, 1) is listed twice"),
    ];
    for (text, reply, reason) in table {
        let fault = fault(text, reply);
        assert_eq!(fault.verdict, Verdict::Malformed, "{fault:?}");
        assert!(fault.detail.contains(reason), "{fault:?}");
    }
    assert_eq!(round(TWO_ROWS).reply(" 13  1\t4 ").err(), None);
}

#[test]
fn a_hint_is_given_only_where_the_answer_shows_that_mistake() {
    let table = [
        (TWO_ROWS, "13 2 1", Some("in a tie the lower column wins")),
        (CROSSING, "21 2 2", Some("not 10 each")),
        (CROSSING, "11 2 2", Some("block 1 fills a row and a column")),
        ("size 1\nblock 1 1", "none", Some("block 1 belongs at (0, 0): an anchor may lie off")),
        (FOUR_DOTS, "13", Some("the last group, of 1 block, is played too")),
        (STUCK, "none 1 1 3 3", Some("drops nothing of a group that fails")),
        (CROSSING, "99 2 2", None),
        (TWO_ROWS, "3 1 2", None),
        (FOUR_DOTS, "12 1 1", None),
    ];
    for (text, reply, expected) in table {
        let mut round = round(text);
        let fault = round.reply(reply).unwrap_err();
        let mut advice = round.advice(&fault);
        assert!(advice.pop().unwrap().starts_with("the right answer is"));
        assert_eq!(advice.len(), expected.iter().len(), "{reply}: {advice:?}");
        assert!(advice.concat().contains(expected.unwrap_or("")), "{reply}: {advice:?}");
    }
}

#[test]
fn a_sequence_that_is_not_the_best_is_drawn_with_the_best() {
    let mut round = round("#.\n..\nblocks single\ntask highest");
    round.reply("1 2 1").unwrap_err();
    let expected = "\
highest score:
board    block 1
2 # .    @
1 . .
  1 2

the bot's drops:
block 1 at (2, 1)
+1
2 # .
1 . o
  1 2

the right drops:
block 1 at (1, 1)
+11, 1 line
2 # .
1 o .
  1 2
  ^";
    assert_eq!(strip_str(&round.draw()).to_string(), expected);
}

#[test]
fn a_long_answer_is_allowed_its_length_and_drawn_only_near_its_mistake() {
    let text = format!("size 1\ntask highest\n{}", "block 100000 100000\n".repeat(10_000));
    let (case, right) = (&read(&text)[0].1, format!("310000{}", " -99999 -99999".repeat(10_000)));
    assert!(right.len() <= TenTen::reply_bytes(case));
    assert_eq!(start(case).reply(&right).err(), None);

    let mut round = start(case);
    round.reply(&format!("{}8", &right[..right.len() - 1])).unwrap_err();
    let drawn = round.draw();
    assert!(drawn.contains("block 10000 at (-99999, -99998)") && drawn.lines().count() < 200);
}

#[test]
fn cases_are_named_after_their_file_unless_they_have_names() {
    let names = |text| read(text).into_iter().map(|(name, _)| name.unwrap()).collect::<Vec<_>>();
    assert_eq!(names("blocks h2"), ["file/highest", "file/greedy"]);
    let lines = r#"{"blocks": [], "start": 1} {"blocks": [], "name": "x", "task": "greedy"}"#;
    assert_eq!(names(lines), ["file#1", "x"]);
}

#[test]
fn saved_cases_are_read_back_as_the_same_cases() {
    let game = TenTen::default();
    let suite = game.suite().into_iter().map(|(_, case)| case);
    let cases: Vec<Case> = suite.chain(random_cases(&game, 100)).collect();
    let file = TenTen::HEADING.to_owned() + &cases.iter().map(TenTen::write).collect::<String>();
    assert!(file.lines().all(|line| line.starts_with(r#"{"format":1,"#)));
    let again = read(&file).into_iter().map(|(_, case)| start(&case).prompt());
    assert!(again.eq(cases.iter().map(|case| start(case).prompt())));
}

#[test]
fn most_random_problems_have_a_solution_and_clear_lines_but_not_all() {
    let (mut solved, mut clearing, mut greedy, mut skipping) = (0, 0, 0, 0);
    for case in random_cases(&TenTen::default(), 500) {
        let Problem { mut board, blocks, task, .. } = problem(&case);
        let (score, first) = match task.unwrap() {
            Task::Highest { start } => {
                (highest_score(&board, &blocks, start).map(|s| s.score), start)
            }
            Task::Greedy => (play_greedy(&mut board, &blocks), 0),
        };
        let dots: usize = blocks.iter().skip(first).map(|block| block.dots().len()).sum();
        solved += u32::from(score.is_some());
        clearing += u32::from(score > Some(dots as u64));
        greedy += u32::from(task == Some(Task::Greedy));
        skipping += u32::from(first > 0);
    }
    assert!((400..490).contains(&solved) && clearing > 300, "{solved} solved, {clearing} clearing");
    assert!((175..325).contains(&greedy) && skipping > 25, "{greedy} greedy, {skipping} skipping");
}

/// The drops that a plain recursion tries.
fn tree_size(board: &Board, blocks: &[Block]) -> usize {
    let Some((block, rest)) = blocks.split_first() else { return 0 };
    let below = |position| {
        let mut after = board.clone();
        after.drop_block(block, position).unwrap();
        1 + tree_size(&after, rest)
    };
    board.legal_positions(block).map(below).sum()
}

sweep!(the_extremes_of_size_and_blocks_are_obeyed_and_still_give_small_searches, sample: 1, whole: 4);
fn the_extremes_of_size_and_blocks_are_obeyed_and_still_give_small_searches(seeds: u64) {
    for size in [*TenTen::SIZES.start(), 2, 10, *TenTen::SIZES.end()] {
        for count in [*TenTen::BLOCKS.start(), 5, *TenTen::BLOCKS.end()] {
            let game = TenTen::default().with_sizes(size..=size).unwrap();
            for case in random_cases(&game.with_blocks(count..=count).unwrap(), seeds) {
                let Problem { board, blocks, task, .. } = problem(&case);
                assert_eq!((board.size(), blocks.len()), (size, count));
                let searched = match task.unwrap() {
                    Task::Highest { start } => &blocks[start.min(count)..],
                    Task::Greedy => &blocks[..count.min(3)],
                };
                assert!(tree_size(&board, searched) < 2_000);
            }
        }
    }
    assert!(TenTen::default().with_sizes(0..=5).is_none());
    assert!(TenTen::default().with_blocks(1..=51).is_none());
}

sweep!(shrinking_takes_away_blocks_cells_and_size_until_nothing_is_left, sample: 3, whole: 10);
fn shrinking_takes_away_blocks_cells_and_size_until_nothing_is_left(seeds: u64) {
    for mut case in random_cases(&TenTen::default(), seeds) {
        for _ in 0..200 {
            // The last version is the most timid one.
            case = TenTen::default().simpler(&case, &[]).pop().unwrap_or(case);
        }
        let Problem { board, blocks, .. } = problem(&case);
        assert_eq!((board, blocks), (Board::new(1).unwrap(), Vec::new()));
    }
}

fn word() -> impl Strategy<Value = String> {
    let extremes = vec![i64::from(i32::MIN), i64::from(i32::MAX), i64::MAX, 1 << 32];
    prop_oneof![
        12 => (-1..6).prop_map(|n: i32| n.to_string()),
        2 => prop::sample::select(extremes).prop_map(|n| n.to_string()),
        1 => Just("none".to_owned()),
        1 => string_regex(r"\PC*").unwrap(),
    ]
}

sweep!(only_the_right_reply_passes_and_any_other_is_explained_printably, sample: 200, whole: 1000);
fn only_the_right_reply_passes_and_any_other_is_explained_printably(count: u32) {
    let answers = prop::sample::select(vec![
        (TWO_ROWS, "13 1 4"),
        (FOUR_DOTS, "14 1 1"),
        (STUCK, "none 3 3"),
        ("size 1\nblock -100000 100000\ntask highest", "31 100001 -99999"),
    ]);
    let edits = prop::collection::vec((0..5usize, word()), 0..4);
    proptest!(seeded(count, 1010), |((text, right) in answers, edits in edits)| {
        let mut words: Vec<&str> = right.split(' ').chain(["", ""]).collect();
        edits.iter().for_each(|(place, word)| words[*place] = word);
        let (reply, mut round) = (words.join(" "), round(text));
        let ruling = round.reply(&reply);
        prop_assert_eq!(ruling.is_ok(), reply.split_ascii_whitespace().eq(right.split(' ')));
        if let Err(fault) = ruling {
            let told = [fault.detail.clone(), round.caption(), round.advice(&fault).concat()];
            prop_assert!(!told.concat().contains(char::is_control));
            prop_assert!(round.draw().contains("the right") || fault.verdict == Verdict::Malformed);
        }
    });
}

#[test]
fn under_any_order_every_known_answer_is_accepted() {
    let game = TenTen::default().with_order(Order::Any).with_only(Function::PlayGreedy);
    let cases = KNOWN_CASES.iter().filter_map(|(_, case)| game.adapt(case.clone()).unwrap());
    let cases: Vec<Case> = cases.collect();
    assert_eq!(cases.len(), KNOWN.lines().count());
    for (line, case) in KNOWN.lines().zip(cases) {
        let known: Value = serde_json::from_str(line).unwrap();
        assert!(start(&case).reply(&reply(&known["greedy_any_order"])).is_ok(), "{line}");
    }
}

sweep!(one_function_alone_is_asked_for_even_where_its_problems_must_be_cut_down, sample: 2, whole: 6);
fn one_function_alone_is_asked_for_even_where_its_problems_must_be_cut_down(seeds: u64) {
    let large = TenTen::default().with_sizes(12..=12).unwrap().with_blocks(40..=40).unwrap();
    for function in [Function::HighestScore, Function::PlayGreedy] {
        for case in random_cases(&large.clone().with_only(function), seeds) {
            assert_eq!(problem(&case).task == Some(Task::Greedy), function == Function::PlayGreedy);
        }
    }
}

#[test]
fn the_recipe_is_the_text_that_saved_shards_have_hashed() {
    let usual = TenTen::default;
    let sized = usual().with_sizes(2..=9).unwrap().with_blocks(1..=4).unwrap();
    let recipes = [
        (usual(), "3..=6, blocks: None"),
        (sized, "2..=9, blocks: Some(1..=4)"),
        (usual().with_order(Order::Any), "3..=6, blocks: None, only: None, order: Any"),
        (
            usual().with_only(Function::HighestScore),
            "3..=6, blocks: None, only: Some(HighestScore), order: AsGiven",
        ),
    ];
    for (game, settings) in recipes {
        assert_eq!(Game::recipe(&game), format!("TenTen {{ sizes: {settings} }}"));
    }
}
