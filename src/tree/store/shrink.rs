//! For a store that shares a memory limit with others.

use super::Store;
use super::budget::Budget;
use crate::base::Resources;

impl Store {
    /// The most memory that it can take without growing.
    pub fn footprint(&self) -> u64 {
        self.budget().cost(self.capacity()) + self.set_aside.total()
    }

    /// Takes another limit. A store that cannot shrink to it stays as large as it is, and grows no more.
    pub fn limit_to(&mut self, resources: Resources) {
        self.close_pair_table();
        let _ = self.shrink_to(Budget::new(resources).less(self.set_aside.total()));
        self.resources = resources;
    }

    /// Keeps only the roots, in tables that just hold them.
    pub fn slim(&mut self) {
        self.forget_dropped_roots();
        if self.slimmed == Some((self.lengths(), self.roots.len())) {
            return;
        }
        self.close_pair_table();
        // A table that cannot be resized stays valid at its old size.
        let _ = self.keep_only_roots();
        self.slimmed = Some((self.lengths(), self.roots.len()));
    }
}
