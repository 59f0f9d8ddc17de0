//! Lists the real sources of the built-in bots for `include_str!`, so that the binary can bundle
//! them away from the checkout and no second copy can go stale.
//!
//! The two packages report their folders through their `links` keys. A path like `../games` would
//! not survive `cargo package`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut entries = Vec::new();
    for (package, variable) in
        [("games", "DEP_STICKLER_GAMES_SOURCES"), ("bot", "DEP_STICKLER_BOT_SOURCES")]
    {
        let folder =
            PathBuf::from(env::var_os(variable).expect("the package's build script sets this"));
        println!("cargo::rerun-if-changed={}", folder.display());
        list(&folder, &format!("{package}/src"), &mut entries)?;
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    fs::write(out.join("bot_sources.rs"), format!("&[\n{}]\n", entries.concat()))
}

/// Adds a `(name, text)` entry for each Rust file below `folder`, which is called `name`.
fn list(folder: &Path, name: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{name}/{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &name, entries)?;
        } else if path.is_file() && name.ends_with(".rs") {
            entries.push(format!("({name:?}, include_str!({path:?})),\n"));
        }
    }
    Ok(())
}
