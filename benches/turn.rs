//! What a judged turn costs beside a bare round trip through a pair of pipes.
//!
//! Both sides talk to the same bot, which is this program again: it answers each read with the
//! next line of a script, so nearly all that is measured is the referee. A judged turn runs from
//! one ruling to the next, with the prompt, the deadline, the memory watch and the rules.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use stickler_games::tetrasticks::solve;
use stickler_referee::builtin::game::Game;
use stickler_referee::builtin::live::LiveBot;
use stickler_referee::builtin::play::play;
use stickler_referee::builtin::tetrasticks::{Tetrasticks, read_position};
use stickler_referee::io::Source;
use stickler_referee::model::{Bot, Limits, Stop};

/// The two kinds take turns, so that both meet the same noise.
const ROUNDS: usize = 40;
const GAMES_IN_A_ROUND: usize = 200;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, flag, script] = &arguments[..]
        && flag == "--recite"
    {
        return recite(script);
    }
    let source = Source::from_text("empty", "FHIJNOPRTUVWXYZ");
    let (_, case) = Tetrasticks::read(&source)?.remove(0);
    let tiling = solve(&read_position(&source)?).expect("an empty board has a tiling");
    let script: String = tiling.iter().map(|next| format!("{next}\n")).collect();

    let (this, arguments) = (std::env::current_exe()?, ["--recite", &script]);
    let mut bare =
        Command::new(&this).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut to_bare = bare.stdin.take().expect("stdin is piped");
    let mut from_bare = BufReader::new(bare.stdout.take().expect("stdout is piped"));
    let (bot, stop) = (Bot::new("script", &this, &arguments), Stop::default());
    let mut live = LiveBot::start(
        &bot,
        Limits::timed(60_000, 60_000),
        Tetrasticks::reply_bytes(&case),
        &stop,
    )?;

    let (mut judged_times, mut bare_times) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let mut turns = Vec::new();
        for _ in 0..GAMES_IN_A_ROUND {
            let mut last = None;
            let played = play::<Tetrasticks>(&case, 0, false, &mut live, |_| {
                judged_times.extend(last.replace(Instant::now()).map(|last| last.elapsed()));
            })?;
            assert_eq!(played.fault(), None);
            turns = played.turns;
        }
        let mut reply = String::new();
        for turn in turns.iter().cycle().take(GAMES_IN_A_ROUND * turns.len()) {
            reply.clear();
            let start = Instant::now();
            to_bare.write_all(turn.input.as_bytes())?;
            from_bare.read_line(&mut reply)?;
            bare_times.push(start.elapsed());
            assert_eq!(Some(reply.trim_end()), turn.reply());
        }
    }
    drop(to_bare);
    bare.wait()?;

    let (judged, bare) = (median(judged_times), median(bare_times));
    println!("bare round trip  {bare:>9.2?}");
    println!("judged turn      {judged:>9.2?}");
    println!("ratio            {:>8.2}×", judged.as_secs_f64() / bare.as_secs_f64());
    Ok(())
}

/// A turn's input is one write of less than a pipe's atomic size, so it is one read.
fn recite(script: &str) -> anyhow::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut buffer = [0; 4096];
    for line in script.split_inclusive('\n').cycle() {
        if input.read(&mut buffer)? == 0 {
            break;
        }
        output.write_all(line.as_bytes())?;
    }
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
