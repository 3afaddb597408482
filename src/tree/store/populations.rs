//! The populations of some nodes, kept from one count to the next. A pattern that is counted at every generation has
//! mostly the nodes that it had before.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{NodeId, Store};

/// The table is emptied when it has this many entries, which take about 300 KiB.
const MOST_ENTRIES: usize = 14_000;

/// A collection must empty it, since the ids are then those of other nodes.
pub(super) type Populations = Mutex<FxHashMap<NodeId, u64>>;

impl Store {
    /// The cells of a node that is `height` levels above the leaves, and at most 2^31 cells wide. It gives up on one
    /// with more distinct parts than the table holds, or if another thread is using that.
    pub fn remembered_population(&self, node: NodeId, height: usize) -> Option<u64> {
        let mut known = self.populations.try_lock().ok()?;
        if known.len() > MOST_ENTRIES / 2 {
            known.clear();
        }
        self.count(&mut known, node, height)
    }

    fn count(&self, known: &mut FxHashMap<NodeId, u64>, node: NodeId, height: usize) -> Option<u64> {
        if node.is_empty() {
            return Some(0);
        }
        if height == 0 {
            return Some(self.occupied(node).population().into());
        }
        if let Some(&cells) = known.get(&node) {
            return Some(cells);
        }
        let cells =
            self.children(node).into_iter().map(|child| self.count(known, child, height - 1)).sum::<Option<u64>>()?;
        known.insert(node, cells);
        (known.len() < MOST_ENTRIES).then_some(cells)
    }
}
