//! Sound files and replies with a few bytes changed give an answer or an error, never a panic.

use proptest::prelude::*;
use proptest::sample::Index;
use stickler_referee::builtin::game::{Game, Round};
use stickler_referee::builtin::tetrasticks::Tetrasticks;
use stickler_referee::builtin::tetris::Tetris;
use stickler_referee::io::Source;
use stickler_referee::stats::RunSummary;
use stickler_referee::store::{Merged, Replay};

use crate::{cases, replying, seeded};

const CASE: &str = "FHIJLOPRTUVWY\nX 0 0 1 1|Z 0 0 3 3";
const REPLAY: &str = include_str!("../data/format-1/replay.json");
const RESULTS: &str = include_str!("../data/format-1/results.json");

/// `sound` with a few runs of bytes replaced, mostly by the bytes that the formats are made of.
fn damaged(sound: &str) -> impl Strategy<Value = Source> + use<> {
    let likely = prop::sample::select(b"0123456789 \n\t|/*-#.\"{}[],:FXx".to_vec());
    let byte = prop_oneof![9 => likely, 1 => any::<u8>()];
    let edit = (any::<Index>(), 0..4usize, prop::collection::vec(byte, 0..4));
    let sound = sound.as_bytes().to_vec();
    prop::collection::vec(edit, 1..4).prop_filter_map("not text", move |edits| {
        let mut bytes = sound.clone();
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), inserted);
        }
        Source::decode("f", &bytes).ok()
    })
}

/// Whatever is read is written in a form that reads back the same; an error names its line.
fn check_reading<G: Game>(source: &Source) {
    match cases::<G>(source.text()) {
        Ok(read) => {
            let written = |cases: Vec<G::Case>| cases.iter().map(G::write).collect::<String>();
            let text = written(read);
            assert_eq!(written(cases::<G>(&text).unwrap()), text);
        }
        Err(error) => {
            assert!(error.starts_with("f:") && error.as_bytes()[2].is_ascii_digit(), "{error}")
        }
    }
}

sweep!(tetrasticks_files, sample: 200, whole: 1000);
fn tetrasticks_files(count: u32) {
    let files = prop_oneof![
        damaged(CASE),
        damaged("14\nF H I J L O P R T U V W Y Z\n1\nX 0 0 1 1\n"),
        damaged(r#"{"testIn": "FHIJLOPRTUVWYZ\nX 0 0 1 1"}"#),
    ];
    proptest!(seeded(count, 1), |(source in files)| check_reading::<Tetrasticks>(&source));
}

sweep!(tetris_files, sample: 200, whole: 1000);
fn tetris_files(count: u32) {
    let files = damaged("-*--\n*---\n-*--\n*---\n---- ---- #... ----\n****\n****\n****\n****");
    proptest!(seeded(count, 1), |(source in files)| check_reading::<Tetris>(&source));
}

sweep!(replies, sample: 10, whole: 1000);
fn replies(count: u32) {
    proptest!(seeded(count, 1), |(source in damaged("X 0 0 0 0\nI 0 1 0 0\nN 0 2 0 0"))| {
        let replies: Vec<&str> = source.text().lines().collect();
        let fault = replying::<Tetrasticks>("FHIJNOPRTUVWXYZ", &replies).fault().cloned().unwrap();
        prop_assert!(!fault.detail.contains(char::is_control));
    });
}

sweep!(replays, sample: 100, whole: 1000);
fn replays(count: u32) {
    proptest!(seeded(count, 1), |(source in damaged(REPLAY))| {
        let mut drawings = 0;
        let draw = |round: &<Tetrasticks as Game>::Round| drawings += usize::from(!round.draw().is_empty());
        match Replay::parse(&source).and_then(|replay| replay.retell::<Tetrasticks>(draw)) {
            Ok(played) => prop_assert_eq!(drawings, played.turns.len() + 1),
            Err(error) => prop_assert!(error.to_string().starts_with("f:")),
        }
    });
}

sweep!(results, sample: 200, whole: 1000);
fn results(count: u32) {
    proptest!(seeded(count, 1), |(source in damaged(RESULTS))| {
        match Merged::parse([Ok(source)]) {
            Ok(merged) => {
                let mut tally = RunSummary::new(&merged.header);
                merged.cases.iter().for_each(|entry| tally.add(entry));
                prop_assert!(tally.played() <= merged.header.total);
            }
            Err(error) => prop_assert!(error.to_string().starts_with("f:")),
        }
    });
}

#[test]
fn files_of_format_1_open_whole() {
    let source = |text| Source::from_text("f", text);
    let replay = Replay::parse(&source(REPLAY)).unwrap();
    assert_eq!(
        replay.retell::<Tetrasticks>(|_| {}).unwrap().fault().cloned().map(|f| f.detail),
        replay.detail
    );
    assert_eq!(replay.to_json(), REPLAY);

    let merged = Merged::parse([Ok(source(RESULTS))]).unwrap();
    assert_eq!(merged.cases.iter().map(|entry| entry.passed()).collect::<Vec<_>>(), [true, false]);
}
