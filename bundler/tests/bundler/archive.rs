//! Test projects are stored one to a text file, where cargo and rustfmt take no notice of them.
//!
//! A line `-- path --` starts a file, and what comes before the first is a comment. In a file
//! marked `-- path (escaped) --`, `%0D` is a byte and line breaks do not count. A manifest marked
//! `-- Cargo.toml (name edition) --` begins with a `[package]` of that name and edition.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

/// The headings and texts of an archive's files.
pub fn files(archive: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in archive.lines() {
        match line.trim_start().strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
            Some(heading) => files.push((heading, String::new())),
            None => files.last_mut().into_iter().for_each(|(_, text)| text.extend([line, "\n"])),
        }
    }
    files
}

/// Writes an archive's files to a new temporary folder.
pub fn unpack(archive: &str) -> TempDir {
    let folder = tempfile::Builder::new().prefix("a project ").tempdir().unwrap();
    for (heading, text) in files(archive) {
        let (path, note) = heading.split_once(" (").unwrap_or((heading, ""));
        let bytes = match note.trim_end_matches(')').split_once(' ') {
            Some((name, edition)) => format!(
                "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '{edition}'\n{text}"
            )
            .into(),
            None if note.is_empty() => text.into(),
            None => unescape(&text.replace('\n', "")),
        };
        write(&folder.path().join(path), bytes);
    }
    folder
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

fn unescape(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    bytes
}
