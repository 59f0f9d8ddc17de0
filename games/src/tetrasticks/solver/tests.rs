//! The vector code against the portable code, node by node.

use super::super::{Piece, Pieces};
use super::*;

/// Every chooser that this processor can run, the portable one first.
fn solvers(position: &Position) -> Vec<Solver> {
    let makers: &[fn(&Tables) -> Option<Chooser>] = &[
        |_| Some(Chooser::Portable),
        #[cfg(target_arch = "x86_64")]
        |tables| x86::Vector::avx2(tables).map(Chooser::Vector),
        #[cfg(target_arch = "x86_64")]
        |tables| x86::Vector::avx512(tables).map(Chooser::Vector),
    ];
    let solver = |make: &fn(&Tables) -> Option<Chooser>| {
        let tables = Tables::new(position);
        Some(Solver { chooser: make(&tables)?, tables })
    };
    makers.iter().filter_map(solver).collect()
}

/// Searches `position` with tables made for `base`, and returns the number of tilings.
fn count_in_step(base: &Position, position: &Position) -> usize {
    let solvers = solvers(base);
    let mut stack = Vec::from_iter(solvers[0].root(position));
    let mut tilings = 0;
    while let Some(node) = stack.pop() {
        if node.is_tiling() {
            tilings += 1;
            continue;
        }
        let mut families = solvers.iter().map(|solver| {
            let mut children = vec![node];
            solver.expand(&mut children);
            children
        });
        let portable = families.next().unwrap();
        families.for_each(|children| assert_eq!(children, portable));
        stack.extend(portable);
    }
    tilings
}

#[test]
fn every_instruction_set_searches_the_same_tree_to_knuths_count() {
    let mut tilings = 0;
    for pivot in ["I 0 1 0 0", "I 0 1 1 0", "I 0 1 2 0"] {
        let mut position = Position::new(Pieces::ALL.without(Piece::Y));
        position.play(pivot.parse().unwrap()).unwrap();
        tilings += count_in_step(&position, &position);
    }
    assert_eq!(tilings, 204);
}

#[test]
#[ignore = "slow: counts the tilings after each move of a game"]
fn tables_for_all_sixteen_pieces_give_a_later_position_the_same_count_as_its_own() {
    let mut position = Position::new(Pieces::ALL.without(Piece::L));
    for next in solve(&position).unwrap() {
        position.play(next).unwrap();
        let count = count_in_step(&position, &position);
        assert!(count > 0);
        assert_eq!(count_in_step(&Position::new(Pieces::ALL), &position), count);
    }
}
