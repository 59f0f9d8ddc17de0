//! The web pages that `view` and `report` write.

pub mod overview;

use stickler_referee::game::Game;
use stickler_referee::page;
use stickler_referee::replay::Replay;
use stickler_referee::story::Story;

use crate::game::{GameName, with_game};

/// The replay's page, whatever its game.
pub fn page_of(replay: &Replay) -> anyhow::Result<String> {
    fn page<G: Game>(replay: &Replay) -> anyhow::Result<String> {
        Ok(page::replay(&Story::<G>::of(replay)?))
    }
    with_game!(GameName::of(replay)?, page(replay))
}
