//! The stamp on each file that we write: what it is, and in which version of its format.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::io::source::{InputError, Source};

pub const REPLAY: Stamp = Stamp { format: 1, kind: "stickler-replay" };
pub const RESULTS: Stamp = Stamp { format: 1, kind: "stickler-results" };

/// The first line of a saved case that is not JSON.
pub const CASE_HEADING: &str = "// Stickler case file, format 1\n";

/// Refuses a case file of a newer format, and a file of ours that is not a case file.
pub fn check_case_file(source: &Source) -> Result<(), InputError> {
    let (words, known) = CASE_HEADING.trim_end().rsplit_once(' ').unwrap_or_default();
    let heading = source.text().lines().next().and_then(|line| line.trim().strip_prefix(words));
    if let Some(format) = heading.map(str::trim).filter(|&format| format != known) {
        return Err(newer(source, format, known));
    }
    match [REPLAY, RESULTS].into_iter().find(|stamp| stamp.is_on(source)) {
        Some(Stamp { kind, .. }) => {
            Err(source.error(1, format!("is a {kind} file; expected a case")))
        }
        None => Ok(()),
    }
}

fn newer(source: &Source, format: impl Display, known: impl Display) -> InputError {
    let cause = format!("has format {format:.20}, newer than the {known} that this version reads");
    source.error(1, cause + "; upgrade Stickler")
}

/// A kind of file, with the version that this release writes and the newest that it reads.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Stamp {
    pub format: u64,
    pub kind: &'static str,
}

/// `contents` with the stamp's keys in front.
#[derive(Serialize)]
pub struct Stamped<'a, T> {
    #[serde(flatten)]
    pub stamp: Stamp,
    #[serde(flatten)]
    pub contents: &'a T,
}

#[derive(Deserialize)]
struct Found {
    format: Option<serde_json::Value>,
    kind: Option<serde_json::Value>,
}

impl Stamp {
    /// Whether the file says that it is of this kind, whole or not.
    pub fn is_on(self, source: &Source) -> bool {
        let after_keys = source.text().split("\"kind\"").skip(1);
        let mut values =
            after_keys.map(|rest| rest.trim_start_matches([':', ' ', '\t', '\n', '"']));
        source.looks_like_json() && values.any(|value| value.starts_with(self.kind))
    }

    /// Reads `json`, the text of `source`, once its stamp has shown that we can.
    pub fn read<T: DeserializeOwned>(self, source: &Source, json: &str) -> Result<T, InputError> {
        let kind = self.kind;
        let foreign = || source.error(1, format!("is not a {kind} file"));
        if !json.trim_start().starts_with('{') {
            return Err(foreign());
        }
        let found: Found = serde_json::from_str(json).map_err(|e| source.json_error(json, &e))?;
        if found.kind.is_none_or(|found| found != kind) {
            return Err(foreign());
        }
        match found.format.and_then(|format| format.as_u64()) {
            Some(format) if format > self.format => Err(newer(source, format, self.format)),
            Some(1..) => serde_json::from_str(json).map_err(|e| source.json_error(json, &e)),
            _ => Err(source.error(1, "has no valid format version")),
        }
    }
}
