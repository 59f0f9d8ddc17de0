//! A referee that speaks cg-brutaltester's old protocol, and misuses it.

use std::fs;
use std::ops::ControlFlow;

use stickler_referee::folder::Duel;

#[test]
#[ignore = "slow: relays 70 MB"]
fn a_flood_of_input_is_the_referees_failure_though_its_lines_are_walls() {
    let folder = tempfile::tempdir().unwrap();
    let referee = "echo '###Input 0'; for _ in $(seq 140); do printf '###%500000s\\n' '#'; done";
    fs::write(folder.path().join("referee.sh"), referee).unwrap();
    let settings = "convention = 'brutaltester'\ninteractor = 'sh referee.sh'";
    fs::write(folder.path().join("stickler.toml"), settings).unwrap();
    let duel = Duel::open(folder.path(), &[], &["cat", "cat"].map(|bot| bot.parse().unwrap()));
    let (plan, run, _) = duel.unwrap().schedule(1, 0, None, 1, None);
    let halt = run.play(&plan, |_| ControlFlow::Break(())).unwrap_err().to_string();
    assert!(halt.contains("wrote over 64 MiB for a bot"), "{halt}");
}
