//! The Tetrasticks judge, which gives the same verdicts as CodinGame's referee and explains them.

mod case;
mod draw;
mod file;
pub mod picture;
mod round;
mod stick;

use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use stickler_games::tetrasticks::{Piece, Pieces, Position, TILING_PIECES, solve};

pub use draw::draw_position;
pub use file::read_position;

use self::case::{Case, random_tiling};
use crate::builtin::game::{Game, Named};
use crate::engine::limits::Limits;
use crate::engine::random::Random;
use crate::io::source::{InputError, Source};

/// The only pieces that a tiling can leave out. The `games` crate proves this by search.
const OMITTABLE: [Piece; 5] = [Piece::H, Piece::J, Piece::L, Piece::N, Piece::Y];

/// The numbers of pieces that remain in CodinGame's tests.
const OFFICIAL_REMAINING: [usize; 4] = [1, 3, 7, 15];

/// The game, with the settings for its random boards.
#[derive(Debug, Clone)]
pub struct Tetrasticks {
    /// The numbers of remaining pieces to choose from.
    remaining: Vec<usize>,
    /// Whether boards are written as CodinGame's tests write them.
    official: bool,
}

impl Tetrasticks {
    /// Sets how many pieces random boards leave to place. Returns `None` outside 1 to 15.
    pub fn with_remaining(remaining: RangeInclusive<usize>) -> Option<Tetrasticks> {
        let possible =
            !remaining.is_empty() && *remaining.start() >= 1 && *remaining.end() <= TILING_PIECES;
        possible.then(|| Tetrasticks { remaining: remaining.collect(), official: false })
    }

    /// Keeps only the boards that CodinGame's tests could hold. Returns `None` if none are left.
    pub fn only_official(mut self) -> Option<Tetrasticks> {
        self.remaining.retain(|count| OFFICIAL_REMAINING.contains(count));
        (!self.remaining.is_empty()).then_some(Tetrasticks { official: true, ..self })
    }
}

impl Default for Tetrasticks {
    fn default() -> Self {
        Tetrasticks { remaining: (1..=TILING_PIECES).collect(), official: false }
    }
}

impl Game for Tetrasticks {
    const NAME: &str = "tetrasticks";
    const LIMITS: Limits = Limits::timed(5_000, 50);
    const LARGEST_MATCH: usize = 1;
    const GOODBYE: &str = "";
    const FORESEEABLE: bool = true;

    type Case = Case;
    type Round = round::Round;

    fn recipe(&self) -> String {
        let spelling = if self.official { "official: true" } else { "tidy: false" };
        format!("Tetrasticks {{ remaining: [{}], {spelling} }}", self.remaining.iter().join(", "))
    }

    fn like_official() -> Self {
        Tetrasticks { remaining: OFFICIAL_REMAINING.to_vec(), official: true }
    }

    fn adapt(&self, case: Case) -> Result<Option<Case>, String> {
        let fits = || OFFICIAL_REMAINING.contains(&case.order.len()) && case == case.as_official();
        if self.official && !fits() {
            return Err("no official test could hold this board; leave out --official".to_owned());
        }
        Ok(Some(case))
    }

    fn read(source: &Source) -> Result<Vec<Named<Case>>, InputError> {
        let (case, line) = file::read_case(source)?;
        if case.order.is_empty() {
            return Err(source.error(line, "no piece remains, so there is nothing to play"));
        }
        if solve(&case.position).is_none() {
            let cause = "the remaining pieces cannot finish this board, so no bot could win it";
            return Err(source.error(line, cause));
        }
        Ok(vec![(None, case)])
    }

    fn write(case: &Case) -> String {
        case.to_string()
    }

    fn suite(&self) -> Vec<(String, Case)> {
        let empty = OMITTABLE.map(|omitted| {
            let position = Position::new(Pieces::ALL.without(omitted));
            (format!("empty-without-{omitted}"), Case::in_order(position))
        });
        let glued = include_str!("suite.txt").split("\n\n").map(|text| {
            let name = text.lines().next().unwrap_or_default().trim_start_matches("// ");
            let (case, _) =
                file::read_case(&Source::from_text(name, text)).expect("the suite is valid");
            if self.official {
                (name.replace("respelled", "shuffled"), case.as_official())
            } else {
                (name.to_owned(), case)
            }
        });
        glued.chain(empty).filter(|(_, case)| self.remaining.contains(&case.order.len())).collect()
    }

    fn generate(&self, random: &mut Random) -> Case {
        let omitted = *OMITTABLE.choose(random).expect("five pieces can be left out");
        let remaining = *self.remaining.choose(random).expect("the range is not empty");
        let mut position = Position::new(Pieces::ALL.without(omitted));
        let mut tiling = random_tiling(&position, random.random());
        tiling.shuffle(random);
        let (left, glued) = tiling.split_at(remaining);
        for placement in glued.iter().filter_map(|glued| glued.placement()) {
            let spellings: Vec<_> = placement.spellings().collect();
            let spelling = *spellings.choose(random).expect("a placement has a spelling");
            position.play(spelling).expect("a tiling's pieces do not clash");
        }
        let case = Case { order: left.iter().map(|placed| placed.piece()).collect(), position };
        if self.official { case.as_official() } else { case }
    }

    fn simpler(&self, case: &Case, replies: &[&str]) -> Vec<Case> {
        if !self.official {
            return case.simpler(replies);
        }
        let all = case.glued_down_to(&OFFICIAL_REMAINING).into_iter().chain(case.simpler(replies));
        let sized = all.filter(|other| OFFICIAL_REMAINING.contains(&other.order.len()));
        sized.map(|other| other.as_official()).sorted_by_key(|other| other.order.len()).collect()
    }

    fn oddities(case: &Case) -> Vec<(String, Case)> {
        case.oddities()
    }

    fn start(case: &Case, _: Random) -> round::Round {
        let position = case.position.clone();
        round::Round { start: case.clone(), position, replies: Vec::new(), illegal: None }
    }
}
