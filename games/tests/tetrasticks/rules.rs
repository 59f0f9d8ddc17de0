//! Where a move puts its piece, and when that is legal.

use std::collections::BTreeMap;

use stickler_games::tetrasticks::{
    Edge, Edges, Illegal, Piece, Pieces, Placement, Position, Vertex,
};

use super::{every_move, naive, parse, position};

#[test]
fn there_are_1529_placements_and_they_are_what_the_moves_spell() {
    let mut spellings = BTreeMap::<Placement, Vec<_>>::new();
    for spelling in every_move() {
        if let Some(placement) = spelling.placement() {
            spellings.entry(placement).or_default().push(spelling);
        }
    }
    assert_eq!(Placement::all().len(), 1529);
    assert!(spellings.keys().eq(Placement::all()));
    for (placement, spellings) in spellings {
        assert_eq!(placement.spellings().count(), spellings.len());
        assert!(placement.spellings().all(|spelling| spellings.contains(&spelling)));
        assert_eq!(placement.to_move().placement(), Some(placement));
    }
}

#[test]
fn a_move_mirrors_then_turns_clockwise_then_shifts() {
    let segments = |text| {
        let mut segments = parse(text).segments().map(|(a, b)| [a.row, a.column, b.row, b.column]);
        segments.sort();
        segments
    };
    assert_eq!(segments("L 0 0 0 0"), [[0, 0, 1, 0], [1, 0, 2, 0], [2, 0, 3, 0], [3, 0, 3, 1]]);
    assert_eq!(segments("L 1 0 0 0"), [[0, 1, 1, 1], [1, 1, 2, 1], [2, 1, 3, 1], [3, 0, 3, 1]]);
    assert_eq!(segments("L 0 1 0 0"), [[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 2], [0, 2, 0, 3]]);
    assert_eq!(segments("L 1 1 5 4"), [[5, 4, 6, 4], [6, 4, 6, 5], [6, 5, 6, 6], [6, 6, 6, 7]]);
}

#[test]
fn an_edge_joins_neighbours_on_the_board_in_either_order() {
    let vertices = || (0..64).map(|n| Vertex { row: n / 8, column: n % 8 });
    let mut edges = Vec::new();
    for (a, b) in vertices().flat_map(|a| vertices().map(move |b| (a, b))) {
        if let Some(edge) = Edge::between(a, b) {
            assert_eq!(edge.ends(), (a.min(b), a.max(b)));
            assert_eq!(edge.is_horizontal(), a.row == b.row);
            edges.push(edge);
        }
    }
    assert_eq!(edges.len(), 2 * 60);
    assert_eq!(Edges::from_iter(edges), Edges::ALL);
}

#[test]
fn an_illegal_move_names_its_rule_and_changes_nothing() {
    let before = position(Piece::H, &["T 0 0 2 2"]);
    for (text, message) in [
        ("T 0 0 0 0", "T is not among the remaining pieces"),
        ("H 0 0 0 0", "H is not among the remaining pieces"),
        ("I 0 0 2 0", "I leaves the board"),
        ("O 0 0 1 2", "O overlaps T on the edge from (2, 2) to (2, 3)"),
        ("I 0 1 3 0", "I crosses T at (3, 3)"),
    ] {
        let mut after = before.clone();
        assert_eq!(after.play(parse(text)).unwrap_err().to_string(), message);
        assert_eq!(after, before);
    }
}

#[test]
fn a_legal_move_is_kept_as_it_was_spelled() {
    let position = position(Piece::H, &["X 1 3 0 0"]);
    assert_eq!(position.moves(), [parse("X 1 3 0 0")]);
    assert_eq!(position.covered(), parse("X 0 0 0 0").placement().unwrap().edges());
    assert_eq!(position.remaining(), Pieces::ALL.without(Piece::H).without(Piece::X));
}

#[test]
fn every_pair_of_placements_is_ruled_as_the_naive_model_rules_it() {
    let all: Vec<_> = Placement::all()
        .iter()
        .map(|&placement| (placement.to_move(), naive::items(placement)))
        .collect();
    for (first, first_items) in &all {
        let mut position = Position::new(Pieces::ALL);
        position.play(*first).unwrap();
        for (second, second_items) in
            all.iter().filter(|(second, _)| second.piece() > first.piece())
        {
            let shared = first_items.iter().copied().find(|item| second_items.contains(item));
            let ruled = position.clone().play(*second).err().map(|illegal| match illegal {
                Illegal::Overlap { edge, .. } => {
                    Edges::ALL.iter().position(|other| other == edge).unwrap()
                }
                Illegal::Crossing { vertex, .. } => {
                    naive::FIRST_VERTEX + usize::from(6 * vertex.row + vertex.column)
                }
                _ => panic!("{first} then {second}: {illegal}"),
            });
            assert_eq!(ruled, shared, "{first} then {second}");
        }
    }
}
