//! What a tally makes of made-up records: which times it pairs, and what its sentence claims.

use serde_json::{Value, json};
use stickler_referee::stats::Tally;
use stickler_referee::store::{CaseRecords, Header, Record};

/// A record of a case that has its own process. A null score is a crash.
fn scored(score: Value) -> Record {
    record(!score.is_null(), json!({"cpu_us": 1000, "score": score}))
}

/// A case of two turns of `micros` each. The first holds a long start-up if it `starts` the process.
fn timed(passed: bool, starts: bool, micros: u64) -> Record {
    let first = starts.then_some(50_000 + micros);
    let later = vec![micros; if starts { 1 } else { 2 }];
    record(passed, json!({"first_turn_us": first, "later_turns_us": later}))
}

fn record(passed: bool, own: Value) -> Record {
    let mut all = json!({"verdict": if passed { "accepted" } else { "crash" }, "turns": 0,
        "notes": [], "figures": {}, "retried": false, "later_turns_us": []});
    all.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    serde_json::from_value(all).unwrap()
}

fn tally(goal: Option<&str>, cases: impl IntoIterator<Item = Vec<Record>>) -> Tally {
    let cases = Vec::from_iter(cases);
    let header = json!({"game": "toy", "goal": goal, "bots": vec!["bot"; cases[0].len()], "seed": 0,
        "limits": {"first_turn_ms": 1, "turn_ms": 1, "memory_mb": 1},
        "selection": "", "fingerprint": "", "total": cases.len()});
    let mut tally = Tally::new(&serde_json::from_value::<Header>(header).unwrap());
    for (index, records) in cases.into_iter().enumerate() {
        let mut case = CaseRecords::new(&format!("c{index}"), index, None, records);
        case.digest = Some(index.to_string());
        tally.add(&case);
    }
    tally
}

/// Each row holds the bots' scores on one case.
fn scores(goal: &str, rows: Value) -> Tally {
    let row = |row: &Value| row.as_array().unwrap().iter().cloned().map(scored).collect();
    tally(Some(goal), rows.as_array().unwrap().iter().map(row))
}

#[track_caller]
fn assert_finds(tally: &Tally, winner: Option<usize>, part: &str) {
    let finding = &tally.findings()[0];
    assert!(finding.winner == winner && finding.sentence.contains(part), "{finding:?}");
}

#[test]
fn a_restart_after_a_failure_is_not_charged_to_the_next_case() {
    let case = |i| vec![timed(true, i % 20 == 0, 200), timed(i % 5 != 4, i % 5 == 0, 100)];
    let tally = tally(None, (0..200).map(case));
    let ratio = tally.ratios().next().flatten().unwrap();
    assert_eq!((ratio.pairs, ratio.processes, ratio.with_start_up), (120, 10, false));
    assert!((ratio.mean - 0.5).abs() < 1e-12, "{ratio}");
    assert_finds(&tally, None, "bot 2 takes less time where both passed");
    assert_finds(&tally, None, "but bot 2 fails 40 cases that bot 1 passes");
    assert_eq!(tally.case_us(&timed(true, true, 100)), Some(100));
}

#[test]
fn the_cases_of_one_process_are_one_observation() {
    let case = |length| {
        move |i| vec![timed(true, i % length == 0, 100), timed(true, i % length == 0, 120)]
    };
    let one = tally(None, (0..1000).map(case(1000)));
    assert_eq!(one.ratios().next().flatten().unwrap().interval, None);
    assert_finds(&one, None, "at least 6 processes");
    assert_finds(&tally(None, (0..1000).map(case(100))), Some(0), "Bot 1 is faster than bot 2");
    assert_finds(&tally(None, (0..10).map(case(1))), Some(0), "10 pairs, start-up included");
}

#[test]
fn the_score_ratio_is_never_inverted_and_better_follows_the_goal() {
    let rows =
        json!([[100, 110], [200, 230], [50, 54], [80, 78], [10, 12], [70, 77], [90, 99], [5, 5]]);
    let (most, least) = (scores("max", rows.clone()), scores("min", rows));
    let figures = "(bot 2's score ratio 1.086, 95% interval 1.026 to 1.149; 8 pairs).";
    assert_finds(&most, Some(1), &format!("Bot 2 is better than bot 1 {figures}"));
    assert_finds(&least, Some(0), &format!("Bot 1 is better than bot 2 {figures}"));
    let ratio = least.score_ratios().remove(0).unwrap();
    assert_eq!((ratio.better, ratio.worse, ratio.lost.len()), (1, 6, 5));
    assert_eq!(ratio.lost[0].to_string(), "10 → 12 (+20%)");
    assert_eq!(ratio.gained[0].to_string(), "80 → 78 (-2.5%)");
}

#[test]
fn one_score_of_zero_or_less_makes_it_a_difference() {
    let tally = scores("max", json!([[0, 3], [-5, -1], [1, 3], [2, 5], [100, 104], [7, 9]]));
    assert_finds(&tally, Some(1), "score difference 3.0, 95% interval 2.1 to 3.9");
    let ratio = tally.score_ratios().remove(0).unwrap();
    assert_eq!((ratio.mean, ratio.interval), (None, None));
    assert_eq!(ratio.gained[0].to_string(), "-5 → -1 (+4)");
}

#[test]
fn no_bot_is_called_better_on_weak_grounds() {
    let with =
        |count, row: Value, last: Value| Value::from([vec![row; count], vec![last]].concat());
    for (rows, why) in [
        (with(4, json!([1, 2]), json!([1, 2])), "at least 6 different inputs"),
        (with(50, json!([3, 3]), json!([3, 3])), "every score is the same"),
        (with(7, json!([100, 101]), json!([100, 50])), "may be noise"),
        (with(50, json!([1, 2]), json!([1, null])), "but bot 2 fails 1 case that bot 1 passes"),
        (with(9, json!([1, null]), json!([null, 1])), "no case gives a score for both"),
    ] {
        let tally = scores("max", rows);
        assert_finds(&tally, None, why);
        assert!(tally.findings()[0].sentence.to_lowercase().contains("cannot tell"));
    }
    let tally = scores("max", with(50, json!([1, 2]), json!([null, 2])));
    assert_finds(&tally, Some(1), "and bot 1 fails 1 case that bot 2 passes");
}

#[test]
fn a_lead_must_be_clearer_among_many_bots() {
    let rows = |others| {
        let row = |score| Value::from([vec![100, score], vec![100; others]].concat());
        [101, 102, 101, 103, 101, 102, 100, 99].map(row).into_iter().collect()
    };
    assert_finds(&scores("max", rows(0)), Some(1), "Bot 2 is better");
    assert_finds(&scores("max", rows(3)), None, "among 4 comparisons");
}

#[test]
fn the_largest_scores_are_summed_and_told_apart_exactly() {
    let most = i64::MAX as u64;
    let tally = scores("max", vec![json!([most, most + 1]); 6].into());
    assert_finds(&tally, Some(1), "Bot 2 is better");
    let json = serde_json::to_string(&tally).unwrap();
    assert!(json.contains(&format!("\"total\":{},", 6 * u128::from(most))), "{json}");
}
