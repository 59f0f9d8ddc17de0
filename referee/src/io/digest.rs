//! Hashes that saved files hold, and that must therefore stay the same in every release.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// The SHA-256 of `contents`, in hexadecimal.
pub fn digest_of(mut contents: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut contents, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

pub fn digest_of_file(path: &Path) -> io::Result<String> {
    digest_of(File::open(path)?)
}

/// One digest of the contents of all `files`. Their paths do not affect it.
pub fn digest_of_files(files: &[PathBuf]) -> io::Result<String> {
    let digests = files.iter().map(|file| digest_of_file(file));
    digest_of(digests.collect::<io::Result<String>>()?.as_bytes())
}

/// FNV-1a. The standard library's hasher may change between releases.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The [`fingerprint`] of `text`, in hexadecimal.
pub fn short_digest(text: &str) -> String {
    format!("{:016x}", fingerprint(text.as_bytes()))
}

/// A string as it is written in text that is fingerprinted.
pub fn hashed_string(text: &str) -> String {
    let escape = |c: char| if c == '\'' { c.to_string() } else { c.escape_debug().to_string() };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

/// An optional value as it is written in text that is fingerprinted.
pub fn hashed_option(value: Option<impl ToString>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({})", value.to_string()))
}
