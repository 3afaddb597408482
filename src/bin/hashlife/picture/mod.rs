//! Pictures of patterns: where to look, and how to draw that as an image or as text.

pub mod image;
pub mod layout;
pub mod text;

use hashlife::{Pattern, Universe};

use layout::Layout;

/// What is drawn for one cell, when there is room to draw cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Dead,
    Alive,
    AboutToBeBorn,
    AboutToDie,
}

/// One generation as it is to be drawn, in reading order.
pub enum Frame {
    Cells(Vec<Mark>),
    /// From 0 for a pixel with nothing in it, to 1 for the densest.
    Shades(Vec<f32>),
}

/// The faintest shade, which a lone glider gets however dense the rest.
const FAINTEST: f32 = 0.3;

/// Takes frames with one layout and one scale of shades.
pub struct Camera {
    pub layout: Layout,
    pub changes: bool,
    /// The greatest density so far. Sparse patterns would be invisible on an absolute scale.
    densest: f32,
}

impl Camera {
    pub fn new(layout: Layout, changes: bool) -> Self {
        Self { layout, changes, densest: 0.0 }
    }

    pub fn take(&mut self, pattern: &Pattern) -> hashlife::Result<Frame> {
        let Layout { view, columns, rows, cell } = &self.layout;
        let now = pattern.densities(view, *columns, *rows)?;
        if cell.is_none() {
            self.densest = now.iter().fold(self.densest, |densest, &density| densest.max(density));
            let shade = |density: f32| {
                if density == 0.0 { 0.0 } else { FAINTEST + (1.0 - FAINTEST) * (density / self.densest).sqrt() }
            };
            return Ok(Frame::Shades(now.into_iter().map(shade).collect()));
        }
        let mut next = None;
        if self.changes {
            let mut universe = Universe::new(pattern.try_clone()?);
            universe.advance(&1.into())?;
            next = Some(universe.pattern().densities(view, *columns, *rows)?);
        }
        let mark = |(&now, &next): (&f32, &f32)| match (now > 0.5, next > 0.5) {
            (false, false) => Mark::Dead,
            (true, true) => Mark::Alive,
            (false, true) => Mark::AboutToBeBorn,
            (true, false) => Mark::AboutToDie,
        };
        Ok(Frame::Cells(now.iter().zip(next.as_ref().unwrap_or(&now)).map(mark).collect()))
    }
}
