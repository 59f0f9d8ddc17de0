//! Results as one JSON object, written as the run goes:
//!
//! ```text
//! {"format":1,"kind":"stickler-results","game":"tetris",…,"cases":[
//! {"name":"random-1","index":0,"verdict":"accepted",…}
//! ,{"name":"random-2","index":1,"verdict":"crash",…}
//! ],"shrunk":[],"summary":{"passed":1,"failed":1,…}}
//! ```
//!
//! Each case is one line, so a truncated file still gives the cases before the cut.

use std::io::{self, Write};

use serde_json::{json, to_string};

use crate::io::printable_json;
use crate::run::{Event, Reporter};
use crate::store::{Header, RESULTS, Stamped};

/// Writes nothing before the first case or the end.
pub struct Json<W> {
    output: W,
    /// A file is left alone by a run that could not start; stdout always gets one whole object.
    is_file: bool,
    has_begun: bool,
}

impl<W: Write> Json<W> {
    pub fn new(output: W, is_file: bool) -> Self {
        Json { output, is_file, has_begun: false }
    }
}

impl<W: Write> Reporter for Json<W> {
    fn event(&mut self, header: &Header, event: &Event) -> io::Result<()> {
        let line = match *event {
            Event::Played { case, .. } => {
                if self.has_begun { "," } else { "" }.to_owned() + &to_string(case)?
            }
            Event::Ended { summary, shrunk, error, began } if began || !self.is_file => {
                let error = error.map(|it| format!(",\"error\":{}", json!(it))).unwrap_or_default();
                let (shrunk, summary) = (to_string(shrunk)?, to_string(summary)?);
                format!("],\"shrunk\":{shrunk},\"summary\":{summary}{error}}}")
            }
            _ => return Ok(()),
        };
        let mut opening = String::new();
        if !std::mem::replace(&mut self.has_begun, true) {
            opening = to_string(&Stamped { stamp: RESULTS, contents: header })?;
            opening.pop();
            opening += if header.duel.is_some() { ",\"games\":[\n" } else { ",\"cases\":[\n" };
        }
        self.output.write_all((printable_json(&(opening + &line)) + "\n").as_bytes())?;
        self.output.flush()
    }
}
