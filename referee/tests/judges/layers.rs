//! Each folder of the referee uses only those below it.

use std::fs;
use std::path::Path;

/// From the bottom up. Those of one row do not use each other.
const LAYERS: [&[&str]; 6] =
    [&["io"], &["os"], &["engine"], &["record"], &["builtin", "folder"], &["show"]];

fn height(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&folder))
}

fn check(folder: &str, path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .map(|entry| check(folder, &entry.unwrap().path()))
            .sum();
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let uses = code.flat_map(|line| line.split("crate::").skip(1));
    uses.inspect(|rest| {
        let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
        let is_below = height(used).is_some() && height(used) < height(folder);
        assert!(used == folder || is_below, "{} uses crate::{rest}", path.display());
    })
    .count()
}

#[test]
fn no_layer_uses_one_above_or_beside_it() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    let folders = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let uses: usize =
        folders.map(|path| check(path.file_name().unwrap().to_str().unwrap(), &path)).sum();
    assert!(uses > 100, "the sources were not found");
}
