//! Counts the five empty boards with our solver, on one thread and on two, and with `xcov`, in one
//! run.
//!
//! Both solvers get the same reduction by symmetry, I held to three places, and both are timed with
//! their set-up. `xcov` takes about half a minute; the argument `--no-xcov` leaves it out.

#[allow(dead_code)]
#[path = "../tests/tetrasticks/naive.rs"]
mod naive;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use stickler_games::tetrasticks::count::{Part, split};
use stickler_games::tetrasticks::{Move, Piece, Pieces, Placement, Position, random};
use xcov::{DlxBuilder, ExactCoverProblem, MrvExactCoverSearch};

const LEFT_OUT: [Piece; 5] = [Piece::H, Piece::J, Piece::L, Piece::N, Piece::Y];
const KNUTHS_COUNTS: [u64; 5] = [72, 382, 607, 530, 204];

/// Our runs are short enough for a stray process to spoil one, so each figure is the least of this
/// many.
const RUNS: usize = 20;

fn empty_board(left_out: Piece) -> Position {
    Position::new(Pieces::ALL.without(left_out))
}

fn count_with_stickler(left_out: Piece, threads: usize) -> u64 {
    let (parts, next) = (split(&empty_board(left_out)), AtomicUsize::new(0));
    let work = || {
        let mine = std::iter::from_fn(|| parts.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.map(Part::count).map(|count| count.distinct).sum::<u64>()
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        work() + others.into_iter().map(|other| other.join().unwrap()).sum::<u64>()
    })
}

fn count_with_xcov(left_out: Piece) -> u64 {
    let pivots = ["I 0 1 0 0", "I 0 1 1 0", "I 0 1 2 0"]
        .map(|text| text.parse::<Move>().unwrap().placement());
    let mut builder = DlxBuilder::new(naive::FIRST_VERTEX - 1, naive::ITEMS - naive::FIRST_VERTEX);
    // Its items are numbered from 1, and the piece left out has none.
    let number = |item| if item < naive::FIRST_PIECE + left_out as usize { item + 1 } else { item };
    for &placement in Placement::all() {
        if placement.piece() != left_out
            && (placement.piece() != Piece::I || pivots.contains(&Some(placement)))
        {
            builder
                .add_option(&naive::items(placement).into_iter().map(number).collect::<Vec<_>>());
        }
    }
    let mut search = MrvExactCoverSearch::new(builder.build());
    std::iter::from_fn(|| search.search().then_some(())).count() as u64
}

fn time_counting(count: impl Fn(Piece) -> u64) -> Duration {
    let start = Instant::now();
    assert_eq!(LEFT_OUT.map(count), KNUTHS_COUNTS);
    start.elapsed()
}

/// A control for the two-thread count: each thread counts every board, and they share no work.
fn time_two_counts_at_once() -> Duration {
    let alone = || time_counting(|left_out| count_with_stickler(left_out, 1));
    thread::scope(|scope| {
        let other = scope.spawn(alone);
        alone().max(other.join().unwrap())
    })
}

fn mean_time_of_a_random_tiling() -> Duration {
    const TILINGS: u32 = 5000;
    let start = Instant::now();
    for (seed, left_out) in (0..TILINGS).zip(LEFT_OUT.into_iter().cycle()) {
        assert_eq!(
            random::solve(&empty_board(left_out), seed.into()).map(|moves| moves.len()),
            Some(15)
        );
    }
    start.elapsed() / TILINGS
}

fn main() {
    let [mut one, mut two, mut apart] = [Duration::MAX; 3];
    for _ in 0..RUNS {
        one = one.min(time_counting(|left_out| count_with_stickler(left_out, 1)));
        two = two.min(time_counting(|left_out| count_with_stickler(left_out, 2)));
        apart = apart.min(time_two_counts_at_once() / 2);
    }
    println!("one thread       {one:>9.1?}");
    println!("two threads      {two:>9.1?}  {:.2}× as fast as one", one.div_duration_f64(two));
    println!("two counts apart {apart:>9.1?}  {:.2}× for each", one.div_duration_f64(apart));
    if !std::env::args().any(|argument| argument == "--no-xcov") {
        let xcov = time_counting(count_with_xcov);
        println!(
            "xcov             {xcov:>9.1?}  {:.0}× as slow as one thread",
            xcov.div_duration_f64(one)
        );
    }
    println!("a random tiling  {:>9.1?}", mean_time_of_a_random_tiling());
}
