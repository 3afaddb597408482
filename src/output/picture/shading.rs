//! Turns the cells in a view into rows of inks: one for each cell if there is room, and otherwise a shade for each pixel.

use std::ops::Range;

use super::layout::Layout;
use super::palette::Palette;
use super::theme::{Colour, Ink};
use crate::base::{Rect, Result};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::tree::weights::Weights;

/// Takes a frame's rows, from the top.
type RowSink<'a> = &'a mut dyn FnMut(&[Ink]) -> Result<()>;

/// The shade of the emptiest pixel that holds a cell, however dense the rest.
const FAINTEST: Ink = Ink(4);
/// A frame is taken in bands of at most this many samples, and one for this many bytes of the memory limit.
const LARGEST_BAND: u64 = 1 << 20;
const MEMORY_PER_SAMPLE: u64 = 256;
/// Samples are tested for emptiness this many at a time.
const CHUNK: usize = 32;

/// A pixel is lone if all that is lit within `SOLITUDE` of it lies within `SPECK`, since one small object may
/// touch several. It is then drawn as a dot, which takes in the pixels next to it.
const SPECK: usize = 2;
const SOLITUDE: usize = 6;

/// One frame of a figure, as each medium gets it: a pattern in front of the camera.
pub(super) struct Frame<'a> {
    pub pattern: &'a Pattern,
    pub view: Rect,
    pub shading: &'a mut Shading,
}

impl Frame<'_> {
    pub fn take(&mut self, sink: RowSink<'_>) -> Result<()> {
        let Self { pattern, view, shading } = self;
        if shading.shows_cells {
            shading.take_cells(pattern, view, sink)
        } else {
            shading.take_shades(pattern, view, sink)
        }
    }
}

/// Takes frames with one layout and one scale of shades.
pub(super) struct Shading {
    columns: usize,
    rows: usize,
    shows_cells: bool,
    marks_changes: bool,
    dots_lone_pixels: bool,
    /// Only if states are to be told apart.
    palette: Option<Palette>,
    rows_per_band: usize,
    /// The greatest density so far. Sparse patterns would be invisible on an absolute scale.
    densest: f32,
}

impl Shading {
    /// Text has no palette, and no pixels to dot.
    pub fn new(layout: &Layout, marks_changes: bool, palette: Option<&Palette>, memory: u64) -> Self {
        Self {
            columns: layout.columns,
            rows: layout.rows,
            shows_cells: layout.cell.is_some(),
            marks_changes,
            dots_lone_pixels: palette.is_some(),
            palette: palette.filter(|palette| palette.of_states.is_some()).cloned(),
            rows_per_band: (LARGEST_BAND.min(memory / MEMORY_PER_SAMPLE) as usize / layout.columns).max(1),
            densest: 0.0,
        }
    }

    fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, step) = (self.rows, self.rows_per_band);
        (0..rows).step_by(step).map(move |top| top..rows.min(top + step))
    }

    fn densities(&self, pattern: &Pattern, view: &Rect, band: Range<usize>) -> Result<Vec<f32>> {
        pattern.control().check()?;
        pattern.densities(view, self.columns, self.rows, band)
    }

    fn take_cells(&self, pattern: &Pattern, view: &Rect, sink: RowSink<'_>) -> Result<()> {
        let mut later = None;
        if self.marks_changes {
            later.insert(Universe::new(pattern.clone())).advance_with(&1.into(), &pattern.control().muted())?;
        }
        let ink = |(&now, &next): (&f32, &f32)| match (now > 0.5, next > 0.5) {
            (false, false) => Ink::PAPER,
            (true, true) => Ink::LIVE,
            (false, true) => Ink::BIRTH,
            (true, false) => Ink::DEATH,
        };
        for band in self.bands() {
            let now = self.densities(pattern, view, band.clone())?;
            let next = later.as_ref().map(|later| self.densities(later.pattern(), view, band.clone())).transpose()?;
            let mut inks: Vec<_> = now.iter().zip(next.as_ref().unwrap_or(&now)).map(ink).collect();
            if let Some(by_state) = self.palette.as_ref().map(Palette::inks_of_states) {
                let cells = inks.iter_mut().zip(pattern.states_in(&rows_of(view, band))?);
                cells.filter(|(ink, _)| !ink.is_mark()).for_each(|(ink, state)| *ink = by_state[usize::from(state)]);
            }
            inks.chunks(self.columns).try_for_each(&mut *sink)?;
        }
        Ok(())
    }

    fn take_shades(&mut self, pattern: &Pattern, view: &Rect, sink: RowSink<'_>) -> Result<()> {
        // A dot depends on the rows around it.
        let (margin, rows) = (if self.dots_lone_pixels { SOLITUDE + 1 } else { 0 }, self.rows);
        let widened = |band: &Range<usize>| band.start.saturating_sub(margin)..rows.min(band.end + margin);
        // The scale must be known before the first row, so every band but that one is taken twice.
        let mut first = None;
        for band in self.bands() {
            let densities = self.densities(pattern, view, widened(&band))?;
            // Densities are ordered as their bits are, and integers compare faster.
            let densest = densities.iter().fold(self.densest.to_bits(), |most, density| most.max(density.to_bits()));
            self.densest = f32::from_bits(densest);
            first.get_or_insert(densities);
        }
        for band in self.bands() {
            let densities = first.take().map_or_else(|| self.densities(pattern, view, widened(&band)), Ok)?;
            let mut inks = self.shades(&densities);
            self.tint(pattern, view, widened(&band), &densities, &mut inks);
            if self.dots_lone_pixels {
                dot_lone_pixels(&mut inks, self.columns);
            }
            let above = band.start - widened(&band).start;
            inks.chunks(self.columns).skip(above).take(band.len()).try_for_each(&mut *sink)?;
        }
        Ok(())
    }

    /// Gives each shade the mean colour of its cells, if states are to be told apart.
    fn tint(&self, pattern: &Pattern, view: &Rect, band: Range<usize>, densities: &[f32], inks: &mut [Ink]) {
        /// Below this, a density has too few digits left to be divided by.
        const SPARSEST: f32 = 1e-30;
        const FULL: f32 = u8::MAX as f32;
        let Some((palette, colours)) =
            self.palette.as_ref().and_then(|palette| Some((palette, palette.of_states.as_ref()?)))
        else {
            return;
        };
        let channels = [0, 1, 2].map(|channel| {
            let of_states = colours.iter().map(|colour| f32::from(colour.0[channel]) / FULL).collect();
            let (size, weights) = ([self.columns, self.rows], &mut Weights::by_state(of_states));
            pattern.state.tree.densities(&pattern.store(), view, size, band.clone(), weights)
        });
        for (pixel, (ink, density)) in
            inks.iter_mut().zip(densities).enumerate().filter(|(_, (_, density))| **density > SPARSEST)
        {
            let mean = channels.each_ref().map(|channel| (FULL * channel[pixel] / density).round() as u8);
            *ink = palette.ink_of_blend(*ink, Colour(mean));
        }
    }

    fn shades(&self, densities: &[f32]) -> Vec<Ink> {
        // The shade rises from the faintest as the square root of the density. These are the least density for each.
        let thresholds: [f32; Ink::LIVE.0 as usize] = std::array::from_fn(|below| {
            let root = (below as f32 + 0.5 - f32::from(FAINTEST.0)) / f32::from(Ink::LIVE.0 - FAINTEST.0);
            root.max(0.0).powi(2) * self.densest
        });
        let ink = |density: &f32| Ink(thresholds.iter().map(|threshold| u8::from(density > threshold)).sum());
        let mut inks = vec![Ink::PAPER; densities.len()];
        for (inks, densities) in inks.chunks_mut(CHUNK).zip(densities.chunks(CHUNK)) {
            if densities.iter().fold(0, |bits, density| bits | density.to_bits()) != 0 {
                inks.iter_mut().zip(densities).for_each(|(slot, density)| *slot = ink(density));
            }
        }
        inks
    }
}

/// Some rows of cells, counted from the top of a view.
pub(super) fn rows_of(view: &Rect, rows: Range<usize>) -> Rect {
    Rect { top: &view.top + rows.start, bottom: &view.top + rows.end, ..view.clone() }
}

fn dot_lone_pixels(inks: &mut [Ink], columns: usize) {
    /// A chunk with more lit pixels than this is too crowded to need dots.
    const CROWD: u8 = CHUNK as u8 / 4;
    let rows = inks.len() / columns;
    let near = |middle: usize, reach: usize, limit: usize| middle.saturating_sub(reach)..limit.min(middle + reach + 1);
    let lit = |y: usize, stretch: Range<usize>| {
        inks[y * columns..][stretch].iter().map(|&ink| u8::from(ink != Ink::PAPER)).sum::<u8>()
    };
    let is_lone = |x: usize, y: usize| {
        let speck = |row: usize| if row.abs_diff(y) <= SPECK { lit(row, near(x, SPECK, columns)) } else { 0 };
        near(y, SOLITUDE, rows).all(|row| lit(row, near(x, SOLITUDE, columns)) == speck(row))
    };
    let mut lone = Vec::new();
    for (y, row) in inks.chunks(columns).enumerate() {
        let chunks = (0..columns).step_by(CHUNK).map(|left| left..columns.min(left + CHUNK));
        for chunk in chunks.filter(|chunk| (1..=CROWD).contains(&lit(y, chunk.clone()))) {
            lone.extend(chunk.filter(|&x| row[x] != Ink::PAPER && is_lone(x, y)).map(|x| (x, y)));
        }
    }
    for (x, y) in lone {
        near(y, 1, rows).for_each(|row| inks[row * columns..][near(x, 1, columns)].fill(Ink::LIVE));
    }
}
