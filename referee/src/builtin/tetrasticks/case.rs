//! A starting position as a bot is told it, and the simpler ones near it.

use std::collections::HashSet;
use std::fmt;

use stickler_games::tetrasticks::{Move, Piece, Position, random, solve};

/// How many different tilings lend their pieces to a shrinking case.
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

    /// The same board as CodinGame's tests would write it: in its simplest spellings, and in no
    /// order unless it is empty.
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

    /// Finishable cases with fewer pieces to place, then ones that are only written more plainly.
    ///
    /// Each costs a match, so the long shots are few: the bot's own moves glued, everything but
    /// its last piece, and half the pieces. Then come the pieces one at a time.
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
        let mut seen = HashSet::new();
        candidates.retain(|case| {
            (1..self.order.len()).contains(&case.order.len())
                && seen.insert(case.tidied().to_string())
        });
        candidates.sort_by_key(|case| case.order.len());

        candidates.extend(Some(self.tidied()).filter(|tidied| tidied != self));
        candidates.extend(self.oddities().into_iter().map(|(_, plainer)| plainer));
        candidates
    }

    /// Finishable cases with fewer pieces to place, a few for each of the `counts`.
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

    /// Each way in which the case is not written plainly, and the same board without it.
    pub(super) fn oddities(&self) -> Vec<(String, Case)> {
        let moves = self.position.moves();
        let mut oddities = vec![
            (
                format!("its IDs out of alphabetical order ({})", joined(&self.order, " ")),
                Case::in_order(self.position.clone()),
            ),
            (
                "its glued pieces out of alphabetical order".to_owned(),
                self.reglued(by_piece(moves.to_vec())),
            ),
        ];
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
        writeln!(f, "{}", joined(&self.order, ""))?;
        match self.position.moves() {
            [] => Ok(()),
            glued => writeln!(f, "{}", joined(glued, "|")),
        }
    }
}

pub(super) fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// The rest of a position that can be finished, by piece and in the simplest spellings.
pub(super) fn random_tiling(position: &Position, seed: u64) -> Vec<Move> {
    by_piece(random::solve(position, seed).expect("a case can be finished"))
}

fn by_piece(mut moves: Vec<Move>) -> Vec<Move> {
    moves.sort_by_key(|placed| placed.piece());
    moves
}
