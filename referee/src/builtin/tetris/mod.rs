//! The Tetris judge, which places the bot's pieces and holds out as long as anyone could.

mod draw;
mod exchanges;
mod file;
pub mod picture;
mod round;
mod step;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IndexedRandom;
use stickler_games::tetris::{Piece, Solution, Well};

pub use draw::draw_line;
pub use file::read_boards;
pub(crate) use round::is_endless;
pub use step::{Step, best_line};

use crate::builtin::game::{Game, Named, Sealed};
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::io::source::{InputError, Source};

static SOLUTION: LazyLock<Solution> = LazyLock::new(Solution::compute);

/// The boards of each depth, in rising order after the safe ones.
static BY_DEPTH: LazyLock<Vec<Vec<Well>>> = LazyLock::new(|| {
    let mut boards: BTreeMap<Option<u8>, Vec<Well>> = BTreeMap::new();
    Well::all()
        .for_each(|well| boards.entry(SOLUTION.forced_loss_in(well)).or_default().push(well));
    boards.into_values().collect()
});

/// Depths up to this one hold 97% of the lost boards.
const COMMON_DEPTH: usize = 8;

/// The game. Its random boards have no settings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tetris;

impl Tetris {
    /// Every legal board, named by its rows.
    pub fn all_boards() -> Vec<(String, Well)> {
        Well::all().map(|well| (one_line(well), well)).collect()
    }
}

/// A board as reports write it: `----/*--*/----/-**-`.
fn one_line(well: Well) -> String {
    well.to_string().trim_end().replace('\n', "/")
}

impl Sealed for Tetris {}

impl Game for Tetris {
    const NAME: &str = "tetris";
    /// The statement gives none. The first turn leaves a slow language time to solve the game.
    const LIMITS: Limits = Limits::timed(10_000, 2_000);
    const LARGEST_MATCH: usize = 1_600;
    const GOODBYE: &str = "****\n****\n****\n****\n";
    const CONTEST: bool = true;

    type Case = Well;
    type Round = round::Round;

    fn read(source: &Source) -> Result<Vec<Named<Well>>, InputError> {
        Ok(read_boards(source)?.into_iter().map(|well| (None, well)).collect())
    }

    fn write(well: &Well) -> String {
        format!("{well}\n")
    }

    fn suite(&self) -> Vec<(String, Well)> {
        let source = Source::from_text("suite", include_str!("suite.txt"));
        let names =
            source.text().lines().filter_map(|line| Some(line.split_once("// ")?.1.to_owned()));
        let deepest = BY_DEPTH.last().into_iter().flatten().zip(1..);
        let deepest = deepest.map(|(&well, number)| (format!("deepest-{number}"), well));
        names.zip(read_boards(&source).expect("the suite is valid")).chain(deepest).collect()
    }

    /// Half of all boards are lost in one piece, so the depth is drawn first: safe one time in
    /// five, and otherwise as often a common depth as any depth.
    fn generate(&self, random: &mut Random) -> Well {
        let depths = match random.random_range(0..5u8) {
            0 => &BY_DEPTH[..1],
            1 | 2 => &BY_DEPTH[1..=COMMON_DEPTH],
            _ => &BY_DEPTH[1..],
        };
        let boards = depths.choose(random).expect("there are boards of each kind");
        *boards.choose(random).expect("no depth is empty")
    }

    /// Boards one drop on or a cell or two lighter, with a shorter game or else fewer cells.
    fn simpler(&well: &Well, _: &[&str]) -> Vec<Well> {
        let size = |well: &Well| (SOLUTION.forced_loss_in(*well), well.filled());
        let is_lighter = |other: &Well| {
            let (own, other) = (well.cells(), other.cells());
            (0..16)
                .all(|cell| own.contains(cell % 4, cell / 4) || !other.contains(cell % 4, cell / 4))
        };
        let lighter =
            Well::all().filter(|other| other.filled() + 2 >= well.filled() && is_lighter(other));
        let later =
            Piece::ALL.into_iter().flat_map(Piece::drops).filter_map(|drop| well.after(drop));
        let mut simpler: Vec<Well> =
            later.chain(lighter).filter(|other| size(other) < size(&well)).collect();
        simpler.sort_by_key(|other| (size(other), *other));
        simpler.dedup();
        simpler
    }

    fn start(&well: &Well, random: Random) -> round::Round {
        round::Round::new(well, random)
    }
}
