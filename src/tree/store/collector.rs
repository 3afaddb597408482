//! The collector: marks what must stay and the RESULTs most worth keeping, then slides them down.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use fixedbitset::{Block, FixedBitSet};

use super::budget::Counts;
use super::node::{Branch, Memo, NodeId, Record};
use super::node_table::CHECK_INTERVAL;
use super::streamlife_memos::{Flowing, PairTable};
use super::{Leaf, Store};
use crate::base::{Control, Stop};

/// Above this share of the budget, what a step has in flight leaves it too little to work in.
const CROWDED: f64 = 0.8;

/// How far past its deadline a collection may go.
const TOLERABLE_OVERRUN: Duration = Duration::from_millis(300);

/// What a step finds after asking for room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Room {
    /// It can go on, and has lost none of its unfinished work.
    Ample,
    /// Its unfinished work was too large, and is gone. A shorter step may fit.
    Crowded,
}

/// A set of positions that holds 0, the empty square.
fn only_the_empty_square(len: usize) -> FixedBitSet {
    FixedBitSet::with_capacity_and_blocks(len, [1])
}

/// The function from a member of a set to the number of members before it.
fn numbering(set: &FixedBitSet) -> impl Fn(usize) -> u32 {
    const BITS: usize = Block::BITS as usize;
    let blocks = set.as_slice();
    let before: Vec<u32> =
        blocks.iter().scan(0, |sum, block| Some(std::mem::replace(sum, *sum + block.count_ones()))).collect();
    move |position| before[position / BITS] + (blocks[position / BITS] & ((1 << (position % BITS)) - 1)).count_ones()
}

#[derive(Clone)]
struct Marks {
    branches: FixedBitSet,
    leaves: FixedBitSet,
    counts: Counts,
    stack: Vec<NodeId>,
    /// The count of branches at which to look at the control.
    next_check: usize,
}

impl Marks {
    fn new(lengths: Counts) -> Self {
        let counts = Counts { branches: 1, leaves: 1 };
        Self {
            branches: only_the_empty_square(lengths.branches),
            leaves: only_the_empty_square(lengths.leaves),
            counts,
            stack: Vec::new(),
            next_check: CHECK_INTERVAL,
        }
    }

    fn contains(&self, node: NodeId) -> bool {
        if node.is_leaf() { &self.leaves } else { &self.branches }.contains(node.position())
    }

