//! Seeds. A seed means the same cases and the same judge on every machine and at every `-j`.

use rand::SeedableRng;

/// The generator behind every seeded choice; its stream is fixed across versions and platforms.
pub type Random = rand_pcg::Pcg64Mcg;

/// The generator for one `purpose` under `seed`, independent of all others.
pub(crate) fn stream(seed: u64, purpose: &[u8]) -> Random {
    Random::seed_from_u64(fingerprint(&[&seed.to_le_bytes(), purpose].concat()))
}

/// FNV-1a. The standard library's hasher may change between releases, and this must not.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
