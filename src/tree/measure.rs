//! Population and bounding box. Both go down a level at a time, so they hold only one level's nodes.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::states::{by_state, states_of};
use super::store::quadrant::{NE, NW, SE, SW};
use super::store::{Leaf, NodeId, Store};
use super::{Level, Tree, quarters};
use crate::base::{Offset, Rect};

/// How often each node of the next level down occurs, given how often each of this level does.
fn descend<N>(store: &Store, counts: &FxHashMap<NodeId, N>) -> FxHashMap<NodeId, N>
where
    N: Default + for<'a> AddAssign<&'a N>,
{
    let mut below = FxHashMap::<NodeId, N>::with_capacity_and_hasher(2 * counts.len(), Default::default());
    for (&node, count) in counts {
        for child in store.children(node).into_iter().filter(|child| !child.is_empty()) {
            *below.entry(child).or_default() += count;
        }
    }
    below
}

impl Tree {
    pub fn population(&self, store: &Store) -> BigUint {
        if self.level <= Level(31)
            && let Some(cells) = store.remembered_population(self.node(), self.level.height())
        {
            return cells.into();
        }
        // Up to this level, a count of leaves fits 64 bits.
        if self.level <= Level(Level::LEAF.0 + 31) {
            self.count_cells::<u64, u128>(store, |&count, cells| u128::from(count) * u128::from(cells)).into()
        } else {
            self.count_cells::<BigUint, BigUint>(store, |count, cells| count * cells)
        }
    }

    /// The nodes of a level that is no higher than the root's, and how often each occurs.
    pub fn occurrences<N>(&self, store: &Store, level: Level) -> FxHashMap<NodeId, N>
    where
        N: Default + From<u8> + for<'a> AddAssign<&'a N>,
    {
        let root = FxHashMap::from_iter([(self.node(), N::from(1))]);
        (level.0..self.level.0).fold(root, |counts, _| descend(store, &counts))
    }

    /// The corners of the squares of a level that have cells, and occur at most `most` times.
    pub fn rare_squares(&self, store: &Store, level: Level, most: u8) -> Vec<Offset> {
        let mut counts = FxHashMap::from_iter([(self.node(), BigUint::from(1u8))]);
        let mut squares = vec![(self.level.square().corner(), self.node())];
        // A square occurs at least as often as any that holds it.
        for level in (level.0..self.level.0).rev().map(Level) {
            counts = descend(store, &counts);
            let (side, is_rare) = (level.side(), |child: &NodeId| counts.get(child).is_some_and(|n| *n <= most.into()));
            for (corner, node) in std::mem::take(&mut squares) {
                squares.extend(quarters(store, &corner, node, &side).filter(|(_, child)| is_rare(child)));
            }
        }
        squares.into_iter().map(|(corner, _)| corner).collect()
    }

    fn count_cells<N, Total>(&self, store: &Store, times: impl Fn(&N, u32) -> Total) -> Total
    where
        N: Default + From<u8> + for<'a> AddAssign<&'a N>,
        Total: std::iter::Sum,
    {
        let counts = self.occurrences::<N>(store, Level::BASE);
        let mut squares: Vec<_> = counts.iter().collect();
        // In the order of creation, which is nearly that of their leaves in memory.
        squares.sort_unstable_by_key(|&(node, _)| *node);
        let cells = |square| store.children(square).into_iter().map(|leaf| store.occupied(leaf).population()).sum();
        let weighted = squares.iter().enumerate().map(|(index, &(&square, count))| {
            if let Some(&(&ahead, _)) = squares.get(index + 4) {
                store.children(ahead).into_iter().for_each(|leaf| store.prefetch(leaf));
            }
            times(count, cells(square))
        });
        weighted.sum()
    }

    /// Each state that occurs, but for 0, with its number of cells.
    pub fn populations(&self, store: &Store) -> Vec<(u8, BigUint)> {
        let mut populations = BTreeMap::<u8, BigUint>::new();
        for (leaf, count) in self.occurrences::<BigUint>(store, Level::LEAF) {
            for (state, cells) in by_state(store, leaf) {
                *populations.entry(state).or_default() += &count * cells.population();
            }
        }
        populations.into_iter().collect()
    }

    /// The smallest rectangle that holds every cell, unless there is none.
    pub fn bounds(&self, store: &Store) -> Option<Rect> {
        let square = (!self.is_empty()).then(|| self.level.square())?;
        Some(Rect {
            left: square.left + self.gap(store, [NW, SW], |leaf| leaf.occupied_columns().trailing_zeros()),
            top: square.top + self.gap(store, [NW, NE], |leaf| leaf.occupied_rows().trailing_zeros()),
            right: square.right - self.gap(store, [NE, SE], |leaf| leaf.occupied_columns().leading_zeros()),
            bottom: square.bottom - self.gap(store, [SW, SE], |leaf| leaf.occupied_rows().leading_zeros()),
        })
    }

    /// The empty rows or columns along one edge of the root. `outer` are the quadrants on that edge.
    fn gap(&self, store: &Store, outer: [usize; 2], leaf_gap: impl Fn(&Leaf) -> u32) -> BigInt {
        let (mut nearest, mut below, mut gap) = (vec![self.node()], Vec::new(), BigUint::ZERO);
        for level in (Level::LEAF.0..self.level.0).rev() {
            for quadrants in [outer, outer.map(|quadrant| SE - quadrant)] {
                let children =
                    nearest.iter().flat_map(|&node| quadrants.map(|quadrant| store.children(node)[quadrant]));
                below.extend(children.filter(|child| !child.is_empty()));
                if !below.is_empty() {
                    break;
                }
                gap.set_bit(level.into(), true);
            }
            below.sort_unstable();
            below.dedup();
            std::mem::swap(&mut nearest, &mut below);
            below.clear();
        }
        (gap + nearest.iter().map(|&leaf| leaf_gap(&store.occupied(leaf))).min().unwrap_or(0)).into()
    }

    pub fn state(&self, store: &Store, x: &BigInt, y: &BigInt) -> u8 {
        let square = self.level.square();
        if !square.contains(&Rect::from_edges(x.clone(), y.clone(), x + 1, y + 1)) {
            return 0;
        }
        let (x, y) = (x - square.left, y - square.top);
        let levels = (u64::from(Level::LEAF.0)..self.level.0.into()).rev();
        let leaf = levels
            .fold(self.node(), |node, bit| store.children(node)[usize::from(x.bit(bit)) + 2 * usize::from(y.bit(bit))]);
        let low = |n: BigInt| n.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE;
        states_of(store, leaf)(low(x), low(y))
    }
}
