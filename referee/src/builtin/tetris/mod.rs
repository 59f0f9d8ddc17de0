//! The Tetris judge, which places the bot's pieces so as to survive as long as possible.

mod draw;
mod file;
pub mod picture;
mod round;
mod step;

use std::sync::LazyLock;

use itertools::Itertools;
use rand::Rng;
use rand::seq::IndexedRandom;
use stickler_games::tetris::{Piece, Well};

pub use draw::draw_line;
pub use file::read_boards;
pub(crate) use round::is_endless;
pub use step::{Step, best_line};

use self::step::{SOLUTION, filled_cells, one_line};
use crate::builtin::game::{Game, Named};
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::io::source::{InputError, Source};

/// All boards, grouped by depth: the number of pieces that force a loss. Safe boards come first.
static BY_DEPTH: LazyLock<Vec<Vec<Well>>> = LazyLock::new(|| {
    let groups = Well::all().into_group_map_by(|&well| SOLUTION.forced_loss_in(well));
    groups.into_iter().sorted_by_key(|&(depth, _)| depth).map(|(_, boards)| boards).collect()
});

/// Depths up to this one hold 97% of the lost boards.
const COMMON_DEPTH: usize = 8;

/// The game of 4×4 Tetris, which has no settings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tetris;

impl Tetris {
    /// Every legal board, named by its rows.
    pub fn all_boards() -> Vec<(String, Well)> {
        Well::all().map(|well| (one_line(well), well)).collect()
    }
}

impl Game for Tetris {
    const NAME: &str = "tetris";
    /// The statement sets no limits. The first turn leaves a slow language time to solve the game.
    const LIMITS: Limits = Limits::timed(10_000, 2_000);
    const LARGEST_MATCH: usize = 1_600;
    const GOODBYE: &str = "****\n****\n****\n****\n";
    const CONTEST: bool = true;

    type Case = Well;
    type Round = round::Round;

    fn recipe(&self) -> String {
        "Tetris".to_owned()
    }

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

    /// Half of all boards are lost in one piece, so the depth is drawn before the board. One board
    /// in five is safe, two have a common depth, and two have any depth.
    fn generate(&self, random: &mut Random) -> Well {
        let depths = match random.random_range(0..5u8) {
            0 => &BY_DEPTH[..1],
            1 | 2 => &BY_DEPTH[1..=COMMON_DEPTH],
            _ => &BY_DEPTH[1..],
        };
        let boards = depths.choose(random).expect("there are boards of each kind");
        *boards.choose(random).expect("no depth is empty")
    }

    /// Tries the boards one drop later and those with one or two cells removed. A board is simpler
    /// if its game is shorter, or is as long and starts with fewer filled cells.
    fn simpler(&self, &well: &Well, _: &[&str]) -> Vec<Well> {
        let size = |well: &Well| (SOLUTION.forced_loss_in(*well), well.filled());
        let is_subset = |other: &Well| {
            filled_cells(other.cells()).all(|(column, row)| well.cells().contains(column, row))
        };
        let lighter = Well::all().filter(|it| it.filled() + 2 >= well.filled() && is_subset(it));
        let later = Piece::ALL.into_iter().flat_map(Piece::drops).filter_map(|it| well.after(it));
        let simpler = later.chain(lighter).filter(|other| size(other) < size(&well));
        simpler.sorted_by_key(|other| (size(other), *other)).dedup().collect()
    }

    fn start(&well: &Well, random: Random) -> round::Round {
        round::Round { start: well, random, steps: Vec::new(), gave_piece: false }
    }
}