    /// Marks a node and all its descendants.
    fn keep(&mut self, store: &Store, node: NodeId) -> Result<(), Stop> {
        self.visit(store, node);
        while let Some(branch) = self.stack.pop() {
            store.children(branch).into_iter().for_each(|child| self.visit(store, child));
            if self.counts.branches >= self.next_check {
                self.next_check += CHECK_INTERVAL;
                store.check()?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, store: &Store, node: NodeId) {
        if node.is_leaf() {
            self.counts.leaves += usize::from(!self.leaves.put(node.position()));
        } else if !node.is_tag() && !self.branches.put(node.position()) {
            self.counts.branches += 1;
            store.prefetch(node);
            self.stack.push(node);
        }
    }

    fn keep_with_result(&mut self, store: &Store, node: NodeId) -> Result<(), Stop> {
        self.keep(store, node)?;
        if node.is_leaf() {
            return Ok(());
        }
        if let Memo::Known(result) = store.branches.get(node).memo() {
            self.keep(store, result)?;
        }
        if let Some(pair_table) = store.pair_table.as_ref().map(PairTable::view) {
            pair_table.pair(node).into_iter().flatten().try_for_each(|layer| self.keep(store, layer))?;
            if let Flowing::Yes(flow) = pair_table.flowing(node) {
                self.keep(store, flow)?;
            }
        }
        Ok(())
    }
}

/// Adds up the memory that some nodes hold, with each counted once. It lasts until the store next changes.
#[cfg(feature = "view")]
pub(crate) struct Footprint(Marks);

#[cfg(feature = "view")]
impl Footprint {
    pub fn new(store: &Store) -> Self {
        Self(Marks::new(store.lengths()))
    }

    /// The bytes that a node and its descendants add.
    pub fn add(&mut self, store: &Store, node: NodeId) -> Result<u64, Stop> {
        let before = store.budget().cost(self.0.counts);
        self.0.keep(store, node)?;
        Ok(store.budget().cost(self.0.counts).saturating_sub(before))
    }
}

impl Store {
    /// Keeps the roots, the nodes in flight with their RESULTs, and other RESULTs up to `quota`, a
    /// share of the budget. A large collection can be stopped, except while the nodes are moving.
    pub(super) fn collect(&mut self, in_flight: &[NodeId], quota: f64) -> Result<Room, Stop> {
        let started = Instant::now();
        self.note_peak(0);
        self.forget_dropped_roots();
        self.reveal_sample();
        let mut rooted = Marks::new(self.lengths());
        self.roots.iter().try_for_each(|root| rooted.keep(self, root.node()))?;
        let mut marks = rooted.clone();
        in_flight.iter().try_for_each(|&node| marks.keep_with_result(self, node))?;
        let room = if self.budget().load(marks.counts) > CROWDED { Room::Crowded } else { Room::Ample };
        if room == Room::Crowded {
            marks = rooted;
        }
        self.keep_valuable_results(&mut marks, quota)?;
        // Moving the nodes takes up to half as long as marking them.
        let overrun = |left: Duration| (started.elapsed() / 2).saturating_sub(left);
        if self.control.as_ref().and_then(Control::time_left).is_some_and(|left| overrun(left) > TOLERABLE_OVERRUN) {
            return Err(Stop::Time);
        }
        self.compact(&marks);
        self.populations.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        self.collections += 1;
        let capacity = self.budget().next_capacity(self.lengths(), self.capacity());
        self.resize(capacity.unwrap_or(self.capacity()), true).map(|()| room)
    }

    /// RESULTs that have been reused come first, since most are never wanted twice. Among equals the
    /// higher node comes first, as it costs more to compute again, and then the newer.
    fn keep_valuable_results(&self, marks: &mut Marks, quota: f64) -> Result<(), Stop> {
        if quota == 0.0 {
            return Ok(());
        }
        let ranks = self.ranks()?;
        let mut present = [false; 256];
        ranks.iter().for_each(|&rank| present[usize::from(rank)] = true);
        for rank in (1..=u8::MAX).rev().filter(|&rank| present[usize::from(rank)]) {
            for position in memchr::memrchr_iter(rank, &ranks) {
                if self.budget().load(marks.counts) >= quota {
                    return Ok(());
                }
                marks.keep_with_result(self, Branch::id(position as u32))?;
            }
        }
        Ok(())
    }

    /// For each branch, 0 if it has no RESULT, or its height above the leaves, plus 128 if its RESULT
    /// has been reused. A child made by another thread may come later, so heights are estimates.
    fn ranks(&self) -> Result<Vec<u8>, Stop> {
        let check = |position: usize| if position.is_multiple_of(CHECK_INTERVAL) { self.check() } else { Ok(()) };
        let branch = |position: usize| self.branches.get(Branch::id(position as u32));
        let mut ranks = vec![0u8; self.branches.len()];
        for position in 1..ranks.len() {
            check(position)?;
            let below = branch(position).children.into_iter().filter(|child| !child.is_leaf() && !child.is_tag());
            ranks[position] = below.map(|child| ranks[child.position()]).max().unwrap_or(0).min(126) + 1;
        }
        for (position, rank) in ranks.iter_mut().enumerate().skip(1) {
            check(position)?;
            *rank = self.reuse_of(Branch::id(position as u32)).map_or(0, |reused| *rank + 128 * u8::from(reused));
        }
        Ok(ranks)
    }

    /// Whether a branch has a RESULT, plain or as a pair, that has been reused. `None` if it has neither.
    fn reuse_of(&self, node: NodeId) -> Option<bool> {
        let (branch, pair_table) = (self.branches.get(node), self.pair_table.as_ref().map(PairTable::view));
        let plain = matches!(branch.memo(), Memo::Known(_)).then(|| branch.was_reused());
        plain.max(pair_table.and_then(|pair_table| pair_table.pair(node).map(|_| pair_table.was_reused(node))))
    }

    /// Slides the marked nodes down, in order, and renumbers every reference to them.
    fn compact(&mut self, marks: &Marks) {
        let (branch_number, leaf_number) = (numbering(&marks.branches), numbering(&marks.leaves));
        let renumber = |node: NodeId| match node {
            _ if node.is_tag() => node,
            _ if node.is_leaf() => Leaf::id(leaf_number(node.position())),
            _ => Branch::id(branch_number(node.position())),
        };
        let branches = self.branches.items_mut();
        for (to, from) in marks.branches.ones().enumerate() {
            let moved = Branch::new(&branches[from].children.map(renumber));
            if let Memo::Known(result) = branches[from].memo()
                && marks.contains(result)
            {
                moved.set_memo(Memo::Known(renumber(result)));
            }
            branches[to] = moved;
        }
        if let Some(pair_table) = &mut self.pair_table {
            slide_pair_table(pair_table, marks, renumber);
            pair_table.clear(marks.counts.branches..branches.len());
        }
        let leaves = self.leaves.items_mut();
        for (to, from) in marks.leaves.ones().enumerate() {
            leaves[to] = leaves[from];
        }
        self.branches.truncate(marks.counts.branches);
        self.leaves.truncate(marks.counts.leaves);
        for root in &self.roots {
            root.0.store(renumber(root.node()).0, Ordering::Relaxed);
        }
    }
}

/// Moves each marked branch's entries with it, and forgets those that name a node which is gone.
fn slide_pair_table(pair_table: &PairTable, marks: &Marks, renumber: impl Fn(NodeId) -> NodeId) {
    let pair_table = pair_table.view();
    for (to, from) in marks.branches.ones().enumerate() {
        let (to, from) = (Branch::id(to as u32), Branch::id(from as u32));
        match pair_table.pair(from).filter(|pair| pair.iter().all(|&layer| marks.contains(layer))) {
            Some(pair) => pair_table.set_pair(to, pair.map(&renumber)),
            None => pair_table.forget_pair(to),
        }
        let flowing = match pair_table.flowing(from) {
            Flowing::Yes(flow) if marks.contains(flow) => Flowing::Yes(renumber(flow)),
            Flowing::Yes(_) => Flowing::Unknown,
            other => other,
        };
        pair_table.set_flowing(to, flowing);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Resources;

    #[test]
    fn a_stop_while_marking_or_indexing_leaves_the_store_whole() {
        let mut store = Store::new(Resources::default().with_threads(1)).unwrap();
        let chain = |store: &mut Store| {
            (0..CHECK_INTERVAL + 9)
                .fold(NodeId::EMPTY, |below, _| store.join([below, NodeId::tag(1), below, below]).unwrap())
        };
        let top = chain(&mut store);
        let (root, nodes, control) = (store.root(top), store.nodes(), Control::new());
        control.cancel();
        store.replace_control(Some(control));
        assert_eq!((store.forget_results(), store.collections()), (Err(Stop::Cancel), 0));
        assert_eq!((store.resize(store.capacity(), true), store.is_indexed()), (Err(Stop::Cancel), false));
        store.replace_control(None);
        assert_eq!((chain(&mut store), store.nodes()), (root.node(), nodes));
    }
}
