//! The hash-consed nodes, their RESULTs and their memory.
//!
//! During a step, threads share the store through [`Writer`]s, and it neither grows nor moves. When
//! it is full they unwind, and their owner calls [`Store::make_room`] with the nodes that they had
//! in flight. Growth keeps every id. A collection renumbers them, and only a [`Root`] follows.

mod accounting;
mod bit_planes;
pub(crate) mod block;
mod budget;
mod collection_policy;
mod collector;
mod index;
mod leaf;
mod node;
mod node_table;
mod populations;
mod shrink;
mod streamlife_memos;
mod virtual_memory;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use crate::base::{Control, MayLackMemory, Resources, Stop};
pub(crate) use accounting::Purpose;
use accounting::SetAside;
pub(crate) use bit_planes::{MAX_PLANES, Stack};
pub(crate) use block::Block;
use budget::{Budget, Counts};
use collection_policy::CollectionPolicy;
#[cfg(feature = "view")]
pub(crate) use collector::Footprint;
pub(crate) use collector::Room;
pub(crate) use leaf::{BitBlock, Leaf, ones};
use node::{Branch, Memo};
pub(crate) use node::{NodeId, Quad, mix, quadrant};
use node_table::NodeTable;
use populations::Populations;
use streamlife_memos::PairTable;
pub(crate) use streamlife_memos::{Flowing, Pair};
pub(crate) use virtual_memory::prefetch;
pub(crate) use writer::{Full, Prefaulter, Reader, Writer};

/// Keeps a node alive, and follows it through collections.
#[derive(Clone, Debug)]
pub(crate) struct Root(Arc<AtomicU32>);

impl Root {
    pub fn node(&self) -> NodeId {
        NodeId(self.0.load(Ordering::Relaxed))
    }
}

pub(crate) struct Store {
    branches: NodeTable<Branch>,
    leaves: NodeTable<Leaf>,
    pair_table: Option<PairTable>,
    set_aside: SetAside,
    roots: Vec<Root>,
    resources: Resources,
    policy: CollectionPolicy,
    populations: Populations,
    collections: u64,
    shortages: u64,
    peak_bytes: AtomicU64,
    /// Lets a long operation on trees be stopped.
    control: Option<Control>,
    operations: u16,
    /// Its lengths and its number of roots when it was last slimmed.
    slimmed: Option<(Counts, usize)>,
}

impl Store {
    pub fn new(resources: Resources) -> Result<Self, Stop> {
        let capacity = Budget::new(resources).initial_capacity().ok_or(Stop::Memory)?;
        Ok(Self {
            branches: NodeTable::new(capacity.branches)?,
            leaves: NodeTable::new(capacity.leaves)?,
            pair_table: None,
            set_aside: SetAside::default(),
            roots: Vec::new(),
            resources,
            policy: CollectionPolicy::default(),
            populations: Populations::default(),
            collections: 0,
            shortages: 0,
            peak_bytes: AtomicU64::new(0),
            control: None,
            operations: 0,
            slimmed: None,
        })
    }

    pub fn resources(&self) -> Resources {
        self.resources
    }

    /// How many collections there have been. A table keyed by ids is stale once this changes.
    pub fn collections(&self) -> u64 {
        self.collections
    }

    /// How many of those were forced on a jump by the memory limit.
    pub fn shortages(&self) -> u64 {
        self.shortages
    }

    pub fn nodes(&self) -> u64 {
        (self.branches.len() + self.leaves.len() - 2) as u64
    }

    /// Fails if the control that it [obeys](Self::replace_control) says to stop.
    pub fn check(&self) -> Result<(), Stop> {
        self.control.as_ref().map_or(Ok(()), Control::check)
    }

    /// Makes the adding of nodes fail once `control` says to stop. Returns the one before.
    pub fn replace_control(&mut self, control: Option<Control>) -> Option<Control> {
        std::mem::replace(&mut self.control, control)
    }

    #[inline]
    pub fn children(&self, node: NodeId) -> Quad {
        debug_assert!(!node.is_leaf());
        self.branches.get(node).children
    }

    #[inline]
    pub fn leaf(&self, node: NodeId) -> &Leaf {
        debug_assert!(node.is_leaf() || node.is_empty());
        self.leaves.get(node)
    }

