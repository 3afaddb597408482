//! A tree at any scale: the share of each pixel that is alive.
//!
//! It is [rasterised](super::raster) in the largest samples that fit a pixel, and each is shared by area among the
//! pixels that it overlaps.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::raster::{SampleSink, Viewport};
use super::store::Store;
use super::weights::{Weight, Weights};
use super::{Level, Tree};
use crate::base::{Offset, Rect, ratio};

/// The pixels along one axis that a sample overlaps.
#[derive(Clone)]
struct Overlap {
    pixels: Range<usize>,
    /// How much of the first and of the last is covered. Any between are covered whole.
    ends: [f32; 2],
}

impl Overlap {
    /// Of a stretch of an axis, among the pixels that are painted.
    fn new(start: f64, length: f64, painted: &Range<usize>) -> Self {
        let end = start + length;
        let first = (start as usize).clamp(painted.start, painted.end - 1);
        let pixels = first..(end.ceil() as usize).clamp(first + 1, painted.end);
        let covered = |pixel: usize| (end.min(pixel as f64 + 1.0) - start.max(pixel as f64)).max(0.0) as f32;
        Self { ends: [covered(first), covered(pixels.end - 1)], pixels }
    }

    #[inline(always)]
    fn share(&self, pixel: usize) -> f32 {
        match pixel {
            _ if pixel == self.pixels.start => self.ends[0],
            _ if pixel + 1 == self.pixels.end => self.ends[1],
            _ => 1.0,
        }
    }
}

/// Some rows of a picture.
struct Band {
    level: Level,
    /// For each column of samples, and each row.
    columns: Vec<Overlap>,
    rows: Vec<Overlap>,
    first_row: usize,
    width: usize,
    pixels: Vec<f32>,
}

impl SampleSink for Band {
    #[inline(always)]
    fn put(&mut self, column: usize, row: usize, weight: Weight) {
        let (columns, rows, density) = (&self.columns[column], &self.rows[row], weight.density(self.level));
        for y in rows.pixels.clone() {
            for x in columns.pixels.clone() {
                let pixel = &mut self.pixels[(y - self.first_row) * self.width + x];
                *pixel = (*pixel + density * columns.share(x) * rows.share(y)).clamp(f32::MIN_POSITIVE, 1.0);
            }
        }
    }
}

/// The first sample along an axis that overlaps some of a view's pixels, and the overlaps from there on. The view is
/// `cells` and `pixels` long, and starts `lead` cells into sample 0.
fn overlaps(
    level: Level,
    lead: &BigInt,
    cells: &BigUint,
    pixels: usize,
    painted: Range<usize>,
) -> (usize, Vec<Overlap>) {
    let scaled = |pixel: usize| lead.magnitude() * pixels + cells * pixel;
    let sample_at = |scaled: BigUint| ((scaled / pixels) >> level.0).to_usize().unwrap_or_default();
    let samples = sample_at(scaled(painted.start))..=sample_at(scaled(painted.end) - 1u8);
    let (lead, length) = (ratio(&scaled(0), cells), ratio(&(level.side().magnitude() * pixels), cells));
    (*samples.start(), samples.map(|sample| Overlap::new(sample as f64 * length - lead, length, &painted)).collect())
}

impl Tree {
    /// Some rows of the densities of a view that is not empty, in reading order.
    pub fn densities(
        &self,
        store: &Store,
        view: &Rect,
        [width, height]: [usize; 2],
        rows: Range<usize>,
        weights: &mut Weights,
    ) -> Vec<f32> {
        if rows.is_empty() {
            return Vec::new();
        }
        let (across, down) = (view.width().0, view.height().0);
        let level = Level((&across / width).min(&down / height).bits().saturating_sub(1) as u32);
        let corner = Viewport::from_cell(&view.corner(), level, 0, 0).corner;
        let lead = view.corner().minus(&corner);
        let (_, columns) = overlaps(level, &lead.x, &across, width, 0..width);
        let (top, lines) = overlaps(level, &lead.y, &down, height, rows.clone());
        let corner = corner.plus(&Offset::new(0, level.side() * top));
        let viewport = Viewport { corner, level, columns: columns.len(), rows: lines.len() };
        let pixels = vec![0.0; width * rows.len()];
        let mut band = Band { level, columns, rows: lines, first_row: rows.start, width, pixels };
        self.rasterise(store, weights, &viewport, &mut band);
        band.pixels
    }
}
