//! Hash-consing for one kind of node: an arena in order of creation, and an index into it.
//!
//! Position 0 holds the blank key, which is never indexed. Threads take positions in allotments,
//! and blank the ones that they do not use.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use super::index::{Access, Index, Interned, Probe};
use super::node::{NodeId, Record, SLOTS_PER_ITEM};
use super::virtual_memory::{Region, View};
use crate::base::{Control, Stop};

/// Keys are interned this many at a time, so that each can have a bit in a word.
const CHUNK: usize = 64;
/// Long passes over a table look at their control after this many items, which take some hundredths of a second.
pub(super) const CHECK_INTERVAL: usize = 1 << 21;

/// Keeps a counter that threads write off the cache lines that they only read.
#[repr(align(128))]
struct CachePadded(AtomicUsize);

pub(super) struct NodeTable<R> {
    arena: Region<R>,
    index: Region<AtomicU32>,
    mask: u32,
    capacity: usize,
    /// The positions handed out. It runs past `capacity` when threads find the arena full.
    allotted: CachePadded,
    /// The positions that are known to be backed by memory.
    committed: CachePadded,
    /// The most items that it has held since their memory was last given back.
    high_water: usize,
    /// The items that are missing from the index, whose rebuilding was stopped. Until there are none, it counts as full.
    unindexed: Range<usize>,
}

/// One thread's right to add to a table.
pub(super) struct Inserter<'a, R: Record> {
    table: &'a NodeTable<R>,
    access: Access,
    /// Positions that only this thread may write.
    allotment: Range<usize>,
    allotment_size: usize,
    probes: [Probe; CHUNK],
}

impl<R: Record> NodeTable<R> {
    pub fn new(capacity: usize) -> Result<Self, Stop> {
        Ok(Self {
            arena: Region::new(capacity)?,
            index: Region::new(SLOTS_PER_ITEM * capacity)?,
            mask: capacity.next_power_of_two() as u32 - 1,
            capacity,
            allotted: CachePadded(AtomicUsize::new(1)),
            committed: CachePadded(AtomicUsize::new(0)),
            high_water: 0,
            unindexed: 0..0,
        })
    }

    pub fn len(&self) -> usize {
        self.allotted.0.load(Ordering::Relaxed).min(self.capacity)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The item that an id names. Ids come only from `intern`, so it has been published.
    #[inline(always)]
    pub fn get(&self, id: NodeId) -> &R {
        self.arena.view().get(id.position())
    }

    #[inline(always)]
    pub fn prefetch(&self, id: NodeId) {
        self.arena.view().prefetch(id.position());
    }

    pub fn items_mut(&mut self) -> &mut [R] {
        let len = self.len();
        &mut self.arena.as_mut_slice()[..len]
    }

    /// Forgets the items from `len` on. The index is wrong until [`resize`](Self::resize).
    pub fn truncate(&mut self, len: usize) {
        self.high_water = self.resident();
        self.set_len(len);
    }

    fn set_len(&mut self, len: usize) {
        *self.allotted.0.get_mut() = len;
    }

    /// The positions that take memory, in use or not.
    pub fn resident(&self) -> usize {
        self.high_water.clamp(self.len(), self.capacity)
    }

    /// Gives back the memory of the positions that are not in use.
    pub fn release_unused(&mut self) {
        self.arena.release_from(self.len());
        (self.high_water, *self.committed.0.get_mut()) = (0, 0);
    }

    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty()
    }

