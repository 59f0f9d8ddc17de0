//! Lists the built-in bots' real sources and the examples for `include_str!` and `include_bytes!`,
//! so that the binary has them away from the checkout and no second copy can go stale.
//!
//! The bots' two packages report their folders through their `links` keys. A path like `../games`
//! would not survive `cargo package`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Folders that running an example may create, and that are not part of it.
const LITTER: [&str; 4] = ["__pycache__", "stickler-failures", "dist", "target"];

/// A file's name, with `/` between its parts, and its path on disk.
type Entry = (String, PathBuf);

fn main() -> io::Result<()> {
    let mut sources = list(&given("DEP_STICKLER_GAMES_SOURCES"), "games/src")?;
    sources.extend(list(&given("DEP_STICKLER_BOT_SOURCES"), "bot/src")?);
    sources.retain(|(name, _)| name.ends_with(".rs"));
    write("bot_sources.rs", "include_str", sources)?;

    let examples = list(&given("CARGO_MANIFEST_DIR").join("examples"), "examples")?;
    write("examples.rs", "include_bytes", examples)
}

fn given(variable: &str) -> PathBuf {
    env::var_os(variable).expect("cargo, or a package's build script, sets this").into()
}

/// Lists the files below `folder`, except hidden ones and [`LITTER`]. Their names start with `name`.
fn list(folder: &Path, name: &str) -> io::Result<Vec<Entry>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, own) = (entry.path(), entry.file_name().display().to_string());
        if own.starts_with('.') || LITTER.contains(&own.as_str()) {
            continue;
        }
        if path.is_dir() {
            entries.extend(list(&path, &format!("{name}/{own}"))?);
        } else if path.is_file() {
            entries.push((format!("{name}/{own}"), path));
        }
    }
    Ok(entries)
}

/// Writes a slice of `(name, contents)`, in the order of the names.
fn write(file: &str, include: &str, mut entries: Vec<Entry>) -> io::Result<()> {
    entries.sort();
    let rows = entries.iter().map(|(name, path)| format!("({name:?}, {include}!({path:?})),\n"));
    fs::write(given("OUT_DIR").join(file), format!("&[\n{}]\n", String::from_iter(rows)))
}
