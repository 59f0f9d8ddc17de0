//! Problems whose answers were worked out elsewhere.

use stickler_games::tenten::{Block, Board, highest_score, play_greedy, play_greedy_any_order};

use super::cases::{self, Case};

fn small_cases() -> Vec<Case> {
    let cases = cases::read(include_str!("data/cases.jsonl"));
    assert_eq!(cases.len(), 133);
    cases
}

fn check_greedy(key: &str, play: fn(&mut Board, &[Block]) -> Option<u64>) {
    for Case { name, mut board, blocks, json } in small_cases() {
        assert_eq!(play(&mut board, &blocks), json[key]["score"].as_u64(), "{name}");
        let after = Board::with_filled(board.size(), cases::pairs(&json[key]["filled"])).unwrap();
        assert_eq!(board, after, "{name}");
    }
}

#[test]
fn highest_score_gives_every_known_answer() {
    for case in small_cases() {
        assert_eq!(highest_score(&case.board, &case.blocks, 0), case.highest(), "{}", case.name);
    }
}

#[test]
fn greedy_play_gives_every_known_score_and_board() {
    check_greedy("greedy", play_greedy);
}

#[test]
fn greedy_play_in_any_order_gives_every_known_score_and_board() {
    check_greedy("greedy_any_order", play_greedy_any_order);
}

#[test]
fn highest_score_solves_the_hard_problems() {
    for case in cases::read(include_str!("data/hard.jsonl")) {
        assert_eq!(highest_score(&case.board, &case.blocks, 0), case.highest(), "{}", case.name);
    }
}
