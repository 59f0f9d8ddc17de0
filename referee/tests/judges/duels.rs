//! A referee that speaks cg-brutaltester's old protocol, and misuses it.

use std::fs;

use stickler_referee::arena::{Arena, GameOptions};
use stickler_referee::model::{Judge, Limits, Setup, Stop};
use stickler_referee::package::Keys;

#[test]
#[ignore = "slow: relays 70 MB"]
fn a_flood_of_input_is_the_referees_failure_though_its_lines_are_walls() {
    let folder = tempfile::tempdir().unwrap();
    let referee = "echo '###Input 0'; for _ in $(seq 140); do printf '###%500000s\\n' '#'; done";
    fs::write(folder.path().join("referee.sh"), referee).unwrap();
    let settings = "convention = 'brutaltester'\ninteractor = 'sh referee.sh'";
    fs::write(folder.path().join("stickler.toml"), settings).unwrap();
    let duel = Arena::open(folder.path(), &Keys::default(), GameOptions::default());
    let (bot, stop) = ("cat".parse().unwrap(), Stop::default());
    let setup =
        Setup { seats: &[0, 0], ..Setup::solo(&bot, Limits::per_case(60_000, 768), 0, &stop) };
    let halt = duel.unwrap().rule_on_last(&[0], setup).unwrap_err().to_string();
    assert!(halt.contains("wrote over 64 MiB for a bot"), "{halt}");
}
