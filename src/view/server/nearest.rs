//! The way from empty space to the nearest cells.

use num_bigint::BigInt;

use crate::base::Offset;
use crate::pattern::Pattern;
use crate::tree::store::{Leaf, ones};
use crate::tree::{Level, quarters};

/// The descent keeps this many squares at each level. So its cost follows the depth of the tree, and the cell that it
/// finds is as near as makes no difference on a screen.
const SQUARES_KEPT: usize = 16;

/// The steps across and down from a cell to a square.
fn distance(from: &Offset, corner: &Offset, side: &BigInt) -> BigInt {
    let along = |place: &BigInt, start: &BigInt| (start - place).max(place - start - side + 1).max(BigInt::ZERO);
    along(&from.x, &corner.x) + along(&from.y, &corner.y)
}

/// One of a pattern's cells that is near to a place, unless it has none.
pub(super) fn nearest_cell(pattern: &Pattern, to: &Offset) -> Option<Offset> {
    let (store, tree) = (&pattern.store(), &pattern.state.tree);
    let mut squares = vec![(tree.level().square().corner(), tree.node())];
    for level in (Level::LEAF.0..tree.level().0).rev().map(Level) {
        let side = &level.side();
        squares = squares.iter().flat_map(|(corner, node)| quarters(store, corner, *node, side)).collect();
        squares.sort_by_cached_key(|(corner, _)| distance(to, corner, side));
        squares.truncate(SQUARES_KEPT);
    }
    let cells = squares.iter().flat_map(|(corner, leaf)| {
        let cells = store.occupied(*leaf);
        (0..Leaf::SIDE).flat_map(move |y| ones(cells.row(y)).map(move |x| corner.plus(&Offset::new(x, y))))
    });
    cells.min_by_key(|cell| distance(to, cell, &1.into()))
}
