//! What one file cannot keep is bundled with a warning, and only then.

use stickler_bundler::{Bundle, Error};

use crate::sample::{Draft, Sample, assert_has};

fn warnings_of(bundle: Result<Bundle, Error>) -> String {
    bundle.unwrap().warnings().join("\n")
}

/// A binary of 2024 with a library of an older edition.
fn with_library(edition: &str, code: &str) -> Sample {
    Sample::new(&format!(
        "-- Cargo.toml (app 2024) --
         [dependencies]
         old = {{ path = 'old' }}
         [workspace]
         -- src/main.rs --
         use old::*; fn main() {{}}
         -- old/Cargo.toml (old {edition}) --
         -- old/src/lib.rs --
         {code}"
    ))
}

#[test]
fn places_and_type_names_get_a_warning_each() {
    let sample = Draft::of_main(
        "fn main() { file!();
         line!();
         module_path!();
         std::any::type_name::<u8>();
         std::panic::Location::caller(); }",
    );
    let expected =
        [":1: `file!`", ":2: `line!`", ":3: `module_path!`", ":4: `type_name`", ":5: `Location"];
    assert_has(&warnings_of(sample.bundle()), &expected);
}

#[test]
fn a_macro_that_is_exported_through_a_variable_gets_a_warning() {
    let sample = Draft::of_main(
        "use app::*; fn main() {}
         -- src/lib.rs --
         macro_rules! make { ($a:meta) => { #[$a] macro_rules! made { () => {} } }; }
         make!(macro_export);",
    );
    assert_has(&warnings_of(sample.bundle()), &["lib.rs:2:", "write `#[macro_export]`"]);
}

#[test]
fn code_that_is_left_out_gets_no_warning() {
    let sample = Draft::of_main(
        "mod unused { fn f() { line!(); } }
         macro_rules! uncalled { () => { file!() }; }
         #[cfg(test)] fn test() { module_path!(); }
         fn main() { let line = 1; }",
    );
    assert_eq!(warnings_of(sample.bundle()), "");
}

#[test]
fn profile_settings_that_change_behaviour_get_a_warning() {
    let sample = Sample::new(
        "-- Cargo.toml (app 2021) --
         [profile.release]
         lto = true
         overflow-checks = true
         [workspace]
         -- src/main.rs --
         fn main() {}",
    );
    let warnings = warnings_of(sample.bundle());
    assert_has(&warnings, &["Cargo.toml:7:", "`profile.release.overflow-checks`"]);
    assert_eq!(warnings.lines().count(), 1);
}

#[test]
#[ignore = "slow: a run of the compiler for each"]
fn meanings_that_differ_between_editions_get_a_warning_if_the_compiler_cannot_judge_them() {
    let guard = "struct G(u8); impl Drop for G { fn drop(&mut self) { unknown() } }\n";
    for (edition, code, expected) in [
        ("2021", "fn f() { if let Some(_) = g().get() {} else {} }", "`if let"),
        ("2021", "fn f() -> u8 { let a = G(1); G(2).0 }", "last expression"),
        ("2021", "fn f(b: Box<[u8]>) { b.into_iter(); }", "boxed slice"),
        ("2018", "fn f(g: (G, G)) { let c = move || drop(g.0); }", "closure"),
        ("2018", "fn f(a: [u8; 2]) { a.into_iter(); }", "on an array"),
    ] {
        let code = format!("{guard}{code}");
        let warnings_in = |edition| warnings_of(with_library(edition, &code).bundle());
        assert_has(&warnings_in(edition), &["lib.rs:2:", expected]);
        assert_eq!(warnings_in("2024"), "");
    }
}
