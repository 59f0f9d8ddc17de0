//! Files that release 0.1.0 wrote open whole, with the verdicts that they were given.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use stickler_referee::replay::Replay;

use crate::common::{Folder, PATIENT, assert_has, column, root};

const FORMAT_1: &str = "$ROOT/referee/tests/data/format-1";

fn path(name: &str) -> PathBuf {
    root().join("referee/tests/data/format-1").join(name)
}

/// The file's JSON, less its format's number, which a migration raises.
fn stored(name: &str) -> Value {
    let mut json: Value = serde_json::from_slice(&fs::read(path(name)).unwrap()).unwrap();
    json.as_object_mut().unwrap().remove("format").unwrap();
    json
}

fn replays() -> Vec<String> {
    let files = fs::read_dir(path("replays")).unwrap();
    let names: Vec<_> =
        files.map(|file| format!("replays/{}", file.unwrap().file_name().display())).collect();
    assert_eq!(names.len(), 13);
    names
}

/// Objects may have gained keys; all else is as it was.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().for_each(|(key, old)| {
            let place = format!("{place}.{key}");
            assert_keeps(new.get(key).unwrap_or_else(|| panic!("{place} is lost")), old, &place);
        }),
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_keeps(new, old, place));
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn a_replay_loses_nothing_in_being_read() {
    for name in replays() {
        let again = Replay::read(&path(&name)).unwrap().to_json();
        assert_keeps(&serde_json::from_str(&again).unwrap(), &stored(&name), &name);
    }
}

#[test]
fn a_replay_is_shown_with_every_turn_and_the_verdict_that_it_was_given() {
    let folder = Folder::new();
    for name in replays() {
        let replay = stored(&name);
        let verdict = replay["verdict"].as_str().unwrap();
        let shown = folder.stdout(&format!("view {FORMAT_1}/{name}"), 0);
        assert_has(&shown, &format!("\n{verdict} "));
        assert_has(&shown, replay["detail"].as_str().unwrap_or(verdict));
        assert_has(&shown, &format!("\nturn {},", replay["turns"].as_array().unwrap().len()));
        folder.stdout(&format!("view {FORMAT_1}/{name} -o page.html"), 0);
        assert_has(folder.read("page.html"), verdict);
    }
}

#[test]
fn results_are_reported_with_all_that_they_held() {
    for name in ["results.json", "comparison.json", "shrunk.json"] {
        let reported = Folder::new().json(&format!("report {FORMAT_1}/{name}"), 1);
        assert_keeps(&reported, &stored(name), name);
    }
}

#[test]
fn a_pair_of_shards_merges_into_their_run() {
    let line = format!("report {FORMAT_1}/shard-2.json {FORMAT_1}/shard-1.json");
    let merged = Folder::new().json(&line, 1);
    assert_eq!(column(&merged, "name"), ["safe", "lost", "boards#1", "boards#2"]);
    for name in ["shard-1.json", "shard-2.json"] {
        for case in stored(name)["cases"].as_array().unwrap() {
            assert_keeps(&merged["cases"][case["index"].as_u64().unwrap() as usize], case, name);
        }
    }
    assert_eq!([&merged["summary"]["passed"], &merged["summary"]["failed"]], [2, 2]);
}

#[test]
fn saved_cases_and_replays_are_played_again() {
    for (game, case, replay, cases) in [
        ("tetrasticks", "tetrasticks.txt", "tetrasticks-trailing-space", 2),
        ("tetris", "tetris.txt", "tetris-needs-earlier", 3),
        ("1010", "1010.jsonl", "1010-wrong-score", 2),
    ] {
        let files = format!("{FORMAT_1}/cases/{case} {FORMAT_1}/replays/{replay}.json");
        let results = Folder::new().json(&format!("judge {game} {files} {PATIENT}"), 0);
        assert_eq!(column(&results, "verdict"), vec!["accepted"; cases], "{game}");
    }
}
