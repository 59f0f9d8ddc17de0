//! [`choose`](super::chooser::choose) in AVX2 and AVX-512, picked at run time.
//!
//! Each item has a vector lane that counts its live options. The options are cut into short runs,
//! and a table holds, for every run, which of its options cover which item. Deep in the search most
//! runs have no live option and are skipped. Each of the others adds to all the counts at once:
//!
//! ```text
//! counts[item] += popcount(live[run] & table[run][item])
//! ```
//!
//! AVX-512 does just that, on runs of 16. AVX2 has no popcount, but its byte shuffle is a lookup in
//! a table of sixteen: on runs of 4, the live bits pick a table of `popcount(live & index)`.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array;

use super::Node;
use super::options::Options;
use super::tables::{Items, Tables};

/// The 76 items that can be open, rounded up to whole vectors of 16-bit lanes.
const LANES: usize = 80;

/// One 16-bit number per item.
type PerItem = [__m256i; LANES / 16];

/// Tables for one set of instructions. It exists only if the processor has them.
#[derive(Debug)]
pub(super) struct Vector {
    runs: Runs,
    weights: Box<PerItem>,
}

#[derive(Debug)]
enum Runs {
    /// For each two runs of 4, a byte per item; and the sixteen popcount tables.
    Avx2(Vec<[[__m256i; 3]; 2]>, Box<[__m256i; 16]>),
    /// For each run of 16, two bytes per item.
    Avx512(Vec<[__m512i; 3]>),
}

impl Vector {
    pub(super) fn avx2(tables: &Tables) -> Option<Vector> {
        if !has_avx2() {
            return None;
        }
        let run = |run| cast(lanes(tables, 4, run).map(|bits| bits as u8));
        let bytes = 0..tables.placements().len().div_ceil(8);
        let runs = bytes.map(|byte| [run(2 * byte), run(2 * byte + 1)]).collect();
        let popcounts = array::from_fn(|live| {
            cast::<[u8; 32], _>(array::from_fn(|index| (live & index).count_ones() as u8))
        });
        Some(Vector::new(tables, Runs::Avx2(runs, Box::new(popcounts))))
    }

    pub(super) fn avx512(tables: &Tables) -> Option<Vector> {
        if !has_avx512() {
            return None;
        }
        let runs = 0..tables.placements().len().div_ceil(16);
        let runs = runs.map(|run| cast(lanes(tables, 16, run))).collect();
        Some(Vector::new(tables, Runs::Avx512(runs)))
    }

    fn new(tables: &Tables, runs: Runs) -> Vector {
        let weights: [u16; LANES] = array::from_fn(|item| tables.weight(item));
        Vector { runs, weights: Box::new(cast(weights)) }
    }

    /// See [`Solver::expand`](super::Solver::expand).
    pub(super) fn expand(&self, tables: &Tables, stack: &mut Vec<Node>) {
        match &self.runs {
            // SAFETY: only `Vector::avx2` makes this variant, after finding the features that the
            // function enables.
            Runs::Avx2(runs, popcounts) => unsafe {
                expand_avx2(tables, stack, runs, popcounts, &self.weights)
            },
            // SAFETY: likewise, with `Vector::avx512`.
            Runs::Avx512(runs) => unsafe { expand_avx512(tables, stack, runs, &self.weights) },
        }
    }
}

fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512bitalg")
}

/// For each item, which options of a run cover it. Padded with zeros to three vectors.
fn lanes(tables: &Tables, run_length: usize, run: usize) -> [u16; 96] {
    let (first, mask) = (run * run_length, (1 << run_length) - 1);
    let mut lanes = [0; 96];
    for (item, lane) in lanes[..LANES].iter_mut().enumerate() {
        *lane = (tables.covering(item).0[first / 64] >> (first % 64) & mask) as u16;
    }
    lanes
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn expand_avx2(
    tables: &Tables,
    stack: &mut Vec<Node>,
    runs: &[[[__m256i; 3]; 2]],
    popcounts: &[__m256i; 16],
    weights: &PerItem,
) {
    super::expand(tables, stack, |live: &Options, open| {
        let zero = _mm256_setzero_si256();
        let bytes: [u8; 192] = cast(live.0);
        let mut counts = [zero; 3];
        for (third, halves) in cast::<_, [[__m256i; 2]; 3]>(live.0).into_iter().enumerate() {
            let empty = |half| _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, zero)) as u32 as u64;
            let mut occupied = !(empty(halves[0]) | empty(halves[1]) << 32);
            while occupied != 0 {
                let index = 64 * third + occupied.trailing_zeros() as usize;
                occupied &= occupied - 1;
                let (byte, [low, high]) = (bytes[index] as usize, &runs[index]);
                let add = |part: usize| {
                    let low = _mm256_shuffle_epi8(popcounts[byte & 15], low[part]);
                    let high = _mm256_shuffle_epi8(popcounts[byte >> 4], high[part]);
                    // No item has more than 172 options, so a byte holds its count.
                    _mm256_add_epi8(counts[part], _mm256_add_epi8(low, high))
                };
                counts = [add(0), add(1), add(2)];
            }
        }
        let counts: [__m128i; 6] = cast(counts);
        let wide = |part: usize| _mm256_cvtepu8_epi16(counts[part]);
        cheapest(&[wide(0), wide(1), wide(2), wide(3), wide(4)], weights, open)
    });
}

