//! Tells the `stickler` package where these sources are, so that its binary can carry them.

fn main() {
    let package = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
    println!("cargo::metadata=sources={package}/src");
    // An absolute path, so that the script runs again when the checkout moves.
    println!("cargo::rerun-if-changed={package}/build.rs");
}
