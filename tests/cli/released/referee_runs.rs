//! The released names of the referee's runs, and of its text and files.

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;
use std::{error, io};

use rand_pcg::Pcg64Mcg;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stickler_referee::bot::Bot;
use stickler_referee::game::Game;
use stickler_referee::limits::Limits;
use stickler_referee::plan::{Plan, Shard};
use stickler_referee::play::Played;
use stickler_referee::random::Random;
use stickler_referee::replay::Replay;
use stickler_referee::results::Header;
use stickler_referee::run::{Judged, Outcome, Run};
use stickler_referee::source::{InputError, Source};
use stickler_referee::stop::{Halt, Stop};
use stickler_referee::tetris::Tetris;
use stickler_referee::verdict::{Fault, Verdict};
use stickler_referee::{files, interrupt, shrink, text};

use super::*;

implements! {
    Bot: Value + FromStr<Err = String>,
    Limits: Value + Copy + Serialize + DeserializeOwned,
    Plan<Tetris>: Auto,
    String: From<Shard>,
    Shard: Value + Copy + Serialize + DeserializeOwned + FromStr<Err = String> + Display
        + TryFrom<String, Error = String>,
    Random: Is<Pcg64Mcg>,
    Outcome: Data,
    Run: Data,
    Judged: Data,
    InputError: Value + error::Error + Display,
    Source: Data,
    Halt: Send + Sync + Unpin + Debug + error::Error + Display + From<io::Error>,
    Stop: Auto + Debug + Default,
    Verdict: Value + Copy + Ord + Serialize + DeserializeOwned + Display,
    Fault: Value,
}

fields! {
    Limits { first_turn_ms: u64, turn_ms: u64, memory_mb: u64 }
    Outcome { played: Played, retried: bool, peak_kb: Option<u64>, earlier: Vec<String> }
    Run { bots: Vec<Bot>, limits: Limits, jobs: usize, retry: bool }
    Judged { index: usize, name: String, case: String, file: Option<PathBuf>, seed: u64,
        outcomes: Vec<Outcome> }
    Fault { verdict: Verdict, rule: &'static str, detail: String }
}

variants! {
    Halt { Stopped, CannotStart { command: String, cause: String }, System(io::Error) }
    Verdict { Accepted, Malformed, WrongAnswer, Timeout, Crash, MemoryLimit, OutputLimit }
}

functions! {
    fn files::write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()>;
    fn shrink::shrink<G> [G: Game] (replay: &Replay, bot: &Bot, budget: Duration)
        -> Result<Option<Replay>, InputError>;
    fn text::printable(text: &str) -> String;
    fn text::printable_lines(text: &str) -> String;
    fn text::quoted(text: &str) -> String;
    fn text::counted(count: usize, noun: &str) -> String;
    fn text::duration(micros: u64) -> String;
    fn interrupt::exit_until_watched(status: i32) -> io::Result<()>;
    fn interrupt::watch() -> io::Result<()>;
    fn interrupt::requested() -> bool;
}

methods! { Bot;
    fn new(label: &str, program: impl Into<OsString>, arguments: &[&str]) -> Bot;
}

methods! { Limits;
    const fn timed(first_turn_ms: u64, turn_ms: u64) -> Limits;
}

methods! { Plan<G>;
    fn new [G: Game] (seed: u64, shard: Option<Shard>) -> Plan<G>;
    fn list [G: Game] (it: &mut Plan<G>, cases: impl IntoIterator<Item = (String, G::Case)>);
    fn fuzz [G: Game] (it: &mut Plan<G>, game: G, count: usize);
    fn count [G: Game] (it: &Plan<G>) -> usize;
    fn is_listed [G: Game] (it: &Plan<G>) -> bool;
}

methods! { Run;
    fn new(bots: Vec<Bot>, limits: Limits, jobs: usize) -> Run;
    fn header<G> [G: Game] (it: &Run, plan: &Plan<G>) -> Header;
    fn play<G, B> [G: Game, B] (it: &Run, plan: &Plan<G>, take: impl FnMut(Judged)
        -> ControlFlow<B>) -> Result<ControlFlow<B>, Halt>;
}

methods! { Source;
    fn read(path: &Path) -> Result<Source, InputError>;
    fn decode(name: &str, bytes: &[u8]) -> Result<Source, InputError>;
    fn from_text(name: &str, text: &str) -> Source;
    fn name(it: &Source) -> &str;
    fn text(it: &Source) -> &str;
}
