//! For a store that shares a memory limit with others.

use super::Store;
use super::budget::{Budget, Counts};
use crate::resources::Resources;

impl Store {
    /// The most memory that it can take without growing.
    pub fn footprint(&self) -> u64 {
        self.budget().cost(self.capacity()) + self.set_aside
    }

    /// Takes another limit. A store that cannot shrink to it stays as large as it is, and grows no more.
    pub fn limit_to(&mut self, resources: Resources) {
        self.close_annex();
        let _ = self.shrink_to(Budget::new(resources).less(self.set_aside));
        self.resources = resources;
    }

    /// Keeps only the roots, in tables that just hold them.
    pub fn slim(&mut self) {
        self.forget_dropped_roots();
        if self.slimmed == Some((self.lengths(), self.roots.len())) {
            return;
        }
        self.close_annex();
        // A table that cannot be resized stays valid at its old size.
        let _ = self.forget_results().and_then(|()| {
            let (lengths, capacity) = (self.lengths(), self.capacity());
            let snug = |len: usize, capacity: usize, least: usize| (len + len / 8 + least).min(capacity);
            let branches = snug(lengths.branches, capacity.branches, Counts::INITIAL.branches);
            self.resize(
                Counts { branches, leaves: snug(lengths.leaves, capacity.leaves, Counts::INITIAL.leaves) },
                false,
            )
        });
        self.slimmed = Some((self.lengths(), self.roots.len()));
    }
}
