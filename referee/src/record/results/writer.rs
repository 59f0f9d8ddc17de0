//! Results as one JSON object, written as the run goes:
//!
//! ```text
//! {"format":1,"kind":"stickler-results","game":"tetris",…,"cases":[
//! {"name":"random-1","index":0,"verdict":"accepted",…}
//! ,{"name":"random-2","index":1,"verdict":"crash",…}
//! ],"shrunk":[],"summary":{"passed":1,"failed":1,…}}
//! ```
//!
//! Each case is one whole line, so a file that is cut off anywhere still gives those before.

use std::io::{self, Write};

use super::{CaseRecords, Header, Shrunk, Tally};
use crate::io::text::printable_json;
use crate::record::stored::{RESULTS, Stamped};

/// Writes nothing before the first case, so a run that cannot start leaves no half object.
pub struct Writer<W> {
    output: W,
    /// Until it has been written.
    opening: Option<String>,
}

impl<W: Write> Writer<W> {
    /// A writer for the run that `header` describes.
    pub fn new(output: W, header: &Header) -> io::Result<Self> {
        let mut opening = serde_json::to_string(&Stamped { stamp: RESULTS, contents: header })?;
        opening.pop();
        let list = if header.duel.is_some() { "games" } else { "cases" };
        Ok(Writer { output, opening: Some(format!("{opening},\"{list}\":[\n")) })
    }

    /// Adds a case.
    pub fn entry(&mut self, entry: &CaseRecords) -> io::Result<()> {
        let before = self.opening.take().unwrap_or(",".to_owned());
        self.line(before + &serde_json::to_string(entry)?)
    }

    /// Closes the object, with the `error` that cut the run short, if there was one.
    pub fn finish(
        mut self,
        shrunk: &[Shrunk],
        tally: &Tally,
        error: Option<&str>,
    ) -> io::Result<()> {
        let before = self.opening.take().unwrap_or_default();
        let (shrunk, summary) = (serde_json::to_string(shrunk)?, serde_json::to_string(tally)?);
        let error =
            error.map(|it| format!(",\"error\":{}", serde_json::json!(it))).unwrap_or_default();
        self.line(format!("{before}],\"shrunk\":{shrunk},\"summary\":{summary}{error}}}"))
    }

    fn line(&mut self, json: String) -> io::Result<()> {
        self.output.write_all((printable_json(&json) + "\n").as_bytes())?;
        self.output.flush()
    }
}
