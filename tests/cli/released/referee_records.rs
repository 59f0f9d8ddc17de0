//! The released names of what the referee saves and shows.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use stickler_referee::channel::Turn;
use stickler_referee::game::{Figures, Game};
use stickler_referee::limits::Limits;
use stickler_referee::page::{Link, Match, ReplayPages};
use stickler_referee::plan::Shard;
use stickler_referee::play::Played;
use stickler_referee::replay::Replay;
use stickler_referee::results::{
    Entry, Header, Junit, Merged, Ratio, Record, Shrunk, Summary, Tally, Times, Writer,
};
use stickler_referee::run::{Judged, Outcome};
use stickler_referee::source::{InputError, Source};
use stickler_referee::story::{Scene, Story};
use stickler_referee::tetris::Tetris;
use stickler_referee::verdict::{Fault, Verdict};
use stickler_referee::{page, story};

use super::*;

implements! {
    Link: Is<Result<PathBuf, String>>,
    Match<'static>: Data + Copy,
    Replay: Value + Serialize + DeserializeOwned,
    Junit: Auto,
    Merged: Data,
    Summary: Data + Default + Serialize,
    Ratio: Data + Copy + Serialize,
    Tally: Data + Display + Serialize,
    Times: Data + Default + Serialize,
    Writer<Vec<u8>>: Auto,
    Header: Value + Serialize + DeserializeOwned,
    Entry: Value + Serialize + DeserializeOwned,
    Record: Value + Serialize + DeserializeOwned + From<&'static Outcome>,
    Shrunk: Data + Serialize + DeserializeOwned,
    Story<'static, Tetris>: Auto,
    Scene<'static, Tetris>: Auto,
}

fields! {
    Match<'static> { game: &'static str, bot: &'static str, detail: Option<&'static str> }
    Replay { game: String, name: String, bot: String, limits: Limits, seed: u64, verdict: Verdict,
        detail: Option<String>, retried: bool, earlier: Vec<String>, case: String,
        turns: Vec<Turn> }
    Merged { header: Header, entries: Vec<Entry>, shrunk: Vec<Shrunk>, missing: Vec<Shard>,
        sharded: bool }
    Summary { passed: usize, failed: usize, verdicts: BTreeMap<Verdict, usize>, retried: usize,
        figures: BTreeMap<String, u64>, first_turn: Times, later_turns: Times,
        peak_memory_kb: Option<u64> }
    Ratio { pairs: usize, mean: f64, interval: Option<(f64, f64)> }
    Header { game: String, bots: Vec<String>, seed: u64, limits: Limits, selection: String,
        fingerprint: String, total: usize, shard: Option<Shard> }
    Entry { name: String, index: usize }
    Record { verdict: Verdict, turns: usize, detail: Option<String>, notes: Vec<String>,
        figures: Figures, retried: bool, first_turn_us: Option<u64>, later_turns_us: Vec<u64>,
        peak_memory_kb: Option<u64>, case_file: Option<String>, repeat: Option<String>,
        replay: Option<String> }
    Shrunk { from: String, case: String, detail: Option<String>, case_file: Option<String>,
        repeat: Option<String>, replay: Option<String> }
    Scene<'static, Tetris> { number: usize, turn: Option<&'static Turn>,
        round: &'static <Tetris as Game>::Round, fault: Option<&'static Fault> }
}

functions! {
    fn page::overview(run: &Merged, tally: &Tally, pages: &mut impl ReplayPages) -> String;
    fn page::replay<G> [G: Game] (story: &Story<'_, G>) -> String;
    fn story::excerpt(text: &str) -> String;
    fn story::output(turn: &Turn) -> (String, bool);
    fn story::timing(turn: &Turn) -> String;
}

methods! { T;
    fn page [T: ReplayPages] (it: &mut T, path: &str, listed: Match<'_>) -> Link;
}

methods! { Replay;
    fn new(header: &Header, judged: &Judged, bot: usize) -> Replay;
    fn read(path: &Path) -> Result<Replay, InputError>;
    fn parse(source: &Source) -> Result<Replay, InputError>;
    fn to_json(it: &Replay) -> String;
    fn case_file(it: &Replay) -> String;
    fn file_stem(it: &Replay) -> String;
    fn retell<G> [G: Game] (it: &Replay, watch: impl FnMut(&G::Round))
        -> Result<Played, InputError>;
    fn error(it: &Replay, cause: impl AsRef<str>) -> InputError;
}

methods! { Junit;
    fn new(header: &Header) -> Junit;
    fn add(it: &mut Junit, entry: &Entry);
    fn cut_short(it: &mut Junit, why: &str);
    fn save(it: Junit, path: &Path) -> io::Result<()>;
}

methods! { Merged;
    fn read(paths: &[PathBuf]) -> Result<Merged, InputError>;
    fn parse(sources: impl IntoIterator<Item = Result<Source, InputError>>)
        -> Result<Merged, InputError>;
}

methods! { Tally;
    fn new(bots: usize) -> Tally;
    fn add(it: &mut Tally, entry: &Entry);
    fn summaries(it: &Tally) -> &[Summary];
    fn ratios(it: &Tally) -> impl Iterator<Item = Option<Ratio>>;
    fn passed(it: &Tally) -> usize;
    fn failed(it: &Tally) -> usize;
    fn differing(it: &Tally) -> usize;
}

methods! { Times;
    fn count(it: &Times) -> u64;
    fn percentile(it: &Times, percent: u64) -> Option<u64>;
    fn worst(it: &Times) -> Option<u64>;
}

methods! { Writer<W>;
    fn new [W: Write] (output: W, header: &Header) -> io::Result<Writer<W>>;
    fn entry [W: Write] (it: &mut Writer<W>, entry: &Entry) -> io::Result<()>;
    fn finish [W: Write] (it: Writer<W>, shrunk: &[Shrunk], tally: &Tally) -> io::Result<()>;
}

methods! { Entry;
    fn new(name: String, index: usize, records: Vec<Record>) -> Entry;
    fn records(it: &Entry) -> &[Record];
    fn passed(it: &Entry) -> bool;
    fn differs(it: &Entry) -> bool;
}

methods! { Record;
    fn passed(it: &Record) -> bool;
    fn time_us(it: &Record) -> u64;
}

methods! { Shrunk;
    fn new(original: &Replay, smaller: &Replay) -> Shrunk;
}

methods! { Story<'a, G>;
    fn of ['a, G: Game] (replay: &'a Replay) -> Result<Story<'a, G>, InputError>;
    fn played ['s, 'a, G: Game] (it: &'s Story<'a, G>) -> &'s Played;
    fn scenes ['s, 'a, G: Game] (it: &'s Story<'a, G>) -> impl Iterator<Item = Scene<'s, G>>;
    fn outcome ['a, G: Game] (it: &Story<'a, G>) -> String;
    fn notes ['a, G: Game] (it: &Story<'a, G>) -> Vec<String>;
}
