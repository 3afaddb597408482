//! A tree's cells in reading order, at a cost that follows the cells and not the area.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Level, Tree};
use crate::geometry::Offset;
use crate::kernel::{Leaf, ones};
use crate::store::{NodeId, Store};

/// The squares of one level that share their rows, from left to right. Positions wrap round, which
/// leaves them exact wherever the true value fits.
struct Band {
    level: Level,
    top: i128,
    squares: Vec<(i128, NodeId)>,
}

fn wrapped(n: BigInt) -> i128 {
    (n & BigInt::from(u128::MAX)).to_u128().unwrap_or(0) as i128
}

impl Tree {
    /// Visits each live cell as (x, y) from `origin`, within 2^127 of which they must all lie.
    pub fn try_for_each_cell<E>(
        &self,
        store: &Store,
        origin: &Offset,
        mut visit: impl FnMut(i128, i128) -> Result<(), E>,
    ) -> Result<(), E> {
        let corner = self.level.square().corner().minus(origin);
        let mut bands =
            vec![Band { level: self.level, top: wrapped(corner.y), squares: vec![(wrapped(corner.x), self.node())] }];
        while let Some(Band { level, top, squares }) = bands.pop() {
            if level == Level::LEAF {
                for y in 0..Leaf::SIDE {
                    for &(left, leaf) in &squares {
                        ones(store.leaf(leaf).row(y))
                            .try_for_each(|x| visit(left.wrapping_add(x as i128), top.wrapping_add(y as i128)))?;
                    }
                }
                continue;
            }
            let half = 1i128.checked_shl(level.below().0).unwrap_or(0);
            for (west, top) in [(2, top.wrapping_add(half)), (0, top)] {
                let halves = squares.iter().flat_map(|&(left, node)| {
                    let children = store.children(node);
                    [(left, children[west]), (left.wrapping_add(half), children[west + 1])]
                });
                let squares: Vec<_> = halves.filter(|(_, node)| !node.is_empty()).collect();
                if !squares.is_empty() {
                    bands.push(Band { level: level.below(), top, squares });
                }
            }
        }
        Ok(())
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
            Ok::<(), std::convert::Infallible>(())
        });
        Some(cells)
    }
}
