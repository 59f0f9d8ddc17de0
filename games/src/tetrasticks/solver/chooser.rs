//! Picks the item to branch on. This is the portable way, and the definition that the vector code
//! follows.

use super::super::grid::ones;
use super::options::{Options, WORDS};
use super::tables::{Items, Tables, each_item};
#[cfg(target_arch = "x86_64")]
use super::x86::Vector;

/// The instructions that do the choosing. All of them choose alike.
#[derive(Debug)]
pub(super) enum Chooser {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Vector(Vector),
}

impl Chooser {
    /// The best that this processor has. With no optimisation every vector instruction is a
    /// function call and the portable code wins; debug assertions are the only sign of such a
    /// build.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn fastest(tables: &Tables) -> Chooser {
        #[cfg(target_arch = "x86_64")]
        if !cfg!(debug_assertions) {
            let vector = Vector::avx512(tables).or_else(|| Vector::avx2(tables));
            return vector.map_or(Chooser::Portable, Chooser::Vector);
        }
        Chooser::Portable
    }
}

/// The first of the open items with the least `(live options - 1) * weight`, so a forced move comes
/// before all else. It is `None` if an open item has no live option, and 0 if no item is open.
pub(super) fn choose(tables: &Tables, live: &Options, open: Items) -> Option<u8> {
    let (mut occupied, mut words) = ([0; WORDS], 0);
    for index in ones(live.occupied_words()) {
        occupied[words] = index;
        words += 1;
    }
    let (mut best, mut least) = (0, u16::MAX);
    for item in each_item(open) {
        let covering = tables.covering(item);
        let mut count = 0;
        for &index in &occupied[..words] {
            count += (live.0[index] & covering.0[index]).count_ones() as u16;
        }
        let cost = count.checked_sub(1)? * tables.weight(item);
        if cost < least {
            (best, least) = (item as u8, cost);
        }
    }
    Some(best)
}
