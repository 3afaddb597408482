//! Where the samples of a hexagonal or triangular rule lie in a picture.
//!
//! The view is still a rectangle of cells. Its rows of hexagons lean, so that it shows as a parallelogram.

use num_traits::ToPrimitive;

use super::layout::{Layout, Room};
use crate::base::{Rect, ratio};
use crate::rule::Tiling;

/// In pixels, across and down.
pub(super) type Point = (f32, f32);

const SQRT_3: f64 = 1.732_050_807_568_877;
/// With fewer pixels than these from one cell to the next in its row, cells are drawn as rectangles.
const SMALLEST_HEXAGON: usize = 4;
const SMALLEST_TRIANGLE: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    tiling: Tiling,
    pub columns: usize,
    pub rows: usize,
    /// The pixels from one sample to the next.
    pub across: usize,
    pub down: usize,
    /// How far each row lies to the left of the one above.
    lean: f64,
    /// Whether cells have their true shapes.
    pub has_shapes: bool,
    /// The empty pixels to the left and above.
    inset: (usize, usize),
}

impl Lattice {
    /// The largest that shows a region in some room, unless cells are square.
    pub fn fit(tiling: Tiling, region: &Rect, room: Room) -> Option<(Self, Layout)> {
        let (lean, row_height, smallest, largest) = match tiling {
            Tiling::Square => return None,
            Tiling::Hexagonal => (0.5, SQRT_3 / 2.0, SMALLEST_HEXAGON, room.largest_cell),
            Tiling::Triangular => (0.0, SQRT_3, SMALLEST_TRIANGLE, room.largest_cell / 2),
        };
        let (width, height) = (region.width().0, region.height().0);
        let of_cells = |across: usize| {
            let (columns, rows) = width.to_u16().zip(height.to_u16())?;
            let (down, lean) = ((across as f64 * row_height).round() as usize, across as f64 * lean);
            let (columns, rows, has_shapes) = (columns.into(), rows.into(), across >= smallest);
            let lattice = Self { tiling, columns, rows, across, down, lean, has_shapes, inset: (0, 0) };
            // Hexagons interlock only if each row leans by whole pixels.
            let (needs, interlocks) = (lattice.size(), !has_shapes || lean.fract() == 0.0);
            (needs.0 <= room.width && needs.1 <= room.height && interlocks).then_some(lattice)
        };
        let of_pixels = || {
            let longer = (&width).max(&height);
            let (wide, tall) = (ratio(&width, longer), ratio(&height, longer));
            let scale = (room.width as f64 / (wide + lean * tall)).min(room.height as f64 / (tall * row_height));
            let scale = scale.min(longer.to_f64().unwrap_or(f64::MAX) / row_height.max(1.0));
            let [columns, rows] = [wide * scale, tall * row_height * scale].map(|pixels| (pixels as usize).max(1));
            Self {
                tiling,
                columns,
                rows,
                across: 1,
                down: 1,
                lean: lean / row_height,
                has_shapes: false,
                inset: (0, 0),
            }
        };
        let with_cells = (1..=largest.min(room.width)).rev().find_map(of_cells);
        let mut lattice = with_cells.unwrap_or_else(of_pixels);
        if room.exact {
            let (width, height) = lattice.size();
            lattice.inset = (room.width.saturating_sub(width) / 2, room.height.saturating_sub(height) / 2);
        }
        let Self { columns, rows, across, .. } = lattice;
        Some((lattice, Layout { view: region.clone(), columns, rows, cell: with_cells.map(|_| across) }))
    }

    /// The pixels that it takes, without the inset. Shapes reach past their samples.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = (self.columns * self.across + self.indent(0), self.rows * self.down);
        match (self.has_shapes, self.tiling) {
            (false, _) => (width, height),
            (true, Tiling::Hexagonal) => (width + 1, height + self.down.div_ceil(3) + 1),
            (true, _) => (width + self.across + 1, height + 1),
        }
    }

    fn indent(&self, row: usize) -> usize {
        ((self.rows - 1 - row) as f64 * self.lean) as usize
    }

    /// The top-left pixel of the box around a sample.
    pub fn corner(&self, column: usize, row: usize) -> (usize, usize) {
        (self.inset.0 + self.indent(row) + column * self.across, self.inset.1 + row * self.down)
    }

    /// A cell's vertices, clockwise and from the corner of its box.
    pub fn outline(&self, is_odd: bool) -> Vec<Point> {
        let (across, down) = (self.across as f32, self.down as f32);
        let (middle, third) = (across / 2.0, down / 3.0);
        match self.tiling {
            Tiling::Hexagonal => {
                vec![(middle, 0.0), (across, third), (across, down), (middle, down + third), (0.0, down), (0.0, third)]
            }
            _ if is_odd => vec![(across, 0.0), (2.0 * across, down), (0.0, down)],
            _ => vec![(0.0, 0.0), (2.0 * across, 0.0), (across, down)],
        }
    }

    /// A cell's centre, and the side of a square whose marks would fit in it.
    pub fn middle(&self, is_odd: bool) -> (Point, f32) {
        let outline = self.outline(is_odd);
        let mean = |along: fn(&Point) -> f32| outline.iter().map(along).sum::<f32>() / outline.len() as f32;
        (
            (mean(|point| point.0), mean(|point| point.1)),
            self.across as f32 * if outline.len() == 3 { 1.2 } else { 1.0 },
        )
    }

    /// How far within a cell a point lies. It is negative outside.
    pub fn depth(outline: &[Point], (x, y): Point) -> f32 {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let within = |(from, to): (&Point, &Point)| {
            let (dx, dy) = (to.0 - from.0, to.1 - from.1);
            (dx * (y - from.1) - dy * (x - from.0)) / dx.hypot(dy)
        };
        edges.map(within).fold(f32::MAX, f32::min)
    }
}
