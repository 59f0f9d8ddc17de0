//! A set of options, with room for every placement: three cache lines, or three 512-bit vectors.
//!
//! The loops are plain `while` loops because the judge may build with no optimisation, where an
//! iterator costs several calls a step.

/// The number of words in a set.
pub(super) const WORDS: usize = 24;

/// Bit `n % 64` of word `n / 64` stands for option `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct Options(pub(super) [u64; WORDS]);

impl Options {
    pub(super) const NONE: Options = Options([0; WORDS]);

    pub(super) fn insert(&mut self, option: usize) {
        self.0[option / 64] |= 1 << (option % 64);
    }

    pub(super) fn remove(&mut self, option: usize) {
        self.0[option / 64] &= !(1 << (option % 64));
    }

    pub(super) fn len(&self) -> u32 {
        let (mut len, mut index) = (0, 0);
        while index < WORDS {
            len += self.0[index].count_ones();
            index += 1;
        }
        len
    }

    #[inline(always)]
    pub(super) fn and(&self, other: &Options) -> Options {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    pub(super) fn or(&self, other: &Options) -> Options {
        self.combine(other, |a, b| a | b)
    }

    #[inline(always)]
    pub(super) fn minus(&self, other: &Options) -> Options {
        self.combine(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn combine(&self, other: &Options, operator: impl Fn(u64, u64) -> u64) -> Options {
        let mut result = *self;
        let mut index = 0;
        while index < WORDS {
            result.0[index] = operator(self.0[index], other.0[index]);
            index += 1;
        }
        result
    }

    /// One bit for each word that is not zero.
    #[inline(always)]
    pub(super) fn occupied_words(&self) -> u64 {
        let (mut occupied, mut index) = (0, WORDS);
        while index > 0 {
            index -= 1;
            occupied = 2 * occupied + (self.0[index] != 0) as u64;
        }
        occupied
    }

    /// The options in ascending order.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        let (mut occupied, mut index, mut word) = (self.occupied_words(), 0, 0u64);
        std::iter::from_fn(move || {
            if word == 0 {
                index = occupied.trailing_zeros() as usize;
                word = *self.0.get(index)?;
                occupied &= occupied - 1;
            }
            let option = 64 * index + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(option)
        })
    }
}
