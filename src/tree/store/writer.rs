//! A thread's access to the store during a step.

use super::Leaf;
use super::node::{Branch, Memo, NodeId, Quad};
use super::node_table::{Inserter, NodeTable};
use super::streamlife_memos::{Misses, PairTableView};
use super::virtual_memory::View;

/// The store has no room. Growing it and collecting it both need every writer to let go first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

/// Reads and adds nodes while other threads do the same. No method blocks.
pub(crate) struct Writer<'a> {
    pub(super) branches: Inserter<'a, Branch>,
    pub(super) leaves: Inserter<'a, Leaf>,
    /// It has no entries unless the pair table is open.
    pub pair_table: PairTableView<'a>,
    /// Whether a collection is near enough that it pays to record which RESULTs are reused.
    pub(super) notes_reuse: bool,
}

/// Reads nodes. It is small, so that a loop can hold it in registers.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    branches: View<'a, Branch>,
    leaves: View<'a, Leaf>,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn branch(self, node: NodeId) -> &'a Branch {
        self.branches.get(node.branch_position())
    }

    #[inline(always)]
    pub fn children(self, node: NodeId) -> Quad {
        self.branch(node).children
    }

    #[inline(always)]
    pub fn grandchildren(self, node: NodeId) -> [Quad; 4] {
        let [nw, ne, sw, se] = self.children(node);
        [self.children(nw), self.children(ne), self.children(sw), self.children(se)]
    }

    #[inline(always)]
    pub fn leaf(self, node: NodeId) -> &'a Leaf {
        self.leaves.get(node.position())
    }

    /// The children of a branch just above the leaves.
    #[inline(always)]
    pub fn leaves(self, node: NodeId) -> [&'a Leaf; 4] {
        let [nw, ne, sw, se] = self.children(node);
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    #[inline(always)]
    pub fn prefetch(self, node: NodeId) {
        self.branches.prefetch(node.branch_position());
    }

    #[inline(always)]
    pub fn prefetch_children(self, node: NodeId) {
        for child in self.children(node) {
            self.prefetch(child);
        }
    }

    #[inline(always)]
    pub fn prefetch_leaves(self, node: NodeId) {
        for child in self.children(node) {
            self.leaves.prefetch(child.position());
        }
    }

    #[inline(always)]
    pub fn result(self, node: NodeId) -> Option<NodeId> {
        let (result, missing) = self.branch(node).peek();
        (!missing).then_some(result)
    }

    #[inline(always)]
    pub fn set_result(self, node: NodeId, result: NodeId) {
        self.branch(node).set_memo(Memo::Known(result));
    }
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn reader(&self) -> Reader<'a> {
        Reader { branches: self.branches.arena(), leaves: self.leaves.arena() }
    }

    /// Fills in the RESULTs that are known, leaves the rest empty, and claims those that nobody has undertaken. The
    /// buffers are at least as long as `nodes`.
    #[inline(always)]
    pub fn look_up<'m>(
        &self,
        nodes: &[NodeId],
        results: &mut [NodeId],
        places: &'m mut [u32],
        claimed: &'m mut [NodeId],
    ) -> Misses<'m> {
        let reader = self.reader();
        if self.notes_reuse {
            nodes.iter().for_each(|&node| reader.branch(node).note_reuse());
        }
        // Most are known, and no branch predictor can tell which, so the first pass has no branch.
        let (mut misses, mut claims) = (0, 0);
        for (place, (&node, result)) in nodes.iter().zip(&mut *results).enumerate() {
            let missing;
            (*result, missing) = reader.branch(node).peek();
            places[misses] = place as u32;
            misses += usize::from(missing);
        }
        for &place in &places[..misses] {
            let node = nodes[place as usize];
            results[place as usize] = NodeId::EMPTY;
            if reader.branch(node).memo() == Memo::Unknown {
                reader.branch(node).set_memo(Memo::Claimed);
                claimed[claims] = node;
                claims += 1;
            }
        }
        Misses { places: &places[..misses], claimed: &claimed[..claims] }
    }

    /// The same for RESULTs as pairs, with a buffer of results for each layer.
    #[inline(always)]
    pub fn look_up_pairs<'m>(
        &self,
        nodes: &[NodeId],
        results: [&mut [NodeId]; 2],
        places: &'m mut [u32],
        claimed: &'m mut [NodeId],
    ) -> Misses<'m> {
        self.pair_table.look_up(nodes, results, places, claimed, self.notes_reuse)
    }

    /// Sets each of `nodes` to the branch with the corresponding children.
    pub fn join_all(&mut self, quads: &[Quad], nodes: &mut [NodeId]) -> Result<(), Full> {
        self.branches.intern_all(quads, nodes).map(drop).ok_or(Full)
    }

    /// The same for leaves. Returns how many were new.
    pub fn intern_leaves(&mut self, leaves: &[Leaf], nodes: &mut [NodeId]) -> Result<u64, Full> {
        self.leaves.intern_all(leaves, nodes).ok_or(Full)
    }

    pub fn prefaulter(&self) -> Prefaulter<'a> {
        Prefaulter { branches: self.branches.table(), leaves: self.leaves.table() }
    }
}

/// Work for an idle thread: taking the page faults that busy ones would meet.
#[derive(Clone, Copy)]
pub(crate) struct Prefaulter<'a> {
    branches: &'a NodeTable<Branch>,
    leaves: &'a NodeTable<Leaf>,
}

impl Prefaulter<'_> {
    /// Tells whether there was anything to do.
    pub fn commit_ahead(self) -> bool {
        self.branches.commit_ahead() || self.leaves.commit_ahead()
    }
}
