//! A tree's cells in reading order, at a cost that follows the cells and not the area.

use std::convert::Infallible;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::store::{NodeId, Store, ones};
use super::{Level, Tree};
use crate::base::Offset;

/// A band with more squares than this is not listed, since repetition can make it far larger than the tree.
const LONGEST_LIST: usize = 1 << 16;

/// A node, and its left edge. Positions wrap round, which leaves them exact wherever the true value fits.
type Square = (i128, NodeId);

/// The squares of one level that share their rows, and are not empty.
#[derive(Clone)]
struct Band {
    level: Level,
    top: i128,
    /// From left to right, the squares that hold them, which are `depth` levels higher.
    ancestors: Rc<[Square]>,
    depth: u32,
    /// A bit for each step down from those, set for a southern half. The last step has the lowest.
    path: u128,
}

fn wrapped(n: BigInt) -> i128 {
    (n & BigInt::from(u128::MAX)).to_u128().unwrap_or(0) as i128
}

fn wrapped_side(level: u32) -> i128 {
    1i128.checked_shl(level).unwrap_or(0)
}

impl Band {
    fn try_for_each<E>(&self, store: &Store, mut visit: impl FnMut(Square) -> Result<(), E>) -> Result<(), E> {
        self.ancestors.iter().try_for_each(|&square| self.descend(store, square, self.depth, &mut visit))
    }

    fn descend<E>(
        &self,
        store: &Store,
        (left, node): Square,
        depth: u32,
        visit: &mut impl FnMut(Square) -> Result<(), E>,
    ) -> Result<(), E> {
        if node.is_empty() {
            return Ok(());
        }
        let Some(depth) = depth.checked_sub(1) else { return visit((left, node)) };
        let [nw, ne, sw, se] = store.children(node);
        let (west, east) = if self.path.wrapping_shr(depth) & 1 == 0 { (nw, ne) } else { (sw, se) };
        self.descend(store, (left, west), depth, visit)?;
        self.descend(store, (left.wrapping_add(wrapped_side(self.level.0 + depth)), east), depth, visit)
    }

    /// Its northern or southern half, unless that is empty.
    fn half(&self, store: &Store, is_south: bool) -> Option<Self> {
        let level = self.level.below();
        let top = self.top.wrapping_add(if is_south { wrapped_side(level.0) } else { 0 });
        let half =
            Self { level, top, depth: self.depth + 1, path: self.path << 1 | u128::from(is_south), ..self.clone() };
        let mut squares = Vec::new();
        let listing = half.try_for_each(store, |square| {
            squares.push(square);
            if squares.len() > LONGEST_LIST { Err(()) } else { Ok(()) }
        });
        match listing {
            Ok(()) if squares.is_empty() => None,
            Ok(()) => Some(Self { ancestors: squares.into(), depth: 0, path: 0, ..half }),
            Err(()) => Some(half),
        }
    }
}

impl Tree {
    /// Visits rows of leaves in reading order, all those with cells among them. `visit` has the first cell's
    /// (x, y) from `origin`, the leaf, and the row's number in that.
    fn try_for_each_row<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128, NodeId, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let corner = self.level.square().corner().minus(origin);
        let ancestors = Rc::from([(wrapped(corner.x), self.node())]);
        let mut bands = vec![Band { level: self.level, top: wrapped(corner.y), ancestors, depth: 0, path: 0 }];
        while let Some(band) = bands.pop() {
            if band.level > Level::LEAF {
                bands.extend([true, false].into_iter().filter_map(|is_south| band.half(store, is_south)));
                continue;
            }
            let mut rows = 0;
            let Ok(()) = band.try_for_each(store, |(_, leaf)| {
                rows |= store.occupied(leaf).occupied_rows();
                Ok::<(), Infallible>(())
            });
            for y in ones(rows) {
                band.try_for_each(store, |(left, leaf)| visit(left, band.top.wrapping_add(y as i128), leaf, y))?;
            }
        }
        Ok(())
    }

    /// Visits runs of cells in one state, as the first one's (x, y) from `origin`, their number and their state.
    /// Runs end where leaves do. All cells must lie within 2^127 of `origin`.
    pub fn try_for_each_run<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128, usize, u8) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_for_each_row(store, origin, |left, y, leaf, row| {
            let mut visit = |x: usize, length, state| visit(left.wrapping_add(x as i128), y, length, state);
            if !leaf.is_branch() {
                let cells = store.leaf(leaf).row(row);
                let (firsts, lasts) = (ones(cells & !(cells << 1)), ones(cells & !(cells >> 1)));
                return firsts.zip(lasts).try_for_each(|(first, last)| visit(first, last + 1 - first, 1));
            }
            let planes = store.planes(leaf).map(|plane| store.leaf(plane).row(row));
            let union = |bits: fn(u32) -> u32| planes.into_iter().fold(0, |all, plane| all | bits(plane));
            let cells = union(|plane| plane);
            let (firsts, lasts) = (union(|plane| plane ^ plane << 1), union(|plane| plane ^ plane >> 1));
            let state = |x: usize| planes.iter().rev().fold(0, |state, plane| state << 1 | (plane >> x & 1) as u8);
            let mut runs = ones(cells & firsts).zip(ones(cells & lasts));
            runs.try_for_each(|(first, last)| visit(first, last + 1 - first, state(first)))
        })
    }

    /// The same for each cell.
    pub fn try_for_each_cell<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128, u8) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_for_each_run(store, origin, |left, y, length, state| {
            (0..length).try_for_each(|x| visit(left.wrapping_add(x as i128), y, state))
        })
    }

    /// The live cells as (x, y) from `origin`, unless there are more than `limit`, or one lies more
    /// than 2^60 away.
    pub fn cells(&self, store: &Store, origin: &Offset, limit: usize) -> Option<Vec<(i64, i64)>> {
        self.list(store, origin, limit, |cell, _| cell)
    }

    /// The same, with an entry made of each cell and its state.
    pub fn list<T>(
        &self,
        store: &Store,
        origin: &Offset,
        limit: usize,
        entry: impl Fn((i64, i64), u8) -> T,
    ) -> Option<Vec<T>> {
        let Some(bounds) = self.bounds(store) else { return Some(Vec::new()) };
        let fits = bounds.translated(&Offset::default().minus(origin)).reach_in_bits() <= 60;
        let population = self.population(store).to_usize().filter(|&population| fits && population <= limit)?;
        let mut cells = Vec::with_capacity(population);
        let Ok(()) = self.try_for_each_cell(store, origin, |x, y, state| {
            cells.push(entry((x as i64, y as i64), state));
            Ok::<(), Infallible>(())
        });
        Some(cells)
    }
}
