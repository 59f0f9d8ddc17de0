//! The schedule of a duel: every two bots play every seed twice, once from each seat.

use super::schedule::{Fixed, Round, Schedule, Selection};
use crate::io::fingerprint;
use crate::model::{Draw, Problem, Stop};
use crate::stats::Standings;
use crate::store::{DuelTerms, Shard, Sprt};

#[derive(Debug, Clone, Copy)]
pub struct Duel {
    pub bots: usize,
    /// How many seeds each pairing plays.
    pub seeds: usize,
    /// Decides the games' seeds, unless `only_seed` gives one for all.
    pub seed: u64,
    pub only_seed: Option<i64>,
    pub shard: Option<Shard>,
    pub sprt: Option<Sprt>,
}

impl Duel {
    /// A seed's two games follow each other, and no shard splits them.
    pub fn schedule(self, problem: &Problem) -> impl Schedule<'static, i64> + use<> {
        let Duel { seed, only_seed, shard, sprt, .. } = self;
        let pairings = Vec::from_iter(Standings::pairings_of(self.bots));
        let total = self.seeds.saturating_mul(2 * pairings.len());
        let pairs = move || Shard::select(shard, 0..total / 2);
        let selection = Selection {
            words: format!("{}{total} games", if sprt.is_some() { "up to " } else { "" }),
            fingerprint: fingerprint(format!("Some(({}, {total}))", problem.recipe).as_bytes()),
            seed,
            shard,
            count: 2 * pairs().size_hint().0,
            total,
            has_random: true,
            duel: Some(DuelTerms { sprt }),
        };
        let rounds = pairs().flat_map(|pair| [2 * pair, 2 * pair + 1]).map(move |index| {
            let mut seats = pairings[index / 2 % pairings.len()].to_vec();
            seats.rotate_left(index % 2);
            let draw = Draw { seed, index: index / 2 / pairings.len(), count: total };
            let game_seed = only_seed.unwrap_or(draw.program_seed().into());
            let case =
                Box::new(move |_, _: &Stop| Ok((format!("game-{}", index + 1), game_seed).into()));
            Round { indices: index..index + 1, case, lineups: vec![seats] }
        });
        Fixed { selection, rounds }
    }
}
