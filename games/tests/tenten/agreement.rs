//! The library against the naive model, and against the baseline where the model is too slow.

use std::cmp::Reverse;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use stickler_games::tenten::{
    Block, Board, Solution, highest_score, play_greedy, play_greedy_any_order,
};

use super::naive::Naive;
use super::{baseline, random};

/// Either side of each change of representation (8, 11, 24) and of search (6, 7), and the ends.
const SIZES: [usize; 14] = [1, 2, 3, 5, 6, 7, 8, 9, 11, 12, 24, 25, 63, 64];
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// Blocks of any shape, with their anchors anywhere.
fn odd_blocks(rng: &mut Pcg64, count: usize, most_dots: usize) -> Vec<Block> {
    let mut block = |_| {
        let mut dots = vec![(rng.random_range(-9..9), rng.random_range(-9..9))];
        for _ in 1..rng.random_range(1..=most_dots) {
            let (x, y) = *dots.choose(rng).unwrap();
            dots.push(*[(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].choose(rng).unwrap());
        }
        Block::new(dots).unwrap()
    };
    (0..count).map(&mut block).collect()
}

/// A rectangle up to `size` long, with some of its dots missing.
fn large_block(rng: &mut Pcg64, size: usize) -> Block {
    loop {
        let [long, short] = [size, size / 2].map(|most| rng.random_range(2..=most as i32));
        let (width, height) = if rng.random() { (long, short) } else { (short, long) };
        let kept = *[1.0, 0.9].choose(rng).unwrap();
        let dots = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        if let Ok(block) = Block::new(dots.filter(|_| rng.random_bool(kept))) {
            return block;
        }
    }
}

/// A board with few enough drops for the model. A large one is a chessboard, so that only a single
/// dot fits most of it, with a few lines that are nearly or quite full, and a patch of room on them.
fn tight_board(rng: &mut Pcg64, size: usize) -> Board {
    if size <= 7 {
        return random::board(rng, size, 0.1 + 0.05 * size as f64);
    }
    let last = size as i32;
    let [left, bottom] = [(); 2].map(|()| *[1, last / 2, last - 3].choose(rng).unwrap());
    let [columns, rows] =
        [left, bottom].map(|first| [(); 2].map(|()| first + rng.random_range(0..5)));
    let cells = (1..=last).flat_map(|x| (1..=last).map(move |y| (x, y))).filter(|&(x, y)| {
        if (left..left + 4).contains(&x) && (bottom..bottom + 4).contains(&y) {
            rng.random_bool(0.3)
        } else {
            columns.contains(&x) || rows.contains(&y) || (x + y) % 2 == 0
        }
    });
    Board::with_filled(size, cells).unwrap()
}

/// Blocks that leave the model few drops on a [`tight_board`].
fn tight_blocks(rng: &mut Pcg64, size: usize, count: usize) -> Vec<Block> {
    let blocks = std::iter::repeat_with(|| odd_blocks(rng, 1, 5).remove(0));
    blocks.filter(|block| size <= 7 || block.dots().len() > 1).take(count).collect()
}

fn clears_a_line(blocks: &[Block], best: Option<Solution>) -> bool {
    let dots = blocks.iter().map(|block| block.dots().len() as u64).sum();
    best.is_some_and(|best| best.score > dots)
}

#[test]
fn every_drop_does_what_the_model_says() {
    let rng = &mut Pcg64::seed_from_u64(1);
    for size in SIZES.into_iter().cycle().take(100) {
        let (board, block) = (tight_board(rng, size), &tight_blocks(rng, size, 1)[0]);
        let (model, mut legal) = (Naive::of(&board), Vec::new());
        for position in model.positions(block) {
            let mut after = board.clone();
            let points = after.drop_block(block, position).ok().map(|outcome| outcome.points());
            let expected =
                model.after(block, position).map(|(next, points)| (next.board(), points));
            assert_eq!(points, expected.as_ref().map(|&(_, points)| points));
            assert_eq!(&after, expected.as_ref().map_or(&board, |(next, _)| next));
            legal.extend(points.map(|_| position));
        }
        assert_eq!(board.legal_positions(block).collect::<Vec<_>>(), legal);
    }
}

#[test]
fn the_highest_score_is_the_models_at_every_kind_of_size() {
    let rng = &mut Pcg64::seed_from_u64(2);
    let mut with_lines = 0;
    for size in SIZES {
        for _ in 0..if size <= 12 { 30 } else { 200 / size } {
            let count = rng.random_range(
                1..=if size <= 5 {
                    4
                } else if size <= 12 {
                    3
                } else {
                    2
                },
            );
            let (board, blocks) = (tight_board(rng, size), tight_blocks(rng, size, count));
            let expected = Naive::of(&board).highest(&blocks);
            assert_eq!(highest_score(&board, &blocks, 0), expected, "{board:?} {blocks:?}");
            with_lines += usize::from(clears_a_line(&blocks, expected));
        }
    }
    assert!(with_lines > 150, "only {with_lines} problems cleared a line");
}

#[test]
fn greedy_play_is_the_models_in_both_orders() {
    let rng = &mut Pcg64::seed_from_u64(3);
    for size in [1, 2, 3, 4, 8, 9, 12].into_iter().cycle().take(56) {
        let count = rng.random_range(0..if size <= 4 { 9 } else { 3 });
        let (board, blocks) = (tight_board(rng, size), tight_blocks(rng, size, count));
        for (play, orders) in [(play_greedy as fn(&mut _, &_) -> _, 1), (play_greedy_any_order, 6)]
        {
            let (mut ours, mut model) = (board.clone(), Naive::of(&board));
            assert_eq!(play(&mut ours, &blocks), model.greedy(&blocks, &ORDERS[..orders]));
            assert_eq!(ours, model.board(), "{board:?} {blocks:?}");
        }
    }
}

#[test]
fn the_highest_score_is_the_baselines_on_deeper_problems() {
    let rng = &mut Pcg64::seed_from_u64(4);
    // Size, blocks, most dots, fill: each search gets problems that it is the first to finish.
    let kinds = [
        (2, 150, 2, 0.3),
        (3, 60, 3, 0.2),
        (4, 8, 5, 0.2),
        (5, 6, 5, 0.3),
        (6, 5, 9, 0.3),
        (7, 4, 9, 0.3),
        (8, 3, 9, 0.3),
        (9, 4, 9, 0.5),
        (11, 3, 9, 0.5),
    ];
    for (size, count, most_dots, fill) in kinds {
        for round in 0..8 {
            let board = random::board(rng, size, fill);
            let blocks = if round % 2 == 0 {
                random::standard_blocks(rng, count, most_dots)
            } else {
                odd_blocks(rng, count, most_dots)
            };
            let expected = baseline::highest_score(&board, &blocks);
            assert_eq!(highest_score(&board, &blocks, 0), expected, "{board:?} {blocks:?}");
        }
    }
}

#[test]
fn the_highest_score_is_the_baselines_with_large_blocks() {
    let rng = &mut Pcg64::seed_from_u64(5);
    let mut with_lines = 0;
    for size in [6, 8, 9, 11].into_iter().cycle().take(200) {
        let (board, count) = (random::board(rng, size, 0.03), rng.random_range(1..=4));
        let blocks: Vec<_> = (0..count).map(|_| large_block(rng, size)).collect();
        let expected = baseline::highest_score(&board, &blocks);
        assert_eq!(highest_score(&board, &blocks, 0), expected, "{board:?} {blocks:?}");
        with_lines += usize::from(clears_a_line(&blocks, expected));
    }
    assert!(with_lines > 50, "only {with_lines} problems cleared a line");
}

#[test]
fn a_large_block_finds_its_room_on_a_large_board() {
    let rng = &mut Pcg64::seed_from_u64(6);
    let mut fitted = 0;
    for size in [12, 24, 25, 64].into_iter().cycle().take(100) {
        let (board, block) = (random::board(rng, size, 0.5 / size as f64), large_block(rng, size));
        let points = |&at: &_| Reverse(board.preview(&block, at).unwrap().points());
        let expected = board.legal_positions(&block).min_by_key(points);
        let best = highest_score(&board, std::slice::from_ref(&block), 0);
        assert_eq!(best.map(|best| best.positions[0]), expected, "{board:?} {block:?}");
        fitted += usize::from(expected.is_some());
    }
    assert!((30..95).contains(&fitted), "{fitted} of 100 blocks fitted");
}
