//! Tetrasticks as a textbook exact cover, with no bit tricks, look-ahead, weights or symmetry.

use stickler_games::tetrasticks::{Edge, Edges, Placement, Position, Vertex};

/// Items are the 60 edges, then the 16 pieces, then 36 vertices, which need not be covered.
pub const FIRST_PIECE: usize = 60;
pub const FIRST_VERTEX: usize = 76;
pub const ITEMS: usize = 112;

/// The items of a placement in ascending order. It holds a vertex if it runs straight through it.
pub fn items(placement: Placement) -> Vec<usize> {
    let edges = placement.edges();
    let mut items: Vec<usize> = (0..)
        .zip(Edges::ALL.iter())
        .filter(|&(_, edge)| edges.contains(edge))
        .map(|(n, _)| n)
        .collect();
    items.push(FIRST_PIECE + placement.piece() as usize);
    for first in edges.iter() {
        let Vertex { row, column } = first.ends().1;
        let continues = |second: Edge| {
            second.ends().0 == first.ends().1 && second.is_horizontal() == first.is_horizontal()
        };
        if edges.iter().any(continues) {
            items.push(FIRST_VERTEX + usize::from(6 * row + column));
        }
    }
    items.sort_unstable();
    items.dedup();
    items
}

/// Every way to finish `position`, each sorted, in sorted order.
pub fn tilings(position: &Position) -> Vec<Vec<Placement>> {
    let fits = |placement: &&Placement| position.clone().play(placement.to_move()).is_ok();
    let options: Vec<_> = Placement::all()
        .iter()
        .filter(fits)
        .map(|&placement| (placement, items(placement)))
        .collect();
    let free = (0..)
        .zip(Edges::ALL.iter())
        .filter(|&(_, edge)| !position.covered().contains(edge))
        .map(|(n, _)| n);
    let open: Vec<usize> =
        free.chain(position.remaining().iter().map(|piece| FIRST_PIECE + piece as usize)).collect();
    let mut tilings = covers(&Vec::from_iter(&options), &open);
    tilings.iter_mut().for_each(|tiling| tiling.sort());
    tilings.sort();
    tilings
}

fn covers(options: &[&(Placement, Vec<usize>)], open: &[usize]) -> Vec<Vec<Placement>> {
    let mut counts = [0; ITEMS];
    options.iter().flat_map(|(_, items)| items).for_each(|&item| counts[item] += 1);
    let Some(scarcest) = open.iter().min_by_key(|&&item| counts[item]) else {
        return vec![Vec::new()];
    };
    let mut found = Vec::new();
    for (placement, items) in options.iter().filter(|(_, items)| items.contains(scarcest)) {
        let mut taken = [false; ITEMS];
        items.iter().for_each(|&item| taken[item] = true);
        let options: Vec<_> = options
            .iter()
            .copied()
            .filter(|(_, items)| items.iter().all(|&item| !taken[item]))
            .collect();
        let open: Vec<_> = open.iter().copied().filter(|&item| !taken[item]).collect();
        found.extend(
            covers(&options, &open).into_iter().map(|rest| [rest, vec![*placement]].concat()),
        );
    }
    found
}
