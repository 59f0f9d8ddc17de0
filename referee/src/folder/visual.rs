//! The drawing that a judge leaves in its folder, as AtCoder's `vis` does.

use std::fs;
use std::path::Path;

use super::Folder;
use super::scratch::Scratch;
use super::tool::{Tool, value};
use crate::engine::problem::{Ruling, Visual};
use crate::engine::stop::Stop;

const MAX_BYTES: u64 = 64 << 20;

impl Folder {
    /// Adds the judge's drawing to the ruling on each failed case, or on `all` cases.
    pub fn keep_visuals(&mut self, all: bool) {
        self.visuals = Some(all);
    }

    /// That of the match which was just played in `scratch`, if it is wanted.
    pub(super) fn visual(
        &self,
        ruling: &Ruling,
        input: Option<&Path>,
        scratch: &Scratch,
        stop: &Stop,
    ) -> Option<Visual> {
        self.visuals.filter(|&all| all || ruling.fault.is_some())?;
        if let (Some(visualiser), Some(input)) = (&self.visualiser, input) {
            draw(visualiser, input, scratch, stop);
        }
        // The picture comes first, since a page beside it would only point to it.
        [("out.svg", true), ("vis.html", false)].into_iter().find_map(|(name, is_svg)| {
            let path = scratch.work.join(name);
            fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
            Some(Visual { is_svg, bytes: fs::read(path).ok()?.into() })
        })
    }
}

/// Gives it what the host printed. The ruling stands, so its failure only means no drawing.
fn draw(visualiser: &Tool, input: &Path, scratch: &Scratch, stop: &Stop) {
    let files = [value("{input}", input), value("{output}", scratch.path("said"))];
    if let Ok(launch) = visualiser.launch(&files, &[], &scratch.work) {
        let _ = visualiser.run(launch, None, &scratch.path("drawn"), stop);
    }
}
