//! The lock-free index from a hash to a position in an arena: open addressing, linear probing.
//!
//! ```text
//!  31            k  k-1           0
//! +---------------+----------------+
//! |   hash tag    |    position    |     0 is a free slot; the arena holds under 2^k items
//! +---------------+----------------+
//! ```
//!
//! A slot is written once. An item is complete before its slot is published, and of two threads that
//! race with equal items, the loser finds the winner's in the very slot that it tried to take.

use std::sync::atomic::{AtomicU32, Ordering};

/// The operations on a slot, so that loom can check the very same probing code.
pub(super) trait Slot {
    fn load(&self, order: Ordering) -> u32;
    fn store(&self, entry: u32, order: Ordering);
    fn compare_exchange(&self, current: u32, new: u32, success: Ordering, failure: Ordering) -> Result<u32, u32>;
}

macro_rules! slot {
    ($atomic:ty) => {
        impl Slot for $atomic {
            #[inline(always)]
            fn load(&self, order: Ordering) -> u32 {
                self.load(order)
            }
            #[inline(always)]
            fn store(&self, entry: u32, order: Ordering) {
                self.store(entry, order)
            }
            #[inline(always)]
            fn compare_exchange(&self, old: u32, new: u32, success: Ordering, failure: Ordering) -> Result<u32, u32> {
                self.compare_exchange(old, new, success, failure)
            }
        }
    };
}

slot!(AtomicU32);

/// Whether other threads may be inserting too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Alone,
    Shared,
}

/// A view of an index that always has a free slot.
pub(super) struct Index<'a, S> {
    pub slots: &'a [S],
    /// The bits of an entry that hold the position.
    pub mask: u32,
}

/// Where a hash starts to probe, and its tag.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub home: u32,
    tag: u32,
}

/// The position of an interned item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interned {
    Found(u32),
    /// The draft has been published.
    Added(u32),
}

impl<S: Slot> Index<'_, S> {
    /// A home is never the last slot, so that [`guess`](Self::guess) can read the one after.
    #[inline(always)]
    pub fn probe(&self, hash: u64) -> Probe {
        Probe { home: (((hash >> 32) * (self.slots.len() as u64 - 1)) >> 32) as u32, tag: hash as u32 & !self.mask }
    }

    /// The position that the first two slots suggest, or 0 if their tags rule both out.
    #[inline(always)]
    pub fn guess(&self, Probe { home, tag }: Probe) -> u32 {
        let pair = &self.slots[home as usize..home as usize + 2];
        let position = (pair[0].load(Ordering::Acquire) ^ tag).min(pair[1].load(Ordering::Acquire) ^ tag);
        std::hint::select_unpredictable(position <= self.mask, position, 0)
    }

    /// Finds the item that `matches`. If there is none, `draft` writes one where no other thread can
    /// see it, and returns its position, or `None` if there is no room.
    #[inline(always)]
    pub fn intern(
        &self,
        Probe { home, tag }: Probe,
        access: Access,
        matches: impl Fn(u32) -> bool,
        mut draft: impl FnMut() -> Option<u32>,
    ) -> Option<Interned> {
        let mut at = home as usize;
        loop {
            let Some(slot) = self.slots.get(at) else {
                at = 0;
                continue;
            };
            let mut entry = slot.load(Ordering::Acquire);
            if entry == 0 {
                let position = draft()?;
                if access == Access::Alone {
                    slot.store(tag | position, Ordering::Release);
                    return Some(Interned::Added(position));
                }
                match slot.compare_exchange(0, tag | position, Ordering::Release, Ordering::Acquire) {
                    Ok(_) => return Some(Interned::Added(position)),
                    Err(winner) => entry = winner,
                }
            }
            if entry ^ tag <= self.mask && matches(entry ^ tag) {
                return Some(Interned::Found(entry ^ tag));
            }
            at += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use loom::cell::UnsafeCell;
    use loom::sync::Arc;

    use super::*;

    slot!(loom::sync::atomic::AtomicU32);

    /// Interns one key on each thread, all with one hash. loom fails on any unsynchronised read.
    fn race(keys: [u8; 3]) {
        loom::model(move || {
            let slots: Arc<[_; 4]> = Arc::new(std::array::from_fn(|_| loom::sync::atomic::AtomicU32::new(0)));
            let arena: Arc<[_; 4]> = Arc::new(std::array::from_fn(|_| UnsafeCell::new(0)));
            let intern = move |thread: usize| {
                let index = Index { slots: &slots[..], mask: 3 };
                // SAFETY: loom checks each access.
                let matches = |position: u32| arena[position as usize].with(|key| unsafe { *key }) == keys[thread];
                let draft = || {
                    // SAFETY: loom checks each access.
                    arena[thread + 1].with_mut(|key| unsafe { *key = keys[thread] });
                    Some(thread as u32 + 1)
                };
                let interned = index.intern(index.probe(u64::MAX), Access::Shared, matches, draft).unwrap();
                let (Interned::Found(position) | Interned::Added(position)) = interned;
                position
            };
            let others = [1, 2].map(|thread| {
                let intern = intern.clone();
                loom::thread::spawn(move || intern(thread))
            });
            let first = intern(0);
            let [second, third] = others.map(|thread| thread.join().unwrap());
            let positions = [first, second, third];
            for (a, b) in [(0, 1), (0, 2), (1, 2)] {
                assert_eq!(positions[a] == positions[b], keys[a] == keys[b]);
            }
        });
    }

    #[test]
    fn racing_threads_agree_on_equal_keys_and_keep_others_apart() {
        race([7, 7, 7]);
        race([7, 8, 7]);
        race([7, 8, 9]);
    }
}
