//! The Tetris commands, end to end.

use serde_json::json;

use crate::common::{Folder, PATIENT, assert_has, column};

const SAMPLE: &str = "----\n----\n----\n----\n-*--\n*---\n-*--\n*---\n****\n****\n****\n****\n";

#[test]
#[ignore = "slow: plays all 50,625 boards"]
fn the_built_in_bot_wins_every_board_in_the_fewest_pieces() {
    let results = Folder::new().json(&format!("judge tetris --all {PATIENT}"), 0);
    assert_eq!(results["summary"]["passed"], 50_625);
    assert!(
        column(&results, "figures")
            .iter()
            .all(|f| f["pieces"] == f["minimum"].as_u64().unwrap_or(0))
    );
}

#[test]
fn each_board_is_listed_with_its_pieces_beside_the_minimum() {
    let text = Folder::new().stdout(&format!("judge tetris {PATIENT}"), 0);
    assert_has(&text, "pieces 3, minimum 3");
    assert_has(&text, "pieces 34, minimum 34");
}

#[test]
fn the_bot_is_sent_the_closing_board() {
    let folder = Folder::new();
    folder.write("safe.txt", "....\n....\n....\n#...\n");
    folder.write("bot.sh", "for row in 1 2 3 4; do read line; done; echo -1; cat > rest");
    // A busy machine may kill the bot before it has written what it read, so it gets a few tries.
    let heard = (0..20).map(|_| {
        folder.stdout(&format!("judge tetris safe.txt --bot 'sh bot.sh' {PATIENT}"), 0);
        std::fs::read_to_string(folder.path("rest")).unwrap_or_default()
    });
    assert_eq!(heard.into_iter().find(|rest| !rest.is_empty()).unwrap(), "****\n".repeat(4));
}

#[test]
fn endless_play_is_a_timeout_that_is_not_retried() {
    let folder = Folder::new();
    folder.write("sample.txt", SAMPLE);
    let results = folder.json(&format!("judge tetris sample.txt --bot 'yes 3' {PATIENT}"), 1);
    assert_eq!(column(&results, "verdict"), ["timeout", "timeout"]);
    assert_eq!(results["summary"]["retried"], 0);
}

#[test]
fn solve_gives_each_verdict_and_draws_the_best_line() {
    let folder = Folder::new();
    folder.write("sample.txt", SAMPLE);
    let boards =
        json!([{"forced_loss_in": null, "piece": null}, {"forced_loss_in": 3, "piece": 0}]);
    assert_eq!(folder.json("solve tetris sample.txt", 0), json!({ "boards": boards }));
    let text = folder.stdout("solve tetris sample.txt", 0);
    for part in
        ["board 1: safe", "board 2: forced loss in 3 pieces", "3. piece 0", "reply -1 -1", "[][]"]
    {
        assert_has(&text, part);
    }
}

#[test]
fn the_bot_explains_garbled_input_and_fails() {
    let folder = Folder::new();
    let run = folder.stickler("bot tetris").write_stdin("----\n--x-\n").assert().code(1);
    assert_has(String::from_utf8_lossy(&run.get_output().stderr), "line 2: unknown character 'x'");
}
