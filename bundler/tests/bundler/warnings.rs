//! What cannot change a program's output gets a warning at most.

use crate::sample::{Draft, Sample, assert_has, warnings_of};

#[test]
fn a_place_in_a_diagnostic_gets_no_warning() {
    let sample = Draft::of_main(
        "macro_rules! trace { ($($a:tt)*) => { eprintln!(\"{} {}\", file!(), format!($($a)*)) }; }
         fn main() { dbg!(1); trace!(\"{}\", column!());
         assert!(true, \"{}\", std::any::type_name::<u8>()); }",
    );
    assert_eq!(warnings_of(&sample.bundle().unwrap()), "");
}

#[test]
fn a_macro_that_is_exported_through_a_variable_gets_a_warning() {
    let sample = Draft::of_main(
        "use app::*; fn main() {}
         -- src/lib.rs --
         macro_rules! make { ($a:meta) => { #[$a] macro_rules! made { () => {} } }; }
         make!(macro_export);",
    );
    assert_has(&warnings_of(&sample.bundle().unwrap()), &["lib.rs:2:", "write `#[macro_export]`"]);
}

#[test]
fn code_that_is_left_out_gets_no_warning() {
    let sample = Draft::of_main(
        "mod unused { fn f() { line!(); } }
         macro_rules! uncalled { () => { file!() }; }
         #[cfg(test)] fn test() { module_path!(); }
         fn main() { let line = 1; }",
    );
    assert_eq!(warnings_of(&sample.bundle().unwrap()), "");
}

#[test]
fn only_a_release_setting_that_a_panic_could_show_gets_a_warning() {
    let sample = Sample::new(
        "-- Cargo.toml (app 2021) --
         [profile.release]
         panic = 'unwind'
         debug-assertions = true
         lto = true
         overflow-checks = true
         [profile.dev]
         panic = 'abort'
         [workspace]
         -- src/main.rs --
         fn main() {}",
    );
    let warnings = warnings_of(&sample.bundle().unwrap());
    assert_has(&warnings, &["Cargo.toml:9:", "`overflow-checks`"]);
    assert_eq!(warnings.lines().count(), 1);
}
