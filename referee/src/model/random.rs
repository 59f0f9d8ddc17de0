//! Seeds. A seed means the same cases and the same judge on every machine and at every `-j`.

use rand::{Rng, SeedableRng};

use crate::io::fingerprint;

/// The generator behind every seeded choice; its stream is fixed across versions and platforms.
pub type Random = rand_pcg::Pcg64Mcg;

/// The place of a random case in its run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    /// The run's seed.
    pub seed: u64,
    /// Counted from 0, over all shards.
    pub index: usize,
    /// The number of random cases in all shards.
    pub count: usize,
}

impl Draw {
    pub fn name(self) -> String {
        format!("random-{}", self.index + 1)
    }

    /// A generator for this case alone.
    pub fn random(self) -> Random {
        stream(self.seed, &(self.index as u64).to_le_bytes())
    }

    /// A seed to give another program: below 2³¹ − 1, and distinct within the run.
    pub fn program_seed(self) -> u32 {
        // A fixed stride modulo a prime never repeats a seed.
        const PRIME: u64 = i32::MAX as u64;
        let mut random = stream(self.seed, b"program seeds");
        let (start, step) = (random.random_range(0..PRIME), random.random_range(1..PRIME));
        ((start + step * (self.index as u64 % PRIME)) % PRIME) as u32
    }
}

/// The generator for one `purpose` under `seed`, independent of all others.
pub fn stream(seed: u64, purpose: &[u8]) -> Random {
    Random::seed_from_u64(fingerprint(&[&seed.to_le_bytes(), purpose].concat()))
}
