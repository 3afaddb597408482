//! Shifting, cropping and turning trees. Each operation is memoized, so its cost follows the nodes and not the area.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use rustc_hash::FxHashMap;

use super::states::{map_planes, masked};
use super::store::quadrant::{NW, at, column, row};
use super::store::{Leaf, NodeId, Quad, Store};
use super::{EMPTY, Level, ROW_OFFSET, Replacement, Tree, build, four_among, full_squares, rebuilt};
use crate::base::{Offset, Rect, Stop, Symmetry};

/// The part of a position that lies within a leaf.
fn within_leaf(position: &BigUint) -> usize {
    position.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE
}

/// The square of one level that starts at (`x`, `y`), modulo its side, in four adjoining ones.
struct Window {
    x: BigUint,
    y: BigUint,
    /// Up to this level, the window is the north-west square itself.
    aligned: u64,
    memo: FxHashMap<Quad, NodeId>,
}

impl Window {
    fn of(&mut self, store: &mut Store, squares: Quad, level: Level) -> Result<NodeId, Stop> {
        if u64::from(level.0) <= self.aligned || squares == [EMPTY; 4] {
            return Ok(squares[NW]);
        }
        if level == Level::LEAF {
            return map_planes(store, squares, |leaves| {
                Leaf::window(leaves, within_leaf(&self.x), within_leaf(&self.y))
            });
        }
        if let Some(&known) = self.memo.get(&squares) {
            return Ok(known);
        }
        let children = squares.map(|square| store.children(square));
        let top_bit = u64::from(level.0 - 1);
        let (left, top) = (usize::from(self.x.bit(top_bit)), usize::from(self.y.bit(top_bit)));
        let window = build(store, level, |store, quadrant| {
            self.of(store, four_among(children, left + column(quadrant), top + row(quadrant)), level.below())
        })?;
        self.memo.insert(squares, window);
        store.fits_memos(self.memo.len())?;
        Ok(window)
    }
}

/// Clears the cells on one side of a line.
struct Cut {
    vertical: bool,
    /// The first column or row after the line, from the root's corner.
    position: BigUint,
    keep_before: bool,
    memo: FxHashMap<NodeId, NodeId>,
}

impl Cut {
    fn of(&mut self, store: &mut Store, node: NodeId, level: Level) -> Result<NodeId, Stop> {
        if node.is_empty() {
            return Ok(EMPTY);
        }
        if level == Level::LEAF {
            let before = (1u32 << within_leaf(&self.position)) - 1;
            let kept = if self.keep_before { before } else { !before };
            let row_mask = |y: usize| if self.vertical { kept } else { (kept >> y & 1).wrapping_neg() };
            return masked(store, node, &Leaf::from_rows(row_mask));
        }
        if let Some(&known) = self.memo.get(&node) {
            return Ok(known);
        }
        let (children, crossed) = (store.children(node), usize::from(self.position.bit(u64::from(level.0 - 1))));
        let cut = build(store, level, |store, quadrant| {
            match if self.vertical { column(quadrant) } else { row(quadrant) } {
                half if half == crossed => self.of(store, children[quadrant], level.below()),
                half if (half < crossed) == self.keep_before => Ok(children[quadrant]),
                _ => Ok(EMPTY),
            }
        })?;
        self.memo.insert(node, cut);
        Ok(cut)
    }
}

/// Rotates or reflects a square onto itself.
fn turn(store: &mut Store, square: NodeId, level: Level, symmetry: Symmetry) -> Result<NodeId, Stop> {
    if symmetry == Symmetry::default() {
        return Ok(square);
    }
    rebuilt(store, &mut FxHashMap::default(), square, level, &|store, node, level| {
        if level == Level::LEAF {
            return map_planes(store, [node], |[leaf]| leaf.transformed(symmetry)).map(Replacement::Node);
        }
        let mut moved = [EMPTY; 4];
        for (quadrant, child) in store.children(node).into_iter().enumerate() {
            let (x, y) = symmetry.within(2, column(quadrant), row(quadrant));
            moved[at(x, y)] = child;
        }
        Ok(Replacement::Children(moved))
    })
}

impl Tree {
    pub fn shifted(&self, store: &mut Store, by: &Offset) -> Result<Self, Stop> {
        if by.is_zero() || self.is_empty() {
            return Ok(self.clone());
        }
        let level = Level(self.level.0.max(by.x.bits().max(by.y.bits()) as u32 + 1) + 1);
        let start = |distance: &BigInt| (level.below().side() - distance).into_parts().1;
        let (x, y) = (start(&by.x), start(&by.y));
        let aligned = (&x | &y).trailing_zeros().unwrap_or(u64::MAX);
        let node = store.retrying(|store| {
            let padded = self.padded(store, level.above())?;
            let mut window = Window { x: x.clone(), y: y.clone(), aligned, memo: FxHashMap::default() };
            window.of(store, store.children(padded), level)
        })?;
        Self::trimming(store, node, level)
    }

    /// The cells inside a rectangle.
    pub fn cropped(&self, store: &mut Store, to: &Rect) -> Result<Self, Stop> {
        let (square, side) = (self.level.square(), self.level.side());
        let lines = [
            (true, &to.left - &square.left, false),
            (true, &to.right - &square.left, true),
            (false, &to.top - &square.top, false),
            (false, &to.bottom - &square.top, true),
        ];
        let node = store.retrying(|store| {
            lines.iter().try_fold(self.node(), |node, &(vertical, ref position, keep_before)| {
                if !position.is_positive() || *position >= side {
                    return Ok(if position.is_positive() == keep_before { node } else { EMPTY });
                }
                let position = position.magnitude().clone();
                Cut { vertical, position, keep_before, memo: FxHashMap::default() }.of(store, node, self.level)
            })
        })?;
        Self::trimming(store, node, self.level)
    }

    /// Every cell of a rectangle.
    pub fn rectangle(store: &mut Store, rect: &Rect) -> Result<Self, Stop> {
        let level = Level(rect.reach_in_bits() as u32 + 2).max(Level::BASE);
        let full = store.retrying(|store| full_squares(store, level))?[level.height()];
        Self { root: store.root(full), level }.cropped(store, rect)
    }

    /// The shift that takes it to another tree, if one does and they are not empty.
    pub fn shift_onto(&self, store: &mut Store, other: &Self) -> Result<Option<Offset>, Stop> {
        let Some((before, after)) = self.bounds(store).zip(other.bounds(store)) else { return Ok(None) };
        let shift = after.corner().minus(&before.corner());
        Ok((before.translated(&shift) == after && self.shifted(store, &shift)? == *other).then_some(shift))
    }

    /// The image under a symmetry, placed so that the image of `frame` has its top-left cell at `corner`.
    pub fn transformed(
        &self,
        store: &mut Store,
        symmetry: Symmetry,
        frame: &Rect,
        corner: &Offset,
    ) -> Result<Self, Stop> {
        let node = store.retrying(|store| turn(store, self.node(), self.level, symmetry))?;
        let turned = Self { root: store.root(node), level: self.level };
        // Measured from the root's centre, about which it turned.
        let (columns, rows) =
            ((frame.left.clone(), frame.right.clone()), (&frame.top - ROW_OFFSET, &frame.bottom - ROW_OFFSET));
        let (columns, rows) = if symmetry.transpose { (rows, columns) } else { (columns, rows) };
        let first = |(start, end): (BigInt, BigInt), flip: bool| if flip { -end } else { start };
        let landed = Offset::new(first(columns, symmetry.flip_x), first(rows, symmetry.flip_y) + ROW_OFFSET);
        turned.shifted(store, &corner.minus(&landed))
    }
}
