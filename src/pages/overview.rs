//! Writes a run's overview, and beside it a folder with a page for each replay that it lists:
//!
//! ```text
//! run.html
//! run-replays/tetris-random-7-1f0c93aa.html
//! ```
//!
//! Results hold each replay's path as the run was given it, which is right only from the run's
//! own folder and until something moves. So the path is the first of several places to look.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use stickler_referee::files::write_whole;
use stickler_referee::page::{self, Link, Match, ReplayPages};
use stickler_referee::replay::Replay;
use stickler_referee::results::{Merged, Tally};
use stickler_referee::text::counted;

use super::page_of;
use crate::{console, output};

/// The most folders of a saved path that are tried under another folder.
const DEEPEST: usize = 8;

/// Writes the overview to `path`. Replays that have moved are looked for in `folders`.
pub fn save(path: &Path, run: &Merged, tally: &Tally, folders: &[&Path]) -> anyhow::Result<()> {
    ensure!(
        path.is_file() || !path.exists(),
        "cannot write {}: an overview must be a plain file, to keep its replays beside it",
        path.display()
    );
    let mut pages = Pages { overview: path, folders, lost: Vec::new(), written: Ok(()) };
    let overview = page::overview(run, tally, &mut pages);
    pages.written?;
    if let Some(first) = pages.lost.first() {
        console::warn(format_args!(
            "{} could not be linked; the first: {first}\n\
             if the replays have moved, name their folder with --replays",
            counted(pages.lost.len(), "replay"),
        ));
    }
    output::save(path, &overview)
}

struct Pages<'a> {
    overview: &'a Path,
    folders: &'a [&'a Path],
    /// Why each replay without a page has none.
    lost: Vec<String>,
    written: io::Result<()>,
}

impl ReplayPages for Pages<'_> {
    fn page(&mut self, path: &str, listed: Match) -> Link {
        let mut cause = format!("{path} was not found");
        // Neither standard input nor a pipe, which could keep us waiting.
        let is_file = |place: &&PathBuf| *place != Path::new("-") && place.is_file();
        for place in places(Path::new(path), self.folders).iter().filter(is_file) {
            match draw(place, listed) {
                Ok((name, page)) => return Ok(self.write(&name, &page)),
                Err(error) => cause = error.to_string(),
            }
        }
        self.lost.push(cause.clone());
        Err(cause)
    }
}

impl Pages<'_> {
    /// Gives the page's path from the overview's folder.
    fn write(&mut self, name: &str, page: &str) -> PathBuf {
        let mut folder = self.overview.file_stem().unwrap_or_default().to_owned();
        folder.push("-replays");
        let link = Path::new(&folder).join(format!("{name}.html"));
        if self.written.is_ok() {
            self.written = write_whole(&self.overview.with_file_name(&link), page);
        }
        link
    }
}

/// The files that the run's replays are in now.
pub fn replays(run: &Merged, folders: &[&Path]) -> Vec<PathBuf> {
    let records = run.entries.iter().flat_map(|entry| entry.records()).map(|record| &record.replay);
    let saved = records.chain(run.shrunk.iter().map(|shrunk| &shrunk.replay)).flatten();
    saved
        .filter_map(|path| places(path.as_ref(), folders).into_iter().find(|p| p.is_file()))
        .collect()
}

/// The saved path, then its ends under each folder, from the file's name alone upwards.
fn places(saved: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    let ends = saved.ancestors().skip(1).take(DEEPEST);
    let ends = ends.filter_map(|start| saved.strip_prefix(start).ok());
    let moved = folders.iter().flat_map(|folder| ends.clone().map(|end| folder.join(end)));
    [saved.to_owned()].into_iter().chain(moved).collect()
}

/// A name for the replay's page, and the page.
fn draw(file: &Path, listed: Match) -> anyhow::Result<(String, String)> {
    let replay = Replay::read(file)?;
    // A later run saves its own match of the same case under the same name.
    ensure!(
        (&*replay.game, &*replay.bot, replay.detail.as_deref())
            == (listed.game, listed.bot, listed.detail),
        replay.error("holds another match than the results tell of")
    );
    Ok((replay.file_stem(), page_of(&replay)?))
}
