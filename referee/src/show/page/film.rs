//! A match's frames, packed for the page's script, which knows no rules and draws nothing.
//!
//! Each frame's markup is split after every tag, and only the pieces that differ from the previous
//! frame are kept. The list is JSON, compressed and in Base64, so it has no character that could
//! end its element. `replay.js` has the types.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::builtin::picture::Frame;

#[derive(Default)]
pub struct Film {
    /// A JSON object for each frame.
    frames: Vec<String>,
    /// The last frame's markup.
    markup: String,
    /// The first frame that shows the fault, or else the first of all, with its index and turn.
    opening: Option<(usize, usize, Frame)>,
}

impl Film {
    pub fn add(&mut self, turn: usize, frame: Frame) {
        let markup = frame.figures().into_string();
        let (mut old, new) = (self.markup.split_inclusive('>'), markup.split_inclusive('>'));
        let cuts = new.clone().count();
        let changes: Vec<_> = new.enumerate().filter(|&(_, cut)| old.next() != Some(cut)).collect();
        let (caption, fault) = (&frame.caption, frame.shows_fault);
        let packed = json!({
            "turn": turn, "caption": caption, "fault": fault, "cuts": cuts, "changes": changes,
        });
        if self.opening.as_ref().is_none_or(|(.., opening)| fault && !opening.shows_fault) {
            self.opening = Some((self.frames.len(), turn, frame));
        }
        self.frames.push(packed.to_string());
        self.markup = markup;
    }

    pub fn last(&self) -> usize {
        self.frames.len() - 1
    }

    /// The index, the turn and the frame at which the page opens.
    pub fn opening(&self) -> &(usize, usize, Frame) {
        self.opening.as_ref().expect("every round has a frame")
    }

    pub fn packed(&self) -> String {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let written = write!(encoder, "[{}]", self.frames.join(","));
        let bytes = written.and_then(|()| encoder.finish()).expect("memory takes any write");
        BASE64_STANDARD.encode(bytes)
    }
}
