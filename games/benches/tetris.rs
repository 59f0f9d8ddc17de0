//! The retrograde solver beside repeated sweeps over the naive model, in one run.

#[path = "../tests/tetris/naive.rs"]
mod naive;

use std::time::{Duration, Instant};

use stickler_games::tetris::{Solution, Well};

/// The answer, and the least time of five.
fn best_of_five<T>(work: impl Fn() -> T) -> (T, Duration) {
    let timed = |_| {
        let start = Instant::now();
        (work(), start.elapsed())
    };
    (0..5).map(timed).min_by_key(|(_, time)| *time).expect("five runs")
}

fn main() {
    let (solution, fast) = best_of_five(Solution::compute);
    let (depths, slow) = best_of_five(naive::solve);
    assert!(Well::all().map(|well| solution.forced_loss_in(well)).eq(depths));
    println!("retrograde analysis  {fast:>10.2?}");
    println!("naive sweeps         {slow:>10.2?}");
    println!("ratio                {:>9.1}×", slow.as_secs_f64() / fast.as_secs_f64());
}