    #[inline(always)]
    fn index(&self) -> Index<'_, AtomicU32> {
        // SAFETY: slots change only through their atomic operations.
        Index { slots: unsafe { self.index.as_slice() }, mask: self.mask }
    }

    /// Interns one key, unless that needs room and there is none.
    #[inline]
    pub fn intern(&mut self, key: &R::Key) -> Option<NodeId> {
        if R::is_blank(key) {
            return Some(NodeId::EMPTY);
        }
        let len = self.len();
        let draft = || {
            let has_room = len < self.capacity && self.is_indexed();
            // SAFETY: the position is unused, and the table is borrowed exclusively.
            has_room.then(|| unsafe { self.arena.view().write(len, R::new(key)) }).map(|()| len as u32)
        };
        let (index, matches) = (self.index(), |at| R::equal(self.arena.view().get(at as usize).key(), key));
        let (Interned::Found(position) | Interned::Added(position)) =
            index.intern(index.probe(R::hash(key)), Access::Alone, matches, draft)?;
        self.set_len(len.max(position as usize + 1));
        Some(R::id(position))
    }

    /// An inserter for each thread.
    pub fn inserters(&mut self, threads: usize) -> impl Iterator<Item = Inserter<'_, R>> {
        self.set_len(self.len());
        let table = &*self;
        let access = if threads == 1 { Access::Alone } else { Access::Shared };
        let allotment_size = (table.capacity / (16 * threads)).clamp(1, (32 << 10) / size_of::<R>());
        (0..threads).map(move |_| Inserter {
            table,
            access,
            allotment: 0..0,
            allotment_size,
            probes: [Probe::default(); CHUNK],
        })
    }

    #[cold]
    fn allot(&self, size: usize) -> Option<Range<usize>> {
        if !self.is_indexed() {
            return None;
        }
        // These positions may have been handed back with a draft in them, which must not overwrite this thread's items.
        let start = self.allotted.0.fetch_add(size, Ordering::Acquire);
        (start < self.capacity).then(|| start..self.capacity.min(start + size))
    }

    /// Commits the memory that inserters will reach soon, and tells whether there was any.
    pub fn commit_ahead(&self) -> bool {
        let stride = (2 << 20) / size_of::<R>();
        let (len, committed) = (self.len(), self.committed.0.load(Ordering::Relaxed));
        let ahead = committed.max(len)..(len + 2 * stride).min(self.capacity);
        let claim = || self.committed.0.compare_exchange(committed, ahead.end, Ordering::Relaxed, Ordering::Relaxed);
        let claimed = ahead.len() >= stride && claim().is_ok();
        if claimed {
            self.arena.commit(ahead);
        }
        claimed
    }

    /// Sets the capacity, which must be at least the length, and empties the index until [`fill_index`](Self::fill_index).
    /// `reach` is the most that the capacity may later become. A failure leaves the capacity as it was.
    pub fn resize(&mut self, capacity: usize, reach: usize) -> Result<(), Stop> {
        self.set_len(self.len());
        self.unindexed = 0..self.len();
        self.reserve(capacity, reach).inspect_err(|_| self.index.as_mut_slice().fill_with(AtomicU32::default))
    }

    /// Indexes the items that are missing. After a stop, the same call goes on.
    pub fn fill_index(&mut self, threads: usize, control: Option<&Control>) -> Result<(), Stop> {
        while !self.is_indexed() {
            let Range { start: first, end } = self.unindexed;
            let end = end.min(first + threads * CHECK_INTERVAL);
            let share = (end - first).div_ceil(threads).max(1 << 15);
            let access = if first + share >= end { Access::Alone } else { Access::Shared };
            let table = &*self;
            std::thread::scope(|scope| {
                for start in (first + share..end).step_by(share) {
                    let reindex = move || table.reindex(start..end.min(start + share), access);
                    if std::thread::Builder::new().spawn_scoped(scope, reindex).is_err() {
                        reindex();
                    }
                }
                table.reindex(first..end.min(first + share), access);
            });
            self.unindexed.start = end;
            control.filter(|_| !self.is_indexed()).map_or(Ok(()), Control::check)?;
        }
        Ok(())
    }

    /// Makes room in the arena, and replaces the index with an empty one.
    fn reserve(&mut self, capacity: usize, reach: usize) -> Result<(), Stop> {
        if capacity == self.capacity {
            // Clearing costs far less than fresh pages would.
            self.index.as_mut_slice().fill_with(AtomicU32::default);
            return Ok(());
        }
        let (index, len) = (Region::new(SLOTS_PER_ITEM * capacity)?, self.len());
        self.arena.fit(len, capacity, reach)?;
        (self.index, self.mask, self.capacity) = (index, capacity.next_power_of_two() as u32 - 1, capacity);
        (self.high_water, *self.committed.0.get_mut()) = (self.high_water.min(capacity), 0);
        Ok(())
    }

    fn reindex(&self, positions: Range<usize>, access: Access) {
        const BATCH: usize = 64;
        let index = self.index();
        let mut probes = [Probe::default(); BATCH];
        let arena = self.arena.view();
        for start in positions.clone().step_by(BATCH) {
            let batch = start..positions.end.min(start + BATCH);
            for (position, probe) in batch.clone().zip(&mut probes) {
                *probe = index.probe(R::hash(arena.get(position).key()));
                self.index.view().prefetch(probe.home as usize);
            }
            for (position, &probe) in batch.zip(&probes).filter(|&(at, _)| !R::is_blank(arena.get(at).key())) {
                index.intern(probe, access, |_| false, || Some(position as u32));
            }
        }
    }
}

