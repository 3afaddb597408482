//! Pictures of patterns: where to look, and how to draw that as an image or as text.

pub mod gif;
pub mod image;
pub mod layout;
pub mod text;

use std::ops::Range;

use hashlife::{Control, Pattern, Universe};

use layout::Layout;

/// What is drawn for one cell, when there is room to draw cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Dead,
    Alive,
    AboutToBeBorn,
    AboutToDie,
}

/// One row of samples as it is to be drawn.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    Cells(&'a [Mark]),
    /// From 0 for a pixel with nothing in it, to 1 for the densest.
    Shades(&'a [f32]),
}

/// Takes a frame's rows, from the top.
pub type RowSink<'a> = &'a mut dyn FnMut(Row<'_>) -> hashlife::Result<()>;

/// The faintest shade, which a lone glider gets however dense the rest.
const FAINTEST: f32 = 0.3;
/// A frame is taken in bands of at most this many samples, and one for so many bytes of the memory limit.
const LARGEST_BAND: u64 = 1 << 20;
const MEMORY_PER_SAMPLE: u64 = 256;

/// Takes frames with one layout and one scale of shades.
pub struct Camera {
    pub layout: Layout,
    pub changes: bool,
    rows_per_band: usize,
    control: Control,
    /// The greatest density so far. Sparse patterns would be invisible on an absolute scale.
    densest: f32,
}

impl Camera {
    pub fn new(layout: Layout, changes: bool, memory: u64, control: &Control) -> Self {
        let rows_per_band = (LARGEST_BAND.min(memory / MEMORY_PER_SAMPLE) as usize / layout.columns).max(1);
        Self { layout, changes, rows_per_band, control: control.clone(), densest: 0.0 }
    }

    fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, step) = (self.layout.rows, self.rows_per_band);
        (0..rows).step_by(step).map(move |top| top..rows.min(top + step))
    }

    fn densities(&self, pattern: &Pattern, band: Range<usize>) -> hashlife::Result<Vec<f32>> {
        self.control.stop_reason().map_or(Ok(()), Err)?;
        pattern.densities_in_rows(&self.layout.view, self.layout.columns, self.layout.rows, band)
    }

    pub fn take(&mut self, pattern: &Pattern, sink: RowSink<'_>) -> hashlife::Result<()> {
        if self.layout.cell.is_some() { self.take_cells(pattern, sink) } else { self.take_shades(pattern, sink) }
    }

    fn take_shades(&mut self, pattern: &Pattern, sink: RowSink<'_>) -> hashlife::Result<()> {
        // The scale must be known before the first row, so every band but that one is taken twice.
        let mut first = None;
        for band in self.bands() {
            let densities = self.densities(pattern, band)?;
            self.densest = densities.iter().fold(self.densest, |densest, &density| densest.max(density));
            first.get_or_insert(densities);
        }
        for band in self.bands() {
            let mut shades = first.take().map_or_else(|| self.densities(pattern, band), Ok)?;
            for shade in shades.iter_mut().filter(|density| **density > 0.0) {
                *shade = FAINTEST + (1.0 - FAINTEST) * (*shade / self.densest).sqrt();
            }
            shades.chunks(self.layout.columns).try_for_each(|row| sink(Row::Shades(row)))?;
        }
        Ok(())
    }

    fn take_cells(&self, pattern: &Pattern, sink: RowSink<'_>) -> hashlife::Result<()> {
        let mut later = None;
        if self.changes {
            later.insert(Universe::new(pattern.try_clone()?)).advance_with(&1.into(), &self.control)?;
        }
        let mark = |(&now, &next): (&f32, &f32)| match (now > 0.5, next > 0.5) {
            (false, false) => Mark::Dead,
            (true, true) => Mark::Alive,
            (false, true) => Mark::AboutToBeBorn,
            (true, false) => Mark::AboutToDie,
        };
        for band in self.bands() {
            let now = self.densities(pattern, band.clone())?;
            let next = later.as_ref().map(|later| self.densities(later.pattern(), band)).transpose()?;
            let marks: Vec<_> = now.iter().zip(next.as_ref().unwrap_or(&now)).map(mark).collect();
            marks.chunks(self.layout.columns).try_for_each(|row| sink(Row::Cells(row)))?;
        }
        Ok(())
    }
}
