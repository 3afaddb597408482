//! A tree's cells in reading order, at a cost that follows the cells and not the area.

use std::convert::Infallible;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Level, Tree};
use crate::geometry::Offset;
use crate::kernel::ones;
use crate::store::{NodeId, Store};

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
    /// Visits each row of a leaf that has live cells, as its first cell's (x, y) from `origin` and a bit for
    /// each cell. All live cells must lie within 2^127 of `origin`.
    pub fn try_for_each_word<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128, u32) -> Result<(), E>,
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
                rows |= store.leaf(leaf).occupied_rows();
                Ok::<(), Infallible>(())
            });
            for y in ones(rows) {
                band.try_for_each(store, |(left, leaf)| match store.leaf(leaf).row(y) {
                    0 => Ok(()),
                    cells => visit(left, band.top.wrapping_add(y as i128), cells),
                })?;
            }
        }
        Ok(())
    }

    /// The same for each live cell.
    pub fn try_for_each_cell<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_for_each_word(store, origin, |left, y, cells| {
            ones(cells).try_for_each(|x| visit(left.wrapping_add(x as i128), y))
        })
    }

    /// The live cells as (x, y) from `origin`, unless there are more than `limit`, or one lies more
    /// than 2^60 away.
    pub fn cells(&self, store: &Store, origin: &Offset, limit: usize) -> Option<Vec<(i64, i64)>> {
        let Some(bounds) = self.bounds(store) else { return Some(Vec::new()) };
        let near = |edge: &BigInt, from: &BigInt| (edge - from).bits() <= 60;
        let fits = near(&bounds.left, &origin.x)
            && near(&bounds.right, &origin.x)
            && near(&bounds.top, &origin.y)
            && near(&bounds.bottom, &origin.y);
        let population = self.population(store).to_usize().filter(|&population| fits && population <= limit)?;
        let mut cells = Vec::with_capacity(population);
        let Ok(()) = self.try_for_each_cell(store, origin, |x, y| {
            cells.push((x as i64, y as i64));
            Ok::<(), Infallible>(())
        });
        Some(cells)
    }
}
