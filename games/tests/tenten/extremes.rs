//! Long lists, large boards, and searches that are cut short.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use stickler_games::tenten::*;

use super::naive::Naive;
use super::{cases, random};

fn bar(length: i32) -> Block {
    Block::new((0..length).map(|x| (x, 0))).unwrap()
}

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(bytes);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn stop_when<'a>(stop: impl Fn(Progress) -> bool + 'a) -> Control<'a> {
    Control::default().with_watcher(move |progress| {
        if stop(progress) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

#[track_caller]
fn assert_sound(board: &Board, blocks: &[Block], best: Option<Solution>) {
    let (best, mut board) = (best.expect("a whole sequence"), board.clone());
    assert_eq!(best.positions.len(), blocks.len());
    let points = |(block, &at)| board.drop_block(block, at).unwrap().points();
    assert_eq!(blocks.iter().zip(&best.positions).map(points).sum::<u64>(), best.score);
}

#[test]
fn ten_thousand_blocks_need_little_stack() {
    for (size, length, points) in [(1, 1, 31), (5, 5, 15), (64, 64, 74)] {
        let (board, blocks) = (Board::new(size).unwrap(), vec![bar(length); 10_000]);
        let best = on_stack(64 << 10, || highest_score(&board, &blocks, 0)).unwrap();
        assert_eq!(best.score, 10_000 * points);
        assert_eq!(best.positions, [Position::new(1, 1); 10_000]);
    }
}

#[test]
fn the_deepest_recursion_fits_a_mebibyte() {
    let board = Board::new(64).unwrap();
    let best = on_stack(1 << 20, || highest_score(&board, &vec![bar(64); 128], 0));
    assert_eq!(best.unwrap().score, 128 * 74);
}

#[test]
fn single_dots_fill_the_first_column_of_the_largest_board() {
    let best = highest_score(&Board::new(64).unwrap(), &vec![bar(1); 64], 0).unwrap();
    assert_eq!(best.score, 74);
    assert!(best.positions.into_iter().eq((1..=64).map(|row| Position::new(1, row))));
}

#[test]
fn a_late_block_that_fits_nowhere_is_noticed_without_a_search() {
    let within_budget = || stop_when(|progress| progress.steps > 1_000_000);
    let no_way = Search { best: None, ending: Ending::Proven };

    let mut blocks = vec![bar(1); 9_999];
    blocks.push(bar(11));
    assert_eq!(highest_score_with(&Board::new(10).unwrap(), &blocks, 0, within_budget()), no_way);

    let diagonal = Board::with_filled(64, (1..=64).map(|i| (i, i))).unwrap();
    let blocks = [bar(2), bar(3), bar(2), bar(1), bar(4), bar(64)];
    assert_eq!(highest_score_with(&diagonal, &blocks, 0, within_budget()), no_way);
}

#[test]
fn a_search_that_is_stopped_early_has_a_whole_sequence() {
    let rng = &mut Pcg64::seed_from_u64(5);
    for (size, count) in [(7, 20), (10, 12), (10, 60), (10, 1_000), (64, 100), (64, 2_000)] {
        let (board, blocks) = (Board::new(size).unwrap(), random::standard_blocks(rng, count, 9));
        let control = stop_when(|progress| progress.score.is_some() || progress.steps > 20_000_000);
        let search = highest_score_with(&board, &blocks, 0, control);
        assert_eq!(search.ending, Ending::Stopped, "{count} blocks on {size}");
        assert_sound(&board, &blocks, search.best);
    }
}

#[test]
fn a_long_list_ends_with_its_best_when_memory_runs_out() {
    let blocks = random::standard_blocks(&mut Pcg64::seed_from_u64(6), 200, 3);
    let board = Board::new(10).unwrap();
    let search = highest_score_with(&board, &blocks, 0, Control::default().with_memory(100_000));
    assert_eq!(search.ending, Ending::OutOfMemory);
    assert_sound(&board, &blocks, search.best);
}

#[test]
fn a_short_list_is_solved_exactly_with_no_memory_to_spare() {
    for case in cases::read(include_str!("data/cases.jsonl")) {
        let control = Control::default().with_memory(0);
        let search = highest_score_with(&case.board, &case.blocks, 0, control);
        assert_eq!(
            search,
            Search { best: case.highest(), ending: Ending::Proven },
            "{}",
            case.name
        );
    }
}

#[test]
fn large_squares_on_the_largest_board_are_played_without_a_long_search() {
    // Four squares of 16 fill 16 lines, and two of 32 fill 32; a third of those makes it 64 at once.
    for (side, count, bonus) in [(16, 6, 5 * 16 * 17), (32, 3, 5 * 64 * 65)] {
        let square = Block::new((0..side).flat_map(|x| (0..side).map(move |y| (x, y)))).unwrap();
        let (board, blocks) = (&mut Board::new(64).unwrap(), vec![square; count]);
        let control = stop_when(|progress| progress.steps > 50_000_000);
        let play = play_greedy_with(board, &blocks, Order::AsGiven, control);
        assert_eq!(play.score, Some((side * side) as u64 * count as u64 + bonus), "{side}");
    }
}

#[test]
#[ignore = "slow: a million drops"]
fn a_million_blocks_are_played_greedily() {
    let mut board = Board::new(10).unwrap();
    assert_eq!(play_greedy(&mut board, &vec![bar(10); 1_000_000]), Some(20_000_000));
    assert_eq!(board.filled().count(), 0);
}

#[test]
fn greedy_play_stops_between_groups() {
    let (start, blocks) = (Board::new(5).unwrap(), vec![bar(1); 100_000]);
    let mut board = start.clone();
    let play = play_greedy_with(&mut board, &blocks, Order::Any, stop_when(|_| true));
    assert_eq!((play.score, play.ending, play.moves.len() % 3), (None, Ending::Stopped, 0));
    let positions: Vec<_> = play.moves.iter().map(|played| played.position).collect();
    assert_eq!(Naive::of(&start).replay(&blocks[..positions.len()], &positions).0.board(), board);
}