impl<'a, R: Record> Inserter<'a, R> {
    #[inline(always)]
    pub fn arena(&self) -> View<'a, R> {
        self.table.arena.view()
    }

    pub fn table(&self) -> &'a NodeTable<R> {
        self.table
    }

    /// Interns a batch, and returns how many were new.
    #[inline(always)]
    pub fn intern_all(&mut self, keys: &[R::Key], ids: &mut [NodeId]) -> Option<u64> {
        let mut added = 0;
        for (keys, ids) in keys.chunks(CHUNK).zip(ids.chunks_mut(CHUNK)) {
            added += self.intern_chunk(keys, &mut ids[..keys.len()])?;
        }
        Some(added)
    }

    /// Goes in passes, so that cache misses overlap: one fetches the slots, one fetches the items which
    /// they suggest, and one compares those. Most keys end there, with no branch on what they hold.
    #[inline(always)]
    fn intern_chunk(&mut self, keys: &[R::Key], ids: &mut [NodeId]) -> Option<u64> {
        let (table, access) = (self.table, self.access);
        let (index, slots, arena) = (table.index(), table.index.view(), table.arena.view());
        let probes = &mut self.probes[..keys.len()];
        for (key, probe) in keys.iter().zip(&mut *probes) {
            *probe = index.probe(R::hash(key));
            slots.prefetch(probe.home as usize);
        }
        for (&probe, id) in probes.iter().zip(&mut *ids) {
            let guess = index.guess(probe);
            arena.prefetch(guess as usize);
            *id = R::id(guess);
        }
        let mut unsettled = 0u64;
        for (key, id) in keys.iter().zip(&*ids).rev() {
            unsettled = unsettled << 1 | u64::from(!R::equal(arena.get(R::position(*id)).key(), key));
        }
        let (allotment, mut added) = (&mut self.allotment, 0);
        while unsettled != 0 {
            let place = unsettled.trailing_zeros() as usize;
            unsettled &= unsettled - 1;
            let key = &keys[place];
            if R::is_blank(key) {
                ids[place] = NodeId::EMPTY;
                continue;
            }
            let draft = || {
                if allotment.start == allotment.end {
                    *allotment = table.allot(self.allotment_size)?;
                }
                // SAFETY: the position is this thread's, and has not been published.
                unsafe { arena.write(allotment.start, R::new(key)) };
                Some(allotment.start as u32)
            };
            let matches = |at| R::equal(arena.get(at as usize).key(), key);
            ids[place] = R::id(match index.intern(probes[place], access, matches, draft)? {
                Interned::Found(position) => position,
                Interned::Added(position) => {
                    (allotment.start, added) = (allotment.start + 1, added + 1);
                    position
                }
            });
        }
        Some(added)
    }
}

impl<R: Record> Drop for Inserter<'_, R> {
    fn drop(&mut self) {
        let Range { start, end } = self.allotment;
        if self.table.allotted.0.compare_exchange(end, start, Ordering::Release, Ordering::Relaxed).is_err() {
            for position in start..end {
                // SAFETY: the position is this thread's, and has not been published.
                unsafe { self.table.arena.view().write(position, R::new(&R::BLANK)) };
            }
        }
    }
}
