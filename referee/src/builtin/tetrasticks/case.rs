//! A starting position as it is sent to a bot, and the simpler positions that shrinking tries.

use std::fmt;

use itertools::Itertools;
use stickler_games::tetrasticks::{Move, Piece, Position, random, solve};

/// How many different tilings shrinking takes its extra glued pieces from.
const TILINGS_TRIED: u64 = 4;

/// A position, with the order in which its remaining pieces are listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    pub(super) order: Vec<Piece>,
    pub(super) position: Position,
}

impl Case {
    pub(super) fn in_order(position: Position) -> Case {
        Case { order: position.remaining().iter().collect(), position }
    }

    /// The same board with everything in alphabetical order and its simplest spelling.
    fn tidied(&self) -> Case {
        Case::in_order(self.reglued(by_piece(self.plain_moves())).position)
    }

    /// The same board as CodinGame's tests would write it. Moves have their simplest spellings,
    /// and the pieces are sorted only if the board is empty.
    pub(super) fn as_official(&self) -> Case {
        match self.position.moves() {
            [] => self.tidied(),
            _ => self.reglued(self.plain_moves()),
        }
    }

    /// The glued pieces in their simplest spellings.
    fn plain_moves(&self) -> Vec<Move> {
        self.position.placements().iter().map(|placement| placement.to_move()).collect()
    }

    /// The same board, built from other spellings or in another order.
    fn reglued(&self, moves: Vec<Move>) -> Case {
        let pieces = moves.iter().map(|glued| glued.piece()).chain(self.order.iter().copied());
        let empty = Case { order: self.order.clone(), position: Position::new(pieces.collect()) };
        empty.with_glued(&moves).expect("the placements are the same")
    }

    /// The case with `moves` glued too, if they are legal.
    fn with_glued(&self, moves: &[Move]) -> Option<Case> {
        let mut case = self.clone();
        moves.iter().try_for_each(|&glued| case.position.play(glued)).ok()?;
        case.order.retain(|&piece| case.position.remaining().contains(piece));
        Some(case)
    }

    /// Lists solvable cases with fewer pieces to place, then cases that are only written more
    /// plainly. Each candidate costs a match, so only a few large steps are tried: gluing the bot's
    /// own moves, all pieces but its last, or half of them. Then single pieces are glued.
    pub(super) fn simpler(&self, replies: &[&str]) -> Vec<Case> {
        let played: Vec<Move> = replies.iter().map_while(|reply| reply.parse().ok()).collect();
        let as_played = (1..=played.len()).filter_map(|n| self.with_glued(&played[..n]));
        let mut candidates: Vec<Case> =
            as_played.filter(|case| solve(&case.position).is_some()).collect();
        for seed in 0..TILINGS_TRIED {
            let tiling = random_tiling(&self.position, seed);
            let blamed = played.last().unwrap_or(&tiling[seed as usize % tiling.len()]).piece();
            let mut others = tiling.clone();
            others.retain(|other| other.piece() != blamed);
            let halves = others.chunks(others.len().div_ceil(2).max(1));
            let choices = [&others[..]].into_iter().chain(halves).chain(tiling.chunks(1));
            candidates.extend(choices.filter_map(|glued| self.with_glued(glued)));
        }
        let smaller =
            candidates.into_iter().filter(|it| (1..self.order.len()).contains(&it.order.len()));
        let distinct = smaller.unique_by(|case| case.tidied().to_string());
        let mut candidates = distinct.sorted_by_key(|case| case.order.len()).collect_vec();
        candidates.extend(Some(self.tidied()).filter(|tidied| tidied != self));
        candidates.extend(self.oddities().into_iter().map(|(_, plainer)| plainer));
        candidates
    }

    /// A few solvable cases for each of `counts`, each with that number of pieces left to place.
    pub(super) fn glued_down_to(&self, counts: &[usize]) -> Vec<Case> {
        let mut cases = Vec::new();
        for seed in 0..TILINGS_TRIED {
            let mut tiling = random_tiling(&self.position, seed);
            let all = tiling.len();
            tiling.rotate_left(seed as usize * all.div_ceil(TILINGS_TRIED as usize) % all);
            for &count in counts.iter().filter(|&&count| count < all) {
                cases.extend(self.with_glued(&tiling[count..]));
            }
        }
        cases
    }

    /// Lists each way in which the case is not written plainly, with a copy that corrects it.
    pub(super) fn oddities(&self) -> Vec<(String, Case)> {
        let moves = self.position.moves();
        let ids = format!("its IDs out of alphabetical order ({})", self.order.iter().join(" "));
        let glued = "its glued pieces out of alphabetical order".to_owned();
        let mut oddities = vec![(ids, Case::in_order(self.position.clone()))];
        oddities.push((glued, self.reglued(by_piece(moves.to_vec()))));
        for (&glued, plain) in moves.iter().zip(self.plain_moves()) {
            let respelled = moves.iter().map(|&other| if other == glued { plain } else { other });
            let what =
                format!("the spelling \"{glued}\" for \"{plain}\", which no official test has");
            oddities.push((what, self.reglued(respelled.collect())));
        }
        oddities.retain(|(_, plainer)| plainer != self);
        oddities
    }
}

/// The two lines that CodinGame's test files hold.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.order.iter().join(""))?;
        match self.position.moves() {
            [] => Ok(()),
            glued => writeln!(f, "{}", glued.iter().join("|")),
        }
    }
}

/// Random moves that finish a solvable position, sorted by piece and in their simplest spellings.
pub(super) fn random_tiling(position: &Position, seed: u64) -> Vec<Move> {
    by_piece(random::solve(position, seed).expect("a case can be finished"))
}

fn by_piece(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|placed| placed.piece());
    moves
}