#[target_feature(enable = "avx2,bmi1,bmi2,avx512bw,avx512bitalg")]
fn expand_avx512(tables: &Tables, stack: &mut Vec<Node>, runs: &[[__m512i; 3]], weights: &PerItem) {
    super::expand(tables, stack, |live: &Options, open| {
        let (vectors, shorts): ([__m512i; 3], [i16; 96]) = (cast(live.0), cast(live.0));
        let test = |third: usize| {
            u128::from(_mm512_test_epi16_mask(vectors[third], vectors[third])) << (32 * third)
        };
        let mut occupied = test(0) | test(1) | test(2);
        let mut counts = [_mm512_setzero_si512(); 3];
        while occupied != 0 {
            let index = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            let (live, run) = (_mm512_set1_epi16(shorts[index]), &runs[index]);
            let add = |part: usize| {
                let covering = _mm512_and_si512(live, run[part]);
                _mm512_add_epi16(counts[part], _mm512_popcnt_epi16(covering))
            };
            counts = [add(0), add(1), add(2)];
        }
        let [a, b, c, d, e, _]: [__m256i; 6] = cast(counts);
        cheapest(&[a, b, c, d, e], weights, open)
    });
}

/// The choice, given the counts.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn cheapest(counts: &PerItem, weights: &PerItem, open: Items) -> Option<u8> {
    const LANE_BITS: [u16; 16] =
        [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
    // 0 for no options, 1 + (count - 1) * weight for some, and all ones if the item is not open.
    let cost = |part: usize| {
        let product = _mm256_mullo_epi16(counts[part], weights[part]);
        let discount = _mm256_sub_epi16(weights[part], _mm256_set1_epi16(1));
        let open = _mm256_set1_epi16((open >> (16 * part)) as i16);
        let own_bit = _mm256_and_si256(open, cast(LANE_BITS));
        let closed = _mm256_cmpeq_epi16(own_bit, _mm256_setzero_si256());
        _mm256_or_si256(closed, _mm256_subs_epu16(product, discount))
    };
    let [a, b, c, d, e] = [cost(0), cost(1), cost(2), cost(3), cost(4)];

    let min = |first, second| _mm256_min_epu16(first, second);
    let [low, high]: [__m128i; 2] = cast(min(min(min(a, b), min(c, d)), e));
    let least = _mm_minpos_epu16(_mm_min_epu16(low, high));

    // Packing interleaves the halves of its operands, and the permutation undoes that.
    let matches = |first, second| {
        let least = _mm256_broadcastw_epi16(least);
        let packed =
            _mm256_packs_epi16(_mm256_cmpeq_epi16(first, least), _mm256_cmpeq_epi16(second, least));
        Items::from(_mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed)) as u32)
    };
    let best = (matches(a, b) | matches(c, d) << 32 | matches(e, e) << 64).trailing_zeros();
    (_mm_extract_epi16::<0>(least) != 0).then_some(best as u8)
}

/// Integers, vectors and arrays of them: types with no padding, for which any bits are a value.
trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for i16 {}
impl Plain for u64 {}
impl Plain for __m128i {}
impl Plain for __m256i {}
impl Plain for __m512i {}
impl<T: Plain, const N: usize> Plain for [T; N] {}

/// The same bits as another type.
#[inline(always)]
fn cast<A: Plain, B: Plain>(value: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: the sizes are equal, and both types are `Plain`.
    unsafe { std::mem::transmute_copy(&value) }
}
