//! Plays all 6,965 one-piece positions against the bot's binary, each in a fresh process, and sets
//! the slowest turns beside the judge's limits. The first turn includes starting the process.
//!
//! With `--profile unoptimised`, it measures the bot as a judge with no optimisation would build
//! it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use stickler_games::tetrasticks::{Piece, Pieces, Placement, Position};

#[path = "../tests/bots/tetrasticks/turn.rs"]
mod turn;

const LIMITS: [(&str, Duration); 2] =
    [("first", Duration::from_millis(5000)), ("later", Duration::from_millis(50))];

/// Among thousands of games some meet a busy processor, so a game that would set a record is played
/// up to this many times, and its least time counts.
const TRIES: usize = 5;

/// Whether the bot finished the board, and the times of its first turn and its slowest later turn.
fn play(mut position: Position) -> (bool, [Duration; 2]) {
    let mut start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tetrasticks"));
    let mut bot =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut replies = BufReader::new(bot.stdout.take().unwrap()).lines();
    let mut times = Vec::new();
    while !position.remaining().is_empty() {
        bot.stdin.as_ref().unwrap().write_all(turn::text(&position).as_bytes()).unwrap();
        let reply = replies.next();
        times.push(start.elapsed());
        let Some(reply) = reply else { break };
        position.play(reply.unwrap().parse().unwrap()).unwrap();
        start = Instant::now();
    }
    let finished = position.remaining().is_empty();
    assert_eq!(bot.wait().unwrap().code(), Some(if finished { 0 } else { 1 }));
    (finished, [times[0], times[1..].iter().copied().max().unwrap_or_default()])
}

fn main() {
    let mut worst = LIMITS.map(|_| (Duration::ZERO, String::new()));
    let (mut first_turns, mut solved) = (Vec::new(), 0);
    for left_out in [Piece::H, Piece::J, Piece::L, Piece::N, Piece::Y] {
        for glued in Placement::all().iter().filter(|glued| glued.piece() != left_out) {
            let mut position = Position::new(Pieces::ALL.without(left_out));
            position.play(glued.to_move()).unwrap();
            let (finished, mut times) = play(position.clone());
            solved += usize::from(finished);
            first_turns.push(times[0]);
            for (kind, worst) in worst.iter_mut().enumerate() {
                for _ in 1..TRIES {
                    if times[kind] > worst.0 {
                        times[kind] = times[kind].min(play(position.clone()).1[kind]);
                    }
                }
                if times[kind] > worst.0 {
                    *worst = (times[kind], format!("{} without {left_out}", glued.to_move()));
                }
            }
        }
    }
    assert_eq!((first_turns.len(), solved), (6965, 6161));

    first_turns.sort();
    println!("{} build", if cfg!(debug_assertions) { "unoptimised" } else { "optimised" });
    println!("median first turn {:>9.2?}", first_turns[first_turns.len() / 2]);
    for ((kind, limit), (time, case)) in LIMITS.into_iter().zip(worst) {
        println!(
            "worst {kind} turn  {time:>9.2?}  1/{:.0} of {limit:?}  ({case})",
            limit.div_duration_f64(time)
        );
    }
}
