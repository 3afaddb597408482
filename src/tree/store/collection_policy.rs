//! Keeps a store from growing while its old RESULTs are of no use.
//!
//! Noting every reuse would slow every lookup. So whenever the store has been full, it hides a sample
//! of its RESULTs. Those that are known again by the next time were wanted, and computed afresh.

use super::budget::{self, Counts};
use super::collector::Room;
use super::node::{Branch, Memo, NodeId, Record};
use super::{Leaf, Store};
use crate::base::Stop;

/// A store this small always grows, since collecting it would save next to nothing.
const SMALL: u64 = 3 << 20;
/// The branches looked at for a sample, unless that would be more than one in [`DENSEST_SAMPLE`].
const SAMPLE: usize = 2048;
const DENSEST_SAMPLE: usize = 32;
const SMALLEST_SAMPLE: usize = 100;
/// Chaos wants under one in twenty of its old RESULTs again, and engineered patterns mostly over a fifth.
const USEFUL_SHARE: f64 = 0.055;
/// Stages so small that this many fit in the store would gain little from a larger one, whatever they reuse.
const MANY_STAGES: u64 = 2048;
/// The share of the memory in use that an early collection may fill with what it keeps by choice.
const QUOTA: f64 = 0.2;
/// A cycle too long for the store would look like chaos, so a stage grows it after this many collections.
const PATIENCE: u32 = 16;

#[derive(Default)]
pub(super) struct CollectionPolicy {
    /// Nodes and their hidden RESULTs.
    hidden: Vec<(NodeId, NodeId)>,
    /// Early collections since the stage began, or the store grew.
    collections: u32,
    /// The stages since the store was last full, and those carried over.
    stages: u64,
    /// The lengths when the stage began.
    lengths: Counts,
}

impl Store {
    /// Makes room for a jump that has found the store full. Collects if the old RESULTs are idle or
    /// the budget is spent, and grows otherwise.
    pub fn make_room(&mut self, in_flight: &[NodeId]) -> Result<Room, Stop> {
        if !self.is_indexed() {
            return self.fill_indexes().map(|()| Room::Ample);
        }
        match self.grow_or_shed(in_flight) {
            Err(Stop::Memory) => {
                self.shortages += 1;
                self.collect(in_flight, budget::QUOTA)
            }
            outcome => outcome,
        }
    }

    /// Readies the store for a stage. Operations on trees grow it without asking, so if another small
    /// stage like the last would fill it, this makes room beforehand.
    pub fn tidy(&mut self) {
        let (before, now, capacity) = (self.policy.lengths, self.lengths(), self.capacity());
        let will_fill = |before: usize, now: usize, capacity: usize| {
            let room = capacity - now;
            room <= capacity / 4 && room < (capacity / 16).max(2 * now.saturating_sub(before))
        };
        (self.policy.collections, self.policy.stages) = (0, self.policy.stages + 1);
        if will_fill(before.branches, now.branches, capacity.branches)
            || will_fill(before.leaves, now.leaves, capacity.leaves)
        {
            // At the limit it is soon enough to collect when the room is needed.
            let _ = self.grow_or_shed(&[]);
        }
        self.policy.lengths = self.lengths();
    }

    /// Fails if it should grow and cannot.
    fn grow_or_shed(&mut self, in_flight: &[NodeId]) -> Result<Room, Stop> {
        // With too few to go by, the store is idle if it has next to no RESULTs, as after tiles.
        let is_idle = match self.reveal_sample() {
            Some(wanted) => wanted < USEFUL_SHARE && self.is_mostly_leaves(),
            None => in_flight.is_empty() && self.sample().count() < SMALLEST_SAMPLE,
        };
        let is_ample = self.policy.stages >= MANY_STAGES;
        // Half of a long life carries over, so that one burst of larger stages does not grow the store.
        self.policy.stages = if is_ample { self.policy.stages / 2 } else { 0 };
        if (is_idle || is_ample) && self.bytes_of_nodes() >= SMALL && self.policy.collections < PATIENCE {
            self.policy.collections += 1;
            return self.shed(in_flight);
        }
        self.grow()?;
        (self.policy.collections, self.policy.stages) = (0, 0);
        self.hide_sample(in_flight.to_vec());
        Ok(Room::Ample)
    }

    /// Such a store is shallow, as chaos is. In a deep one, the few RESULTs that are wanted again each
    /// stand on thousands that are not, and cost all of those to compute afresh.
    fn is_mostly_leaves(&self) -> bool {
        let Counts { branches, leaves } = self.lengths();
        leaves * Leaf::BYTES > branches * Branch::BYTES
    }

    /// Collects, and keeps less than there is room for.
    fn shed(&mut self, in_flight: &[NodeId]) -> Result<Room, Stop> {
        let roots: Vec<_> = in_flight.iter().filter(|node| !node.is_empty()).map(|&node| self.root(node)).collect();
        let room = self.collect(in_flight, QUOTA * self.budget().load(self.lengths()))?;
        self.hide_sample(roots.iter().map(|root| root.node()).collect());
        Ok(room)
    }

    /// The RESULTs of nodes in flight are the way back to unfinished work, and are left alone.
    fn hide_sample(&mut self, mut in_flight: Vec<NodeId>) {
        in_flight.sort_unstable();
        self.policy.hidden = self.sample().filter(|(node, _)| in_flight.binary_search(node).is_err()).collect();
        self.policy.hidden.iter().for_each(|&(node, _)| self.branches.get(node).set_memo(Memo::Unknown));
    }

    /// Some nodes of all ages, with their RESULTs.
    fn sample(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let len = self.branches.len();
        // An odd stride does not keep step with batches.
        let nodes =
            (1..len).step_by((len / SAMPLE).max(DENSEST_SAMPLE) | 1).map(|position| Branch::id(position as u32));
        nodes.filter_map(|node| {
            if let Memo::Known(result) = self.branches.get(node).memo() { Some((node, result)) } else { None }
        })
    }

    /// Puts the hidden RESULTs back, and tells what share of them was wanted meanwhile, if there were enough.
    pub(super) fn reveal_sample(&mut self) -> Option<f64> {
        let (hidden, mut wanted) = (std::mem::take(&mut self.policy.hidden), 0);
        for &(node, result) in &hidden {
            match self.branches.get(node).memo() {
                Memo::Known(_) => wanted += 1,
                Memo::Unknown | Memo::Claimed => self.branches.get(node).set_memo(Memo::Known(result)),
            }
        }
        (hidden.len() >= SMALLEST_SAMPLE).then(|| f64::from(wanted) / hidden.len() as f64)
    }
}
