//! A tree as a picture: the share of each pixel that is alive.
//!
//! The descent stops at squares no larger than a pixel, so its cost follows the pixels.

use std::ops::Range;

use num_bigint::{BigInt, Sign};
use rustc_hash::FxHashMap;

use super::states::by_state;
use super::store::quadrant::{column, row};
use super::store::{Leaf, NodeId, Store};
use super::{Level, Tree, with_stack};
use crate::base::geometry::{Offset, Rect};
use crate::base::num::ratio;

/// A rectangle in pixels, as left and top, then width and height.
#[derive(Clone, Copy)]
struct Patch([f64; 2], [f64; 2]);

impl Patch {
    fn quadrant(self, quadrant: usize) -> Self {
        let (Self([x, y], _), size) = (self, self.1.map(|side| side / 2.0));
        Self([x + size[0] * (quadrant % 2) as f64, y + size[1] * (quadrant / 2) as f64], size)
    }

    fn fits_a_pixel(self) -> bool {
        self.1.iter().all(|&side| side <= 1.0)
    }
}

/// Neighbouring pixels along one axis.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    limit: usize,
    /// How much of the first and of the last is covered. Any between are covered whole.
    ends: [f32; 2],
}

impl Span {
    #[inline(always)]
    fn share(self, pixel: usize) -> f32 {
        match pixel {
            _ if pixel == self.first => self.ends[0],
            _ if pixel + 1 == self.limit => self.ends[1],
            _ => 1.0,
        }
    }
}

struct Painter<'a> {
    store: &'a Store,
    size: [usize; 2],
    /// The rows that are painted.
    rows: Range<usize>,
    /// Whether every cell is in view, so that only rounding can put one outside.
    shows_all: bool,
    pixels: Vec<f32>,
    densities: FxHashMap<NodeId, f32>,
    weights: Option<&'a [f32]>,
}

impl Painter<'_> {
    fn paint(&mut self, node: NodeId, level: Level, patch: Patch) {
        let is_outside = |axis: usize| patch.0[axis] >= self.size[axis] as f64 || patch.0[axis] + patch.1[axis] <= 0.0;
        // A row to spare on each side covers any rounding.
        let (top, bottom) = (patch.0[1].min(self.size[1] as f64), (patch.0[1] + patch.1[1]).max(0.0));
        let misses_rows = top > self.rows.end as f64 + 1.0 || bottom < self.rows.start as f64 - 1.0;
        if node.is_empty() || misses_rows || (!self.shows_all && (0..2).any(is_outside)) {
            return;
        }
        if patch.fits_a_pixel() {
            let density = self.density(node, level);
            self.spread(self.span(0, patch.0[0], patch.1[0]), self.span(1, patch.0[1], patch.1[1]), density);
        } else if level == Level::LEAF {
            match self.weighed(node) {
                Some(parts) => parts.iter().for_each(|(cells, weight)| self.paint_leaf(cells, *weight, patch)),
                None => self.paint_leaf(&self.store.occupied(node), 1.0, patch),
            }
        } else {
            for (quadrant, child) in self.store.children(node).into_iter().enumerate() {
                with_stack(level, || self.paint(child, level.below(), patch.quadrant(quadrant)));
            }
        }
    }

    /// The cells of a leaf in each state, with its weight, if states have any.
    fn weighed(&self, leaf: NodeId) -> Option<Vec<(Leaf, f32)>> {
        let weights = self.weights?;
        Some(
            by_state(self.store, leaf).into_iter().map(|(state, cells)| (cells, weights[usize::from(state)])).collect(),
        )
    }

    /// Paints a leaf as the largest equal blocks that fit a pixel, or else as cells.
    fn paint_leaf(&mut self, leaf: &Leaf, weight: f32, patch: Patch) {
        let fits = |side: &usize| patch.1.iter().all(|length| length * *side as f64 <= Leaf::SIDE as f64);
        let side = [16, 8, 4, 2].into_iter().find(fits).unwrap_or(1);
        let span = |painter: &Self, axis: usize, cell: usize| {
            let pixels_per_cell = patch.1[axis] / Leaf::SIDE as f64;
            painter.span(axis, patch.0[axis] + cell as f64 * pixels_per_cell, side as f64 * pixels_per_cell)
        };
        let (block, mut columns) = (u32::MAX >> (Leaf::SIDE - side), [None; Leaf::SIDE]);
        for y in (0..Leaf::SIDE).step_by(side) {
            let lines = || (y..y + side).map(|y| leaf.row(y));
            let mut occupied = lines().fold(0, |occupied, line| occupied | line);
            let rows = if occupied == 0 { continue } else { span(self, 1, y) };
            while occupied != 0 {
                let x = occupied.trailing_zeros() as usize & !(side - 1);
                occupied &= !(block << x);
                let cells = if side == 1 { 1 } else { lines().map(|line| (line >> x & block).count_ones()).sum() };
                let columns = *columns[x].get_or_insert_with(|| span(self, 0, x));
                self.spread(columns, rows, weight * cells as f32 / (side * side) as f32);
            }
        }
    }

    /// Never zero for a square with a live cell, however large.
    fn density(&mut self, node: NodeId, level: Level) -> f32 {
        if node.is_empty() || level == Level::LEAF {
            let total =
                |parts: Vec<(Leaf, f32)>| parts.iter().map(|(cells, weight)| weight * cells.population() as f32).sum();
            let cells = self.weighed(node).map_or_else(|| self.store.occupied(node).population() as f32, total);
            return cells / (Leaf::SIDE * Leaf::SIDE) as f32;
        }
        if let Some(&density) = self.densities.get(&node) {
            return density;
        }
        let quarters = with_stack(level, || self.store.children(node).map(|child| self.density(child, level.below())));
        let density = (quarters.iter().sum::<f32>() / 4.0).max(f32::MIN_POSITIVE);
        self.densities.insert(node, density);
        density
    }

    /// The pixels that a stretch of one axis overlaps, among those that are painted.
    fn span(&self, axis: usize, start: f64, length: f64) -> Span {
        let end = start + length;
        let (mut first, mut limit) = (start as usize, end.ceil().max(start.floor() + 1.0) as usize);
        if self.shows_all {
            (first, limit) = (first.min(self.size[axis] - 1), limit.max(1));
        }
        let painted = if axis == 0 { 0..self.size[0] } else { self.rows.clone() };
        let (first, limit) = (first.max(painted.start), limit.min(painted.end));
        let overlap = |pixel: usize| (end.min(pixel as f64 + 1.0) - start.max(pixel as f64)) as f32;
        Span { first, limit, ends: [overlap(first), overlap(limit.saturating_sub(1))] }
    }

    /// Shares a density among some pixels, by area.
    #[inline(always)]
    fn spread(&mut self, columns: Span, rows: Span, density: f32) {
        for y in rows.first..rows.limit {
            let (line, height) = ((y - self.rows.start) * self.size[0], rows.share(y));
            for x in columns.first..columns.limit {
                let pixel = &mut self.pixels[line + x];
                *pixel = (*pixel + density * columns.share(x) * height).clamp(f32::MIN_POSITIVE, 1.0);
            }
        }
    }
}

