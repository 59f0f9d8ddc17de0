//! What the referee's released traits give their callers, and ask of those who implement them.

use std::fmt::{Debug, Display};

use stickler_referee::channel::{Channel, Turn};
use stickler_referee::game::{Game, Round};
use stickler_referee::limits::Limits;
use stickler_referee::page::{Link, Match, ReplayPages};
use stickler_referee::stop::Halt;
use stickler_referee::tenten::TenTen;
use stickler_referee::tetrasticks::Tetrasticks;
use stickler_referee::tetris::Tetris;

use super::*;

fn game<G: Game>() -> ([&'static str; 4], Limits, usize) {
    fn bounds<G: Debug + Default + Sync, C: Clone + Send + Sync, R: Round + Clone>() {}
    bounds::<G, G::Case, G::Round>();
    ([G::NAME, G::GOODBYE, G::EXTENSION, G::HEADING], G::LIMITS, G::LARGEST_MATCH)
}

struct Theirs;

impl Channel for Theirs {
    fn ask(&mut self, _: String) -> Result<Turn, Halt> {
        any()
    }
}

impl ReplayPages for Theirs {
    fn page(&mut self, _: &str, _: Match<'_>) -> Link {
        any()
    }
}

const _: fn(&dyn Channel, &dyn ReplayPages) = |_, _| {};

implements! {
    <Tetrasticks as Game>::Case: Value + Display,
    <TenTen as Game>::Case: Debug,
    <Tetrasticks as Game>::Round: Data,
    <Tetris as Game>::Round: Data,
    <TenTen as Game>::Round: Debug,
}
