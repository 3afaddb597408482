//! Each thread's [`BlockRunner`], which it keeps from stage to stage, and the memory of their caches.

use super::kernel::BlockRunner;
use crate::rule::Rule;
use crate::tree::store::{Purpose, Store};

/// The caches may take the memory limit over this, which fits in the part of that which is never given to nodes.
const MEMORY_SHARE: u64 = 64;

pub(crate) struct BlockRunners {
    rule: Rule,
    runners: Vec<BlockRunner>,
    set_aside: u64,
}

impl BlockRunners {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), runners: Vec::new(), set_aside: 0 }
    }

    pub fn for_threads(&mut self, threads: usize, store: &Store) -> &mut [BlockRunner] {
        self.runners.resize_with(threads.max(self.runners.len()), || BlockRunner::new(&self.rule));
        let each = store.resources().memory() / MEMORY_SHARE / self.runners.len() as u64;
        self.runners.iter_mut().for_each(|runner| runner.limit_to(each));
        &mut self.runners[..threads]
    }

    /// Counts what the caches have grown to. It may have to collect.
    pub fn account(&mut self, store: &mut Store) {
        let bytes = self.runners.iter().map(BlockRunner::bytes).sum();
        if std::mem::replace(&mut self.set_aside, bytes) != bytes
            && store.set_aside(Purpose::BlockCaches, bytes).is_err()
        {
            self.release(store);
        }
    }

    pub fn release(&mut self, store: &mut Store) {
        (self.runners, self.set_aside) = (Vec::new(), 0);
        store.take_back(Purpose::BlockCaches);
    }
}
