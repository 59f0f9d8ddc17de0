//! Solving, counting, listing and picking at random.

use std::collections::HashSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use stickler_games::tetrasticks::count::{Count, Part, split};
use stickler_games::tetrasticks::{Edges, Move, Piece, Pieces, Placement, Position, random, solve};

use super::{naive, position};

/// D. E. Knuth, "Dancing Links", figure 11: the distinct tilings for each piece that can be left
/// out.
const KNUTH: [(Piece, u64); 5] =
    [(Piece::H, 72), (Piece::J, 382), (Piece::L, 607), (Piece::N, 530), (Piece::Y, 204)];

fn count(position: &Position) -> Count {
    split(position).iter().map(Part::count).sum()
}

fn sorted(moves: &[Move]) -> Vec<Placement> {
    let mut placements: Vec<_> = moves.iter().map(|next| next.placement().unwrap()).collect();
    placements.sort();
    placements
}

/// In the form of `naive::tilings`.
fn list(position: &Position) -> Vec<Vec<Placement>> {
    let mut tilings: Vec<_> = split(position)
        .iter()
        .flat_map(Part::classes)
        .flatten()
        .map(|moves| sorted(&moves))
        .collect();
    tilings.sort();
    tilings
}

fn assert_finishes(position: &Position, moves: &[Move]) {
    let mut position = position.clone();
    moves.iter().for_each(|&next| position.play(next).unwrap());
    assert_eq!((position.covered(), position.remaining().len()), (Edges::ALL, 0));
}

#[test]
fn the_empty_boards_have_knuths_counts_and_no_other_piece_can_be_left_out() {
    for left_out in Piece::ALL {
        let distinct =
            KNUTH.iter().find(|(piece, _)| *piece == left_out).map_or(0, |&(_, distinct)| distinct);
        assert_eq!(
            count(&position(left_out, &[])),
            Count { all: 8 * distinct, distinct },
            "without {left_out}"
        );
    }
}

#[test]
#[ignore = "slow: solves every one-piece position"]
fn of_the_6965_one_piece_positions_the_6161_that_occur_in_a_listed_tiling_are_solved() {
    let (mut positions, mut solved) = (0, 0);
    for (left_out, _) in KNUTH {
        let empty = position(left_out, &[]);
        let in_a_tiling: HashSet<Placement> = list(&empty).into_iter().flatten().collect();
        for glued in Placement::all().iter().filter(|glued| glued.piece() != left_out) {
            let mut position = empty.clone();
            position.play(glued.to_move()).unwrap();
            let moves = solve(&position);
            assert_eq!(
                moves.is_some(),
                in_a_tiling.contains(glued),
                "{} without {left_out}",
                glued.to_move()
            );
            positions += 1;
            solved += moves.inspect(|moves| assert_finishes(&position, moves)).iter().count();
        }
    }
    assert_eq!((positions, solved), (6965, 6161));
}

#[test]
fn the_576_tilings_without_h_are_listed_once_each() {
    let empty = position(Piece::H, &[]);
    let tilings: Vec<_> = split(&empty).iter().flat_map(Part::classes).flatten().collect();
    tilings.iter().for_each(|moves| assert_finishes(&empty, moves));
    let distinct: HashSet<_> = tilings.iter().map(|moves| sorted(moves)).collect();
    assert_eq!((tilings.len(), distinct.len()), (576, 576));
}

#[test]
fn random_glued_boards_have_the_naive_solvers_tilings() {
    compare_with_the_naive_solver(40);
}

#[test]
#[ignore = "slow: the naive solver on 300 boards"]
fn many_random_glued_boards_have_them() {
    compare_with_the_naive_solver(300);
}

fn compare_with_the_naive_solver(boards: usize) {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut impossible = 0;
    for _ in 0..boards {
        let mut position = position(KNUTH.choose(&mut rng).unwrap().0, &[]);
        let mut moves = random::solve(&position, rng.random()).unwrap();
        moves.shuffle(&mut rng);
        // Mostly few pieces, where there is something to count, and at times one more that may not
        // belong.
        let most = *[4, 15].choose(&mut rng).unwrap();
        moves[..rng.random_range(2..=most)].iter().for_each(|&next| position.play(next).unwrap());
        for _ in 0..3 {
            let _ = position.play(Placement::all().choose(&mut rng).unwrap().to_move());
        }

        let tilings = naive::tilings(&position);
        assert_eq!(list(&position), tilings, "{position:?}");
        assert_eq!(count(&position).all, tilings.len() as u64);
        for found in [solve(&position), random::solve(&position, rng.random())] {
            assert!(
                found.map_or(tilings.is_empty(), |moves| tilings.contains(&sorted(&moves))),
                "{position:?}"
            );
        }
        impossible += usize::from(tilings.is_empty());
    }
    let mixed = boards / 10..boards * 9 / 10;
    assert!(mixed.contains(&impossible), "both kinds of board are tried: {impossible}");
}

#[track_caller]
fn assert_symmetries(left_out: Piece, glued: &[&str], symmetries: u64) {
    let position = position(left_out, glued);
    let tilings = naive::tilings(&position);
    let all = tilings.len() as u64;
    assert!(all > 0);
    assert_eq!(count(&position), Count { all, distinct: all / symmetries });
    assert_eq!(list(&position), tilings);
}

#[test]
fn a_position_has_only_the_symmetries_that_keep_each_glued_piece_in_place() {
    assert_symmetries(Piece::J, &["X 0 0 0 0", "V 0 0 3 3"], 2);
    assert_symmetries(Piece::L, &["X 0 0 0 0", "O 0 0 2 2"], 2);
    assert_symmetries(Piece::L, &["X 0 0 0 1", "O 0 0 2 2"], 1);
}

#[test]
#[ignore = "slow: the naive solver lists the tilings of nearly empty boards"]
fn one_glued_piece_keeps_the_symmetries_of_its_place() {
    assert_symmetries(Piece::L, &["O 0 0 2 2"], 8);
    assert_symmetries(Piece::L, &["O 0 0 0 2"], 2);
}

#[test]
fn a_full_board_has_one_tiling_of_no_moves() {
    let mut position = position(Piece::N, &[]);
    solve(&position).unwrap().into_iter().for_each(|next| position.play(next).unwrap());
    assert_eq!(solve(&position), Some(Vec::new()));
    assert_eq!(count(&position), Count { all: 1, distinct: 1 });
}

#[test]
fn too_many_or_too_few_pieces_have_no_tiling() {
    for pieces in [Pieces::ALL, Pieces::ALL.without(Piece::H).without(Piece::J), Pieces::default()]
    {
        let position = Position::new(pieces);
        assert_eq!(
            (solve(&position), random::solve(&position, 0), count(&position)),
            (None, None, Count::default())
        );
    }
}

#[test]
fn seeds_reach_every_tiling_and_each_seed_always_the_same() {
    let position = position(Piece::J, &["X 0 0 0 0", "I 0 1 5 1"]);
    let tilings = list(&position);
    assert!(tilings.len() > 20, "{}", tilings.len());
    let index = |seed| {
        let found = sorted(&random::solve(&position, seed).unwrap());
        tilings.binary_search(&found).expect("one of the position's tilings")
    };
    let mut seen = HashSet::new();
    assert!((0..100_000).any(|seed| seen.insert(index(seed)) && seen.len() == tilings.len()));
    // What release 0.1.0 gave: saved seeds must go on meaning the same cases.
    assert_eq!([0, 1, 2, 3, 4, u64::MAX].map(index), [29, 8, 14, 10, 14, 10]);
}
