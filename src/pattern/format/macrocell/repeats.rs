//! Finds the keys that occur more than once, in a few bits for each of those that do not.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

/// With this many, and [`MARKS`] for each key, about one key in a hundred is wrongly taken for a repeat.
const BITS_PER_KEY: usize = 10;
const MARKS: u32 = 4;

/// Holds every key that occurred twice, and a few others.
pub(super) struct Repeats(FxHashSet<u32>);

/// A Bloom filter of the keys so far, with all the marks of a key in one word.
pub(super) struct BloomFilter {
    seen: Vec<u64>,
    repeats: Repeats,
}

fn hash(key: impl Hash) -> u64 {
    // Sparse bitmaps need more mixing than a hash table does.
    let hash = FxBuildHasher.hash_one(key);
    FxBuildHasher.hash_one(hash ^ hash >> 29)
}

impl BloomFilter {
    pub fn new(keys: usize) -> Self {
        Self { seen: vec![0; keys * BITS_PER_KEY / 64 + 1], repeats: Repeats(FxHashSet::default()) }
    }

    pub fn add(&mut self, key: impl Hash) {
        let hash = hash(key);
        let marks = (0..MARKS).fold(0, |marks, mark| marks | 1 << (hash >> (6 * mark) & 63));
        let place = (u128::from(hash) * self.seen.len() as u128) >> 64;
        let word = &mut self.seen[place as usize];
        if *word & marks == marks {
            self.repeats.0.insert(hash as u32);
        }
        *word |= marks;
    }

    pub fn finish(self) -> Repeats {
        self.repeats
    }
}

impl Repeats {
    pub fn holds(&self, key: impl Hash) -> bool {
        self.0.contains(&(hash(key) as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_repeat_is_held_and_few_others_are() {
        let mut filter = BloomFilter::new(101_000);
        (0..100_000u64).chain(0..1000).for_each(|key| filter.add(key << 20));
        let repeats = filter.finish();
        assert!((0..1000u64).all(|key| repeats.holds(key << 20)));
        assert!((1000..100_000u64).filter(|key| repeats.holds(key << 20)).count() < 2000);
    }
}
