//! The stamp on each JSON file that we write: what it is, and in which version of its format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::source::{InputError, Source};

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
    /// Reads `json`, the text of `source`, once its stamp has shown that we can.
    pub fn read<T: DeserializeOwned>(self, source: &Source, json: &str) -> Result<T, InputError> {
        let kind = self.kind;
        let foreign = || source.error(1, format!("is not a {kind} file"));
        if !json.trim_start().starts_with('{') {
            return Err(foreign());
        }
        let found: Found = serde_json::from_str(json).map_err(|e| source.json_error(&e))?;
        if found.kind.is_none_or(|found| found != kind) {
            return Err(foreign());
        }
        match found.format.and_then(|format| format.as_u64()) {
            Some(format) if format > self.format => Err(source.error(
                1,
                format!(
                    "has format {format}, newer than the {} that this version reads; \
                     upgrade Stickler",
                    self.format
                ),
            )),
            Some(1..) => serde_json::from_str(json).map_err(|e| source.json_error(&e)),
            _ => Err(source.error(1, "has no valid format version")),
        }
    }
}