impl Tree {
    /// The corners and nodes of the squares that have cells and meet a view, with their level. That is the one
    /// wanted, or the root's if that is lower.
    pub fn squares_in(&self, store: &Store, view: &Rect, wanted: Level) -> (Level, Vec<(Offset, NodeId)>) {
        let (mut level, mut squares) = (self.level, vec![(self.level.square().corner(), self.node())]);
        while level > wanted {
            level = level.below();
            let (side, parents) = (level.side(), std::mem::take(&mut squares));
            for (corner, parent) in parents {
                for (quadrant, child) in store.children(parent).into_iter().enumerate() {
                    if child.is_empty() {
                        continue;
                    }
                    let (x, y) = (&corner.x + &side * column(quadrant), &corner.y + &side * row(quadrant));
                    if x < view.right && y < view.bottom && &x + &side > view.left && &y + &side > view.top {
                        squares.push((Offset { x, y }, child));
                    }
                }
            }
        }
        (level, squares)
    }

    /// Some rows of the densities of a view that is not empty, in reading order. With `weights`, each
    /// cell counts for that of its state, from 0 to 1.
    pub fn densities(
        &self,
        store: &Store,
        view: &Rect,
        size: [usize; 2],
        rows: Range<usize>,
        weights: Option<&[f32]>,
    ) -> Vec<f32> {
        let extent = [view.width().0, view.height().0];
        // Exact arithmetic finds the few squares that cover the view. Within those, doubles suffice.
        let covering =
            Level((extent[0].bits().max(extent[1].bits()).min(Level::MAX.0.into()) as u32).max(Level::LEAF.0));
        let (level, squares) = self.squares_in(store, view, covering);
        let in_pixels = |cells: [BigInt; 2]| {
            [0, 1].map(|axis| {
                let length = ratio(&(cells[axis].magnitude() * size[axis]), &extent[axis]).min(1e300);
                if cells[axis].sign() == Sign::Minus { -length } else { length }
            })
        };
        let mut painter = Painter {
            store,
            size,
            shows_all: self.bounds(store).is_some_and(|bounds| view.contains(&bounds)),
            pixels: vec![0.0; size[0] * rows.len()],
            rows,
            densities: FxHashMap::default(),
            weights,
        };
        for (corner, node) in squares {
            let Offset { x, y } = corner.minus(&view.corner());
            painter.paint(node, level, Patch(in_pixels([x, y]), in_pixels([level.side(), level.side()])));
        }
        painter.pixels
    }
}
