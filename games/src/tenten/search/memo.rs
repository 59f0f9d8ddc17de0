//! A table of numbers by key and block index, which grows to a cap and from then on forgets.
//!
//! Each entry may sit in any of a few slots in a row. When all are taken, the entry for the latest
//! block gives way, as it is the cheapest to work out again.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

const PROBES: usize = 8;
const FIRST_SLOTS: usize = 64;
/// The `index` of a slot that is not in use: later than any block.
const FREE: u32 = u32::MAX;

#[derive(Clone)]
struct Slot<K> {
    key: K,
    index: u32,
    value: i32,
}

pub(super) struct Memo<K> {
    /// None, or a power of two.
    slots: Vec<Slot<K>>,
    used: usize,
    most_slots: usize,
}

impl<K: Copy + Eq + Hash> Memo<K> {
    /// A table within `bytes`.
    pub(super) fn new(bytes: usize) -> Self {
        // While it grows, the old slots and the new exist together.
        let most_slots = bytes / (size_of::<Slot<K>>() * 3 / 2);
        Memo { slots: Vec::new(), used: 0, most_slots }
    }

    pub(super) fn get(&self, key: &K, index: usize) -> Option<i32> {
        let slots = self.probes(key, index as u32).map(|at| &self.slots[at]);
        let mut used = slots.take_while(|slot| slot.index != FREE);
        used.find(|slot| slot.index == index as u32 && slot.key == *key).map(|slot| slot.value)
    }

    pub(super) fn set(&mut self, key: K, index: usize, value: i32) {
        if 2 * self.used >= self.slots.len() {
            self.grow(key);
        }
        self.put(Slot { key, index: index as u32, value });
    }

    fn put(&mut self, new: Slot<K>) {
        let probes = self.probes(&new.key, new.index);
        let own = probes.clone().find(|&at| {
            let slot = &self.slots[at];
            slot.index == FREE || slot.index == new.index && slot.key == new.key
        });
        if let Some(at) = own.or_else(|| probes.max_by_key(|&at| self.slots[at].index)) {
            self.used += usize::from(self.slots[at].index == FREE);
            self.slots[at] = new;
        }
    }

    /// A free slot needs some key, and `filler` is one.
    fn grow(&mut self, filler: K) {
        let count = FIRST_SLOTS.max(2 * self.slots.len());
        if count <= self.most_slots {
            let free = Slot { key: filler, index: FREE, value: 0 };
            let old = std::mem::replace(&mut self.slots, vec![free; count]);
            self.used = 0;
            old.into_iter().filter(|slot| slot.index != FREE).for_each(|slot| self.put(slot));
        }
    }

    fn probes(&self, key: &K, index: u32) -> impl Iterator<Item = usize> + Clone + use<K> {
        let first = QuickHash::default().hash_one((index, key)) as usize;
        let last_slot = self.slots.len().wrapping_sub(1);
        (0..PROBES.min(self.slots.len())).map(move |step| first.wrapping_add(step) & last_slot)
    }
}

/// Hashing with one multiplication a word.
pub(super) type QuickHash = BuildHasherDefault<Folder>;

#[derive(Default)]
pub(super) struct Folder(u64);

impl Hasher for Folder {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            // 2^64 over the golden ratio. Folding the product's halves mixes the low bits too.
            let product = u128::from(self.0 ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }
}
