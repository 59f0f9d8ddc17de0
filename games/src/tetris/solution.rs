//! The whole game, solved backwards from its end.
//!
//! A well is lost in one piece if some piece has no drop that stays inside it. It is lost in
//! `n + 1` if, for some piece, every such drop leads to a well lost in `n` or fewer. So each pair
//! of a well and a piece counts its escapes: the drops to wells not yet known to be lost. Lost
//! wells leave a queue in order of `n`, and each takes one escape from every pair that leads to
//! it. A pair with none left loses its well. The wells that the queue never reaches are safe.

use super::piece::{Drop, Piece};
use super::well::Well;

const WELLS: usize = 1 << 16;

/// Perfect play on every board.
#[derive(Clone, Debug)]
pub struct Solution {
    /// For each well the fewest pieces that force a loss, or 0 if it is safe.
    depths: Vec<u8>,
}

/// A drop of `piece` in `from`, as a link in the list of all drops that lead to one well.
struct Arrival {
    from: Well,
    piece: u8,
    /// The next link's index. The list ends at an index past the last link.
    next: u32,
}

impl Solution {
    /// Solves the game.
    pub fn compute() -> Solution {
        let drops = Piece::ALL.map(distinct_drops);
        let mut depths = vec![0; WELLS];
        let mut escapes = vec![[0u8; 4]; WELLS];
        let mut first_arrival = vec![u32::MAX; WELLS];
        let mut arrivals = Vec::new();
        let mut lost = Vec::new();

        for from in Well::all() {
            if drops.iter().any(|drops| drops.iter().all(|&drop| from.after(drop).is_none())) {
                depths[from.index()] = 1;
                lost.push(from);
                continue;
            }
            for (piece, drops) in (0..).zip(&drops) {
                for to in drops.iter().filter_map(|&drop| from.after(drop)) {
                    escapes[from.index()][usize::from(piece)] += 1;
                    arrivals.push(Arrival { from, piece, next: first_arrival[to.index()] });
                    first_arrival[to.index()] = arrivals.len() as u32 - 1;
                }
            }
        }

        let mut done = 0;
        while let Some(&well) = lost.get(done) {
            done += 1;
            let mut link = first_arrival[well.index()];
            while let Some(&Arrival { from, piece, next }) = arrivals.get(link as usize) {
                link = next;
                let left = &mut escapes[from.index()][usize::from(piece)];
                *left -= 1;
                if *left == 0 && depths[from.index()] == 0 {
                    depths[from.index()] = depths[well.index()] + 1;
                    lost.push(from);
                }
            }
        }
        Solution { depths }
    }

    /// The fewest pieces that force a loss, counting the one that does not fit; `None` if the
    /// well is safe.
    pub fn forced_loss_in(&self, well: Well) -> Option<u8> {
        Some(self.depths[well.index()]).filter(|&depth| depth > 0)
    }

    /// The lowest piece that forces the loss in the fewest; `None` if the well is safe.
    pub fn best_piece(&self, well: Well) -> Option<Piece> {
        let depth = self.forced_loss_in(well)?;
        Piece::ALL.into_iter().find(|&piece| self.longest_stand(well, piece) < depth)
    }

    /// The drops of `piece` that hold out longest, which lead to safe wells if any do. It is
    /// empty if every drop overflows.
    pub fn best_drops(&self, well: Well, piece: Piece) -> Vec<Drop> {
        let longest = self.longest_stand(well, piece);
        let is_best = |&drop: &Drop| well.after(drop).is_some_and(|to| self.stand(to) == longest);
        piece.drops().filter(is_best).collect()
    }

    /// The number of pieces that the well lasts, with safe above any number.
    fn stand(&self, well: Well) -> u8 {
        self.forced_loss_in(well).unwrap_or(u8::MAX)
    }

    fn longest_stand(&self, well: Well, piece: Piece) -> u8 {
        let wells = piece.drops().filter_map(|drop| well.after(drop));
        wells.map(|to| self.stand(to)).max().unwrap_or(0)
    }
}

/// The piece's drops, less those that are another name for an earlier one.
fn distinct_drops(piece: Piece) -> Vec<Drop> {
    let mut drops: Vec<Drop> = piece.drops().collect();
    drops.sort_by_key(|drop| drop.cells.0);
    drops.dedup_by_key(|drop| drop.cells);
    drops
}
