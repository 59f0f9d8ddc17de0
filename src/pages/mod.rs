//! The web pages that `view` and `report` write.

mod folder;
pub mod overview;

use std::path::{Path, PathBuf};

use stickler_referee::game::Game;
use stickler_referee::keeper::drawings;
use stickler_referee::page::{self, Nearby};
use stickler_referee::replay::Replay;
use stickler_referee::story::{Recap, Story};

use crate::game::{GameName, with_game};

/// The replay's page, whatever its problem.
pub fn page_of(replay: &Replay, nearby: Nearby) -> anyhow::Result<String> {
    fn page<G: Game>(replay: &Replay, nearby: Nearby) -> anyhow::Result<String> {
        Ok(page::linked_replay(&Story::<G>::of(replay)?, nearby))
    }
    match Recap::of(replay) {
        Some(recap) => Ok(page::recap(&recap, nearby)),
        None => with_game!(GameName::of(replay)?, page(replay, nearby)),
    }
}

/// The problem's own drawing of the match, if it was kept beside the replay.
pub fn drawing_of(replay: &Path) -> Option<PathBuf> {
    drawings(replay).into_iter().find(|path| path.is_file())
}

/// The way to `file` from the folder of `page`, which need not exist yet.
pub fn way_to(file: &Path, page: &Path) -> Option<PathBuf> {
    let (file, page) = (file.canonicalize().ok()?, std::path::absolute(page).ok()?);
    let (missing, folder) = page
        .ancestors()
        .skip(1)
        .enumerate()
        .find_map(|(missing, folder)| Some((missing, folder.canonicalize().ok()?)))?;
    let (up, down) = folder
        .ancestors()
        .enumerate()
        .find_map(|(up, common)| Some((up, file.strip_prefix(common).ok()?)))?;
    Some(Path::new(&"../".repeat(missing + up)).join(down))
}
