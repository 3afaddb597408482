//! Each way in which an object can look, and where a tree has it. These work on trees, so on patterns of any size.

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use crate::base::{Offset, Rect, Result, Stop, Transform};
use crate::engine::hashlife::joined_edges::unfold;
use crate::rule::Rule;
use crate::rule::grid::{Grid, Topology};
use crate::tree::Tree;
use crate::tree::store::Store;

/// One way in which an object can look.
pub(crate) struct Shape {
    /// Its bounding box starts at (0, 0).
    pub cells: Tree,
    size: Rect,
    pub transform: Transform,
    pub phase: u64,
    /// Whether the x and y of its corner must add up to an odd number or an even one, as for triangles they must.
    is_corner_odd: Option<bool>,
}

impl Shape {
    /// The different shapes of some phases, in every orientation.
    pub fn all(store: &mut Store, rule: &Rule, phases: &[(u64, Tree)]) -> Result<Vec<Self>, Stop> {
        let mut shapes = Vec::new();
        for &(phase, ref tree) in phases {
            store.check()?;
            let Some(bounds) = tree.bounds(store) else { continue };
            for transform in Transform::ALL {
                let turned = bounds.transformed(transform);
                let fits_at =
                    |x: u8| rule.keeps_shapes(transform.symmetry(), &Offset::new(x, 0).minus(&turned.corner()));
                let is_corner_odd = match (fits_at(0), fits_at(1)) {
                    (false, false) => continue,
                    (at_even, at_odd) => (at_even != at_odd).then_some(at_odd),
                };
                let cells = tree.transformed(store, transform.symmetry(), &bounds, &Offset::default())?;
                let size = Rect::new(0.into(), 0.into(), turned.width(), turned.height());
                shapes.push(Self { cells, size, transform, phase, is_corner_odd });
            }
        }
        let mut seen = FxHashSet::default();
        shapes.retain(|shape| seen.insert((shape.cells.node(), shape.is_corner_odd)));
        Ok(shapes)
    }

    /// The top-left corners of its copies that have no other cell next to them.
    pub fn places(&self, store: &mut Store, tree: &Tree) -> Result<Tree, Stop> {
        store.check()?;
        let halo = self.cells.halo(store)?;
        let corners = tree.matches(store, &self.cells, &halo)?;
        self.is_corner_odd.map_or(Ok(corners.clone()), |is_odd| corners.checkered(store, is_odd))
    }

    /// The same where a grid's edges are joined. The grid is surrounded with copies of itself, and each
    /// object counts in the one that holds its centre, which no reflection moves.
    pub fn places_on(&self, grid: &Grid, store: &mut Store, tree: &Tree) -> Result<Tree, Stop> {
        let Rect { right: width, bottom: height, .. } = &self.size;
        let overflows = |length: &BigInt, side: i64| side != 0 && *length > side.into();
        if overflows(width, grid.width) || overflows(height, grid.height) {
            return Ok(Tree::empty(store));
        }
        let margin = width.max(height) + 1u8;
        let mut corners = tree.extent(grid, &margin).translated(&Offset::new(-(width / 2u8), -(height / 2u8)));
        if grid.topology == Topology::Sphere {
            // A centre on the left edge is on the top one too, and one on the right edge is on the bottom one.
            corners.left += u8::from(!width.bit(0));
            corners.bottom += u8::from(!height.bit(0));
        }
        let unfolded = unfold(store, tree, grid, margin.magnitude())?;
        self.places(store, &unfolded)?.cropped(store, &corners)
    }
}
