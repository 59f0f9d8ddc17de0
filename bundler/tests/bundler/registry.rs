//! Projects with crates from crates.io. The first run of these tests downloads a few small ones.

use std::fs;
use std::path::Path;
use std::process::Command;

use cargo_metadata::MetadataCommand;

use crate::archive;
use crate::sample::{Sample, assert_has, assert_lacks};

#[test]
#[ignore = "downloads crates"]
fn the_judges_crates_stay_outside_and_the_check_builds_against_them() {
    let sample = Sample::new(
        "-- Cargo.toml (app 2021) --
         [dependencies]
         c = { package = 'libc', version = '0.2.176' }
         [workspace]
         -- src/lib.rs --
         pub mod numbers { use c::abs; pub fn three() -> c::c_int { unsafe { abs(-3) } } }
         -- src/main.rs --
         fn main() { println!(\"{}\", app::numbers::three() + c::EXIT_FAILURE); }",
    );
    let bundle = sample.prints_in_every_form("4\n");
    assert_lacks(bundle.source(), &["mod libc", "mod c "]);
    assert_has(&bundle.warnings().join("\n"), &["lib.rs:1:", "libc 0.2.", "CodinGame has 0.2.175"]);
}

#[test]
#[ignore = "downloads crates"]
fn any_other_registry_crate_is_refused_if_the_binary_uses_it() {
    let mut sample = Sample::new(
        "-- Cargo.toml (app 2021) --
         [dependencies]
         itoa = '1'
         [workspace]
         -- src/bin/player.rs --
         fn main() {}
         -- src/bin/arena.rs --
         fn main() {
             itoa::Buffer::new();
         }",
    );
    sample.selection.binary = Some("arena".to_owned());
    sample.is_refused(&["arena.rs:2:", "`app` uses `itoa`", "CodinGame does not offer"]);
    sample.selection.binary = Some("player".to_owned());
    assert_lacks(sample.bundle().unwrap().source(), &["itoa"]);
}

#[test]
#[ignore = "downloads crates"]
fn real_crates_flatten_to_a_program_that_behaves_the_same() {
    let sample = Sample::stored("projects/real-crates");
    let mut fetch = MetadataCommand::new();
    let fetched = fetch.manifest_path(sample.path("fetch/Cargo.toml")).exec().unwrap();
    for package in fetched.packages.iter().filter(|package| package.source.is_some()) {
        let folder = package.manifest_path.parent().unwrap().as_std_path();
        copy(folder, &sample.path(&format!("vendor/{}", package.name)));
    }
    let tree =
        Command::new(env!("CARGO")).arg("tree").current_dir(sample.path("")).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&tree.stdout).matches("/vendor/").count(),
        fetched.packages.len() - 1
    );
    sample.prints_in_every_form(&sample.under_cargo());
}

fn copy(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { archive::write(&to, fs::read(from).unwrap()) }
    }
}
