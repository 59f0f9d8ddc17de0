//! Runs give the same results however they are spread over threads, shards and files.

use std::process::Stdio;

use serde_json::Value;

use crate::common::{CAUTIOUS, Folder, PATIENT, assert_has, column};

fn rulings(results: &Value) -> Vec<Vec<Value>> {
    ["name", "verdict", "turns", "detail", "case_file"].map(|key| column(results, key)).to_vec()
}

#[test]
fn a_seed_gives_the_same_cases_at_any_number_of_jobs() {
    let folder = Folder::new();
    for game in ["tetrasticks", "tetris"] {
        let run = |options| {
            folder.json(
                &format!("fuzz {game} -n 60 {CAUTIOUS} --shrink-time 0 {PATIENT} {options}"),
                1,
            )
        };
        let one = rulings(&run("--seed 3 -j 1"));
        assert_eq!(one, rulings(&run("--seed 3 -j 5")));
        assert_ne!(one, rulings(&run("--seed 4 -j 1")));
    }
}

#[test]
fn a_seed_means_the_same_cases_in_every_release_and_on_every_processor() {
    let folder = Folder::new();
    let first_cases = [
        ("tetrasticks", "YZXUTN\nO 1 2 2 0|W 0 3 0 3|J 0 0 3 4|V 0 1 3 0|R 1 0 3 0|F 0 3 4 2|"),
        ("tetris", "---*\n*--*\n-*-*\n**-*"),
        ("1010", "[[1,2],[2,2],[2,3],[2,4],[3,4],[4,1]]"),
    ];
    for (game, case) in first_cases {
        let line = format!("fuzz {game} -n 1 --seed 2 --bot true --shrink-time 0 {PATIENT}");
        assert_has(
            folder.read(folder.json(&line, 1)["cases"][0]["case_file"].as_str().unwrap()),
            case,
        );
    }
}

#[test]
fn merged_shards_are_the_whole_run_and_a_missing_or_repeated_one_is_named() {
    let folder = Folder::new();
    let fuzz = format!("fuzz tetris -n 120 --seed 9 {CAUTIOUS} --shrink-time 0 {PATIENT}");
    let whole = folder.json(&fuzz, 1);
    for shard in 1..=3 {
        folder.stdout(&format!("{fuzz} --shard {shard}/3 --results {shard}.json"), 1);
    }
    let merged = folder.json("report 3.json 1.json 2.json", 1);
    assert_eq!(rulings(&merged), rulings(&whole));
    assert_eq!(merged["summary"]["verdicts"], whole["summary"]["verdicts"]);

    assert_has(folder.refusal("report 1.json 3.json"), "shard 2/3 is missing");
    assert_has(folder.refusal("report 1.json 2.json 3.json 2.json"), "shard 2/3 is repeated");
    folder.stdout(
        &format!("{} --shard 2/3 --results other.json", fuzz.replace("seed 9", "seed 8")),
        1,
    );
    assert_has(folder.refusal("report 1.json other.json 3.json"), "the seed differs");
    assert_has(folder.refusal("fuzz tetris --shard 1/2"), "--seed");
    assert_has(folder.refusal("fuzz tetris --seed 1 --shard 3/2"), "I/N");
}

#[test]
fn results_that_are_cut_off_anywhere_keep_their_whole_cases() {
    let folder = Folder::new();
    folder.stdout(&format!("fuzz tetris -n 3 --results r.json {PATIENT}"), 0);
    let whole = folder.read("r.json");
    let line_ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at + 1).collect();
    folder.write("cut.json", &whole[..line_ends[0]]);
    assert_has(folder.refusal("report cut.json"), "0 of its 3 cases");
    for (cases, &end) in line_ends[..4].iter().enumerate().skip(1) {
        for extra in [0, 1, 20] {
            folder.write("cut.json", &whole[..end + extra]);
            assert_eq!(folder.json("report cut.json", 0)["summary"]["passed"], cases);
        }
    }
    folder.write("cut.json", &whole[..line_ends[1]]);
    folder
        .stickler("report cut.json")
        .assert()
        .stderr(predicates::str::contains("1 of its 3 cases"));
}

#[test]
fn results_that_are_damaged_foreign_or_newer_are_refused() {
    let folder = Folder::new();
    let whole = folder.stdout(&format!("fuzz tetris -n 3 --json {PATIENT}"), 0);
    let damages = [
        (whole.replacen("\"format\":1", "\"format\":2", 1), "newer"),
        (whole.replacen("\"index\":1", "\"index\":0", 1), "damaged"),
        (whole.replacen("\"verdict\":\"accepted\"", "\"verdict\":7", 1), "r.json:"),
        ("{\"cases\": []}".to_owned(), "not a stickler-results file"),
    ];
    for (text, cause) in damages {
        folder.write("r.json", text);
        assert_has(folder.refusal("report r.json"), cause);
    }
}

#[test]
fn the_table_gives_verdicts_times_margins_and_memory() {
    let text = Folder::new().stdout(&format!("fuzz tetrasticks -n 5 --remaining 3 {PATIENT}"), 0);
    for part in
        ["the built-in bot", "5 accepted", "median", "p99", "worst", "margin", "peak memory"]
    {
        assert_has(&text, part);
    }
    let turns =
        |label| text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
    assert_eq!((turns("first turn"), turns("later turns")), (Some("5"), Some("10")));
}

#[test]
fn a_comparison_gives_pass_rates_differences_and_a_time_ratio() {
    let folder = Folder::new();
    folder.write("boards.txt", "---- ---- ---- ----\n-*-- *--- -*-- *---\n");
    let line =
        format!("compare tetris boards.txt --bot \"$STICKLER bot tetris\" {CAUTIOUS} {PATIENT}");
    let text = folder.stdout(&format!("{line} --results r.json"), 1);
    for part in
        ["100.0% (2 of 2)", "50.0% (1 of 2)", "differ on 1 case", "boards#2 [bot 2]", "time ratio"]
    {
        assert_has(&text, part);
    }
    let results = folder.json("report r.json", 1);
    assert_eq!(results["cases"][1]["results"][1]["verdict"], "wrong-answer");
    assert_eq!(results["summary"]["time_ratios"][0]["pairs"], 1);
    assert_has(folder.refusal("compare tetris --bot true"), "twice");
}

#[test]
fn fail_fast_ends_at_the_first_failure() {
    let results = Folder::new()
        .json(&format!("fuzz tetrasticks {CAUTIOUS} --shrink-time 0 --fail-fast {PATIENT}"), 1);
    assert_eq!(column(&results, "name"), ["random-1"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    let lines = [
        "judge tetris --all --json",
        "fuzz tetris -v",
        "solve tetrasticks case.txt",
        "completions bash",
    ];
    for line in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.process(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(141), "{line}: {stderr}");
        assert!(!stderr.contains("panic") && !stderr.contains("error"), "{line}: {stderr}");
    }
}
