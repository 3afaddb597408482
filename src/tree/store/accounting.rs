//! What counts toward the memory limit besides the nodes, and the record of the most that was in use.

use std::sync::atomic::Ordering::Relaxed;

use super::Store;
use super::budget::{self, Budget, Counts};
use super::virtual_memory::trim_heap;
use crate::base::Stop;

/// What a part of the limit is set aside for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    /// The transitions of a rule file.
    Rule,
    /// The stack and the buffers of a jump through thousands of levels.
    Recursion,
    /// A flat method's tiles.
    Tiles,
    /// What the kernel remembers of blocks.
    BlockCaches,
}

/// The bytes for each [`Purpose`].
#[derive(Default)]
pub(super) struct SetAside([u64; 4]);

impl SetAside {
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl Store {
    /// The most memory that nodes, their indexes, what is set aside and the tables of an operation have taken.
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes.load(Relaxed).max(self.resident_bytes())
    }

    pub(super) fn note_peak(&self, tables: u64) {
        self.peak_bytes.fetch_max(self.resident_bytes() + tables, Relaxed);
    }

    /// It includes the room that a collection has made, which stays in memory until it is released.
    fn resident_bytes(&self) -> u64 {
        let resident = Counts { branches: self.branches.resident(), leaves: self.leaves.resident() };
        self.budget().bytes_in_use(resident, self.capacity()) + self.set_aside.total()
    }

    pub(super) fn bytes_of_nodes(&self) -> u64 {
        self.budget().bytes_in_use(self.lengths(), self.capacity())
    }

    /// Checks that a table of this size may be kept beside the nodes.
    pub fn fits_beside(&self, bytes: u64) -> Result<(), Stop> {
        let needed = self.bytes_of_nodes() + self.set_aside.0[Purpose::Rule as usize];
        if needed.saturating_add(bytes) > self.resources.memory() {
            return Err(Stop::Memory);
        }
        self.note_peak(bytes);
        Ok(())
    }

    /// Checks the tables of memos of an operation that will be [retried](Self::retrying) with more room.
    #[inline]
    pub fn fits_memos(&self, entries: usize) -> Result<(), Stop> {
        /// An entry of about 20 bytes, in a hash table at the moment when that doubles.
        const ENTRY_BYTES: u64 = 64;
        /// Fewer than this are not worth the arithmetic.
        const FEW: usize = 1024;
        let bytes = entries as u64 * ENTRY_BYTES;
        if entries < FEW {
            return Ok(());
        }
        if self.resident_bytes() + bytes > self.resources.memory() {
            return Err(Stop::Memory);
        }
        self.note_peak(bytes);
        Ok(())
    }

    /// Gives up some of the memory limit, in place of what it gave for that purpose before. It may have to collect.
    pub fn set_aside(&mut self, purpose: Purpose, bytes: u64) -> Result<(), Stop> {
        let others = self.set_aside.total() - self.set_aside.0[purpose as usize];
        self.shrink_to(self.whole_budget().less(others + bytes))?;
        self.note_peak(0);
        self.set_aside.0[purpose as usize] = bytes;
        Ok(())
    }

    /// Ends [`set_aside`](Self::set_aside), once that memory has been freed.
    pub fn take_back(&mut self, purpose: Purpose) {
        /// The share of the limit that is never given to nodes can absorb less than the limit over this.
        const NEGLIGIBLE: u64 = 32;
        self.note_peak(0);
        if std::mem::take(&mut self.set_aside.0[purpose as usize]) > self.resources.memory() / NEGLIGIBLE {
            trim_heap();
        }
    }

    /// Makes the tables fit a smaller budget, with room to work in.
    pub(super) fn shrink_to(&mut self, budget: Budget) -> Result<(), Stop> {
        if budget.load(self.capacity()) <= 1.0 {
            return Ok(());
        }
        if budget.shared_out(self.lengths()).is_none() {
            self.collect(&[], budget.share_of(self.budget()) * budget::QUOTA)?;
        }
        self.resize(budget.shared_out(self.lengths()).ok_or(Stop::Memory)?, false)
    }

    /// Gives back the room that a collection has made, and that of tables which are gone.
    pub(super) fn release_unused(&mut self) {
        self.branches.release_unused();
        self.leaves.release_unused();
        trim_heap();
    }

    /// Keeps only the roots, in tables that just hold them.
    pub(super) fn keep_only_roots(&mut self) -> Result<(), Stop> {
        self.forget_results()?;
        let (lengths, capacity) = (self.lengths(), self.capacity());
        let snug = |len: usize, capacity: usize, least: usize| (len + len / 8 + least).min(capacity);
        let branches = snug(lengths.branches, capacity.branches, Counts::INITIAL.branches);
        let leaves = snug(lengths.leaves, capacity.leaves, Counts::INITIAL.leaves);
        self.resize(Counts { branches, leaves }, false)
    }
}
