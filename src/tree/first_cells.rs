//! The first few cells of a tree, however far they lie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::store::{Leaf, NodeId, Store};
use super::{Level, Tree, quarters, with_stack};
use crate::base::{Offset, Stop};

impl Tree {
    /// The first cell, taking a quadrant at a time. Within one row that is the leftmost.
    pub fn some_cell(&self, store: &Store) -> Option<Offset> {
        let (mut corner, mut node) = (self.level.square().corner(), self.node());
        for level in (Level::LEAF.0..self.level.0).rev().map(Level) {
            (corner, node) = quarters(store, &corner, node, &level.side()).next()?;
        }
        store.occupied(node).cells().next().map(|(x, y)| corner.plus(&Offset::new(x, y)))
    }
}

/// A square that has cells still to be listed. None comes before the left end of the row `y`, which has some.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    y: BigInt,
    x: BigInt,
    /// Which of the trees it is part of.
    tree: usize,
    part: Part,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Square {
        node: NodeId,
        level: Level,
        top: BigInt,
    },
    /// The cell at this column and row of a leaf, and those after it.
    Cell {
        leaf: NodeId,
        column: usize,
        row: usize,
    },
}

/// The squares of some trees, by the first cell that each could hold.
struct Queue<'a> {
    store: &'a Store,
    waiting: BinaryHeap<Reverse<Waiting>>,
    /// The empty rows at the top of each square.
    gaps: FxHashMap<NodeId, BigInt>,
}

impl Queue<'_> {
    fn gap(&mut self, node: NodeId, level: Level) -> &BigInt {
        if !self.gaps.contains_key(&node) {
            let gap = if level == Level::LEAF {
                self.store.occupied(node).occupied_rows().trailing_zeros().into()
            } else {
                let [nw, ne, sw, se] = self.store.children(node);
                let is_south = nw.is_empty() && ne.is_empty();
                let first = if is_south { [sw, se] } else { [nw, ne] }.into_iter().filter(|child| !child.is_empty());
                let least = with_stack(level, || first.map(|child| self.gap(child, level.below()).clone()).min());
                least.unwrap_or_default() + if is_south { level.below().side() } else { BigInt::ZERO }
            };
            self.gaps.insert(node, gap);
        }
        &self.gaps[&node]
    }

    fn add_square(&mut self, tree: usize, node: NodeId, level: Level, corner: Offset) {
        if !node.is_empty() {
            let y = &corner.y + self.gap(node, level);
            self.waiting.push(Reverse(Waiting {
                y,
                x: corner.x,
                tree,
                part: Part::Square { node, level, top: corner.y },
            }));
        }
    }

    /// Adds the first cell of a leaf that is past `after`, a row and a column.
    fn add_cell(&mut self, tree: usize, leaf: NodeId, corner: Offset, after: Option<(usize, usize)>) {
        let cells = self.store.occupied(leaf);
        let (first_row, skipped) = after.map_or((0, 0), |(row, column)| (row, column + 1));
        let left = |row: usize| u64::from(cells.row(row)) & u64::MAX << if row == first_row { skipped } else { 0 };
        if let Some(row) = (first_row..Leaf::SIDE).find(|&row| left(row) != 0) {
            let column = left(row).trailing_zeros() as usize;
            let part = Part::Cell { leaf, column, row };
            self.waiting.push(Reverse(Waiting { y: corner.y + row, x: corner.x + column, tree, part }));
        }
    }
}

/// Up to `limit` cells of some trees in reading order, each with the place of its tree in the list.
pub(crate) fn first_cells(store: &Store, trees: &[Tree], limit: usize) -> Result<Vec<(Offset, usize)>, Stop> {
    let (mut cells, mut queue) = (Vec::new(), Queue { store, waiting: BinaryHeap::new(), gaps: FxHashMap::default() });
    for (place, tree) in trees.iter().enumerate().filter(|_| limit > 0) {
        queue.add_square(place, tree.node(), tree.level, tree.level.square().corner());
    }
    while let Some(Reverse(Waiting { y, x, tree, part })) = queue.waiting.pop().filter(|_| cells.len() < limit) {
        match part {
            Part::Square { node, level: Level::LEAF, top } => queue.add_cell(tree, node, Offset { x, y: top }, None),
            Part::Square { node, level, top } => {
                for (corner, child) in quarters(store, &Offset { x, y: top }, node, &level.below().side()) {
                    queue.add_square(tree, child, level.below(), corner);
                }
            }
            Part::Cell { leaf, column, row } => {
                store.check()?;
                queue.add_cell(tree, leaf, Offset::new(&x - column, &y - row), Some((row, column)));
                cells.push((Offset { x, y }, tree));
            }
        }
    }
    Ok(cells)
}
