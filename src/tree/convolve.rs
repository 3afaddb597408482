//! The convolution of two trees: a copy of one at each cell of the other.
//!
//! That of two squares is twice their size. It is the union of the sixteen convolutions of their
//! quadrants, each placed at the sum of the two positions. So the cost follows the pairs of distinct nodes.

use rustc_hash::FxHashMap;

use super::set_operations::{Merge, SetOperation};
use super::store::quadrant::{ALL, at, column, row};
use super::store::{Leaf, NodeId, Quad, Store};
use super::{EMPTY, Level, ROW_OFFSET, Tree, with_stack};
use crate::base::{Offset, Rect, Stop};

struct Convolution {
    union: Merge,
    memo: FxHashMap<(NodeId, NodeId), Quad>,
}

fn of_leaves(a: &Leaf, b: &Leaf) -> [Leaf; 4] {
    let (sparse, dense) = if a.population() < b.population() { (a, b) } else { (b, a) };
    let dense: [u64; Leaf::SIDE] = std::array::from_fn(|y| dense.row(y).into());
    let mut rows = [0u64; 2 * Leaf::SIDE];
    for (x, y) in sparse.cells() {
        rows[y..].iter_mut().zip(dense).for_each(|(sum, cells)| *sum |= cells << x);
    }
    ALL.map(|quadrant| {
        Leaf::from_rows(|y| (rows[Leaf::SIDE * row(quadrant) + y] >> (Leaf::SIDE * column(quadrant))) as u32)
    })
}

impl Convolution {
    /// The quadrants of the answer, which have the same level as `a` and `b`.
    fn of(&mut self, store: &mut Store, a: NodeId, b: NodeId, level: Level) -> Result<Quad, Stop> {
        if a.is_empty() || b.is_empty() {
            return Ok([EMPTY; 4]);
        }
        let pair = (a.min(b), a.max(b));
        if let Some(&known) = self.memo.get(&pair) {
            return Ok(known);
        }
        let mut quadrants = [EMPTY; 4];
        if level == Level::LEAF {
            store.check()?;
            for (quadrant, leaf) in quadrants.iter_mut().zip(of_leaves(&store.occupied(a), &store.occupied(b))) {
                *quadrant = store.intern_leaf(&leaf)?;
            }
        } else {
            for (quadrant, children) in
                quadrants.iter_mut().zip(with_stack(level, || self.of_branches(store, a, b, level))?)
            {
                *quadrant = store.join(children)?;
            }
        }
        self.memo.insert(pair, quadrants);
        store.fits_memos(self.memo.len() + self.union.len())?;
        Ok(quadrants)
    }

    /// The sixteen grandchildren of the answer.
    fn of_branches(&mut self, store: &mut Store, a: NodeId, b: NodeId, level: Level) -> Result<[Quad; 4], Stop> {
        let (ours, theirs, mut grandchildren) = (store.children(a), store.children(b), [[EMPTY; 4]; 4]);
        for (i, j) in ALL.into_iter().flat_map(|i| ALL.map(|j| (i, j))) {
            let part = self.of(store, ours[i], theirs[j], level.below())?;
            for k in ALL {
                let (x, y) = (column(i) + column(j) + column(k), row(i) + row(j) + row(k));
                let sum = &mut grandchildren[at(x / 2, y / 2)][at(x % 2, y % 2)];
                *sum = self.union.of(store, *sum, part[k], level.below())?;
            }
        }
        Ok(grandchildren)
    }
}

impl Tree {
    /// A copy of `other`, which should be the one with fewer nodes, at each cell of this. Where copies overlap,
    /// a cell has the highest of its states.
    pub fn convolved(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        let states = other.populations(store);
        if states.iter().all(|&(state, _)| state == 1) {
            return self.sums(store, other);
        }
        states.into_iter().try_fold(Self::empty(store), |lower, (state, _)| {
            let cells = other.cells_in(store, state)?;
            let copies = self.sums(store, &cells)?.all_in(store, state)?;
            lower.union(store, &copies)
        })
    }

    /// The sums of a cell of this and a cell of `other`, in state 1.
    fn sums(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        // Both operands' corners are off centre by the offset, and the answer's is so only once.
        let other = other.shifted(store, &Offset::new(0, ROW_OFFSET))?;
        let level = self.level.max(other.level);
        let node = store.retrying(|store| {
            let (ours, theirs) = (self.padded(store, level)?, other.padded(store, level)?);
            let mut convolution = Convolution { union: Merge::new(SetOperation::Union), memo: FxHashMap::default() };
            let quadrants = convolution.of(store, ours, theirs, level)?;
            store.join(quadrants)
        })?;
        Self::trimming(store, node, level.above())
    }

    /// The cells that are not its own, and are next to one that is.
    pub fn halo(&self, store: &mut Store) -> Result<Self, Stop> {
        let neighbourhood = Self::rectangle(store, &Rect::from_edges(-1, -1, 2, 2))?;
        self.sums(store, &neighbourhood)?.difference(store, self)
    }
}
