//! `highest_score` beside the plain memoised search, and greedy play on ever longer lists.
//!
//! With `-- --random`, seeded problems of other sizes, lengths and fills follow the six hard ones.

#[path = "../tests/tenten/baseline.rs"]
mod baseline;
#[path = "../tests/tenten/cases.rs"]
mod cases;
#[path = "../tests/tenten/random.rs"]
mod random;

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_pcg::Pcg64;
use stickler_games::tenten::{
    Block, Board, Solution, highest_score, play_greedy, play_greedy_any_order,
};

/// Size, blocks and fill of the random problems, chosen to take the baseline seconds at most.
const KINDS: [(usize, usize, f64); 10] = [
    (5, 16, 0.1),
    (6, 10, 0.15),
    (7, 7, 0.2),
    (8, 6, 0.2),
    (8, 8, 0.35),
    (9, 6, 0.25),
    (9, 10, 0.4),
    (10, 5, 0.2),
    (11, 6, 0.35),
    (11, 11, 0.48),
];

/// The answer, and the least time of `runs`.
fn fastest<T>(runs: usize, work: impl Fn() -> T) -> (T, Duration) {
    let timed = |_| {
        let start = Instant::now();
        (work(), start.elapsed())
    };
    (0..runs).map(timed).min_by_key(|(_, time)| *time).expect("at least one run")
}

/// Prints a row, and gives the answer and how many times faster it came than the baseline's.
fn race(name: &str, board: &Board, blocks: &[Block]) -> (Option<Solution>, f64) {
    let (expected, slow) = fastest(1, || baseline::highest_score(board, blocks));
    let (best, fast) = fastest(3, || highest_score(board, blocks, 0));
    assert_eq!(best, expected, "{name}");
    let ratio = slow.as_secs_f64() / fast.as_secs_f64();
    println!("{name:<24} {slow:>10.2?} {fast:>10.2?} {ratio:>9.1}×");
    (best, ratio)
}

fn summarise(ratios: &[f64]) {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    println!("geometric mean {mean:.0}×, least {least:.1}×\n");
}

fn main() {
    let rng = &mut Pcg64::seed_from_u64(1010);
    println!("{:<24} {:>10} {:>10} {:>10}", "highest_score", "baseline", "ours", "ratio");
    let mut ratios = Vec::new();
    for case in cases::read(include_str!("../tests/tenten/data/hard.jsonl")) {
        let (best, ratio) = race(&case.name, &case.board, &case.blocks);
        assert_eq!(best, case.highest(), "{}", case.name);
        ratios.push(ratio);
    }
    summarise(&ratios);

    println!("{:<24} {:>10} {:>10} {:>10}", "play_greedy", "blocks", "time", "per block");
    // Blocks of one or two dots never jam the board, so every list is played to its end.
    let blocks = random::standard_blocks(rng, 1_000_000, 2);
    let plays = [("", play_greedy as fn(&mut _, &_) -> _), (", any order", play_greedy_any_order)];
    for (size, (order, play)) in [(10, plays[0]), (10, plays[1]), (64, plays[0])] {
        for count in [1_000, 10_000, 1_000_000] {
            let (score, time) = fastest(if count < 100_000 { 5 } else { 1 }, || {
                play(&mut Board::new(size).unwrap(), &blocks[..count])
            });
            assert!(score.is_some_and(|score| score > count as u64));
            let name = format!("{size}×{size}{order}");
            println!("{name:<24} {count:>10} {time:>10.2?} {:>10.2?}", time / count as u32);
        }
    }

    if std::env::args().any(|argument| argument == "--random") {
        println!();
        let ratios = KINDS.iter().flat_map(|kind| [kind; 3]).map(|&(size, count, fill)| {
            let name = format!("{size}×{size}, {count} blocks, {:.0}%", 100.0 * fill);
            race(&name, &random::board(rng, size, fill), &random::standard_blocks(rng, count, 9)).1
        });
        summarise(&ratios.collect::<Vec<_>>());
    }
}