    /// Starts to load a node into the cache.
    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        if node.is_leaf() { self.leaves.prefetch(node) } else { self.branches.prefetch(node) }
    }

    /// The branch with these children. The store grows as needed, and never collects here.
    #[inline]
    pub fn join(&mut self, children: Quad) -> Result<NodeId, Stop> {
        self.count_operation()?;
        loop {
            match self.branches.intern(&children) {
                Some(node) => return Ok(node),
                None => self.grow()?,
            }
        }
    }

    #[inline]
    pub fn intern_leaf(&mut self, leaf: &Leaf) -> Result<NodeId, Stop> {
        self.count_operation()?;
        loop {
            match self.leaves.intern(leaf) {
                Some(node) => return Ok(node),
                None => self.grow()?,
            }
        }
    }

    /// Looks at the control whenever the count wraps round.
    #[inline]
    fn count_operation(&mut self) -> Result<(), Stop> {
        self.operations = self.operations.wrapping_add(1);
        if self.operations == 0 { self.check() } else { Ok(()) }
    }

    /// Does some work through a writer, whose batches are quicker. If that fills the store, grows it
    /// and does the work again.
    pub fn in_batches<T>(&mut self, mut work: impl FnMut(&mut Writer<'_>) -> Result<T, Full>) -> Result<T, Stop> {
        loop {
            let outcome = work(&mut self.writers(1)[0]);
            match outcome {
                Ok(value) => return Ok(value),
                Err(Full) => self.grow()?,
            }
        }
    }

    pub fn root(&mut self, node: NodeId) -> Root {
        if self.roots.len() == self.roots.capacity() {
            self.forget_dropped_roots();
            self.roots.reserve(self.roots.len());
        }
        let root = Root(Arc::new(AtomicU32::new(node.0)));
        self.roots.push(root.clone());
        root
    }

    fn forget_dropped_roots(&mut self) {
        self.roots.retain(|root| Arc::strong_count(&root.0) > 1);
    }

    /// Runs an operation that reads its inputs from roots. If memory runs out, collects and runs
    /// it again.
    pub fn retrying<T, E: MayLackMemory>(
        &mut self,
        mut operation: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        match operation(self) {
            Err(error) if error.is_lack_of_memory() => self.collect(&[], budget::QUOTA)?,
            outcome => return outcome,
        };
        self.release_unused();
        match operation(self) {
            Err(error) if error.is_lack_of_memory() => self.keep_only_roots()?,
            outcome => return outcome,
        }
        operation(self)
    }

    /// Collects, and keeps only the roots.
    pub fn forget_results(&mut self) -> Result<(), Stop> {
        self.collect(&[], 0.0).map(drop)
    }

    pub fn writers(&mut self, threads: usize) -> Vec<Writer<'_>> {
        let notes_reuse = self.collections > 0 || self.budget().load(self.capacity()) > 0.25;
        let pair_table = self.pair_table.as_ref().map(PairTable::view).unwrap_or_default();
        let inserters = self.branches.inserters(threads).zip(self.leaves.inserters(threads));
        inserters.map(|(branches, leaves)| Writer { branches, leaves, pair_table, notes_reuse }).collect()
    }

    /// Withdraws the claims that unwound threads left on these nodes.
    pub fn release_claims(&mut self, in_flight: &[NodeId]) {
        for &node in in_flight.iter().filter(|node| !node.is_leaf()) {
            let branch = self.branches.get(node);
            if branch.memo() == Memo::Claimed {
                branch.set_memo(Memo::Unknown);
            }
            if let Some(pair_table) = &self.pair_table {
                pair_table.view().release_claim(node);
            }
        }
    }

    /// Readies the store for layered steps. Branches then cost more, so it may have to collect.
    pub fn open_pair_table(&mut self) -> Result<(), Stop> {
        if self.pair_table.is_some() {
            return Ok(());
        }
        let budget = self.budget().with_pair_table();
        self.shrink_to(budget)?;
        self.pair_table = Some(PairTable::new(self.branches.len(), self.branches.capacity(), budget.reach().branches)?);
        Ok(())
    }

    /// Forgets all that layered steps have learned, and frees its memory.
    pub fn close_pair_table(&mut self) {
        self.note_peak(0);
        self.pair_table = None;
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        if !self.is_indexed() {
            return self.fill_indexes();
        }
        let capacity = self.budget().next_capacity(self.lengths(), self.capacity()).ok_or(Stop::Memory)?;
        self.resize(capacity, false)
    }

    /// Sets both capacities, and rebuilds the indexes that change, or both if they are `stale`.
    fn resize(&mut self, capacity: Counts, stale: bool) -> Result<(), Stop> {
        self.note_peak(0);
        let (old, reach) = (self.capacity(), self.budget().reach());
        // A pair table that cannot grow holds the branches back, and their index is rebuilt all the same.
        let used = self.branches.len();
        let pairs_fitted = self
            .pair_table
            .as_mut()
            .map_or(Ok(()), |pair_table| pair_table.fit(used, capacity.branches, reach.branches));
        let capacity = if pairs_fitted.is_ok() { capacity } else { old };
        let (branches, leaves) = (&mut self.branches, &mut self.leaves);
        let mut branches = || match stale || capacity.branches != old.branches {
            true => branches.resize(capacity.branches, reach.branches),
            false => Ok(()),
        };
        let mut leaves = || match stale || capacity.leaves != old.leaves {
            true => leaves.resize(capacity.leaves, reach.leaves),
            false => Ok(()),
        };
        // The table that shrinks goes first, so that the two never exceed the budget together.
        let resized = if capacity.leaves < old.leaves { leaves().and(branches()) } else { branches().and(leaves()) };
        self.fill_indexes().and(pairs_fitted).and(resized)
    }

    /// A store whose indexes were left unfinished by a stop can be read, and seems full.
    fn is_indexed(&self) -> bool {
        self.branches.is_indexed() && self.leaves.is_indexed()
    }

    fn fill_indexes(&mut self) -> Result<(), Stop> {
        self.branches.fill_index(self.resources.workers(), self.control.as_ref())?;
        self.leaves.fill_index(self.resources.workers(), self.control.as_ref())
    }

    fn budget(&self) -> Budget {
        self.whole_budget().less(self.set_aside.total())
    }

    fn whole_budget(&self) -> Budget {
        let budget = Budget::new(self.resources);
        if self.pair_table.is_some() { budget.with_pair_table() } else { budget }
    }

    fn lengths(&self) -> Counts {
        Counts { branches: self.branches.len(), leaves: self.leaves.len() }
    }

    fn capacity(&self) -> Counts {
        Counts { branches: self.branches.capacity(), leaves: self.leaves.capacity() }
    }
}
