//! The lines of pixels of a hexagonal or triangular frame.

use std::collections::VecDeque;
use std::io;

use super::lattice::Lattice;
use super::page::{Area, GRID_FROM};
use super::png::{LineSink, mark_pixel};
use super::shading::Frame;
use super::theme::Ink;
use crate::base::Result;

/// A pixel this near to a cell's edge is on the grid.
const HALF_LINE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Outside,
    Edge,
    /// With its offset from the centre, in sides of a square cell.
    Inside(f32, f32),
}

/// The lines of one cell's box.
fn stencil(lattice: &Lattice, is_odd: bool) -> Vec<Vec<Part>> {
    if !lattice.has_shapes {
        return vec![vec![Part::Inside(0.0, 0.0); lattice.across]; lattice.down];
    }
    let (outline, (centre, side)) = (lattice.outline(is_odd), lattice.middle(is_odd));
    let (right, bottom) = outline.iter().fold((0.0f32, 0.0f32), |far, point| (far.0.max(point.0), far.1.max(point.1)));
    let part = |x: usize, y: usize| match Lattice::depth(&outline, (x as f32, y as f32)) {
        depth if lattice.across >= GRID_FROM && depth.abs() <= HALF_LINE => Part::Edge,
        0.0.. => Part::Inside((x as f32 - centre.0) / side, (y as f32 - centre.1) / side),
        _ => Part::Outside,
    };
    (0..=bottom as usize).map(|y| (0..=right as usize).map(|x| part(x, y)).collect()).collect()
}

/// Lines that a row of cells may still reach. They are handed over as soon as none can.
struct Lines<'a> {
    open: VecDeque<Vec<u8>>,
    /// How many have been handed over.
    done: usize,
    width: usize,
    sink: LineSink<'a>,
}

impl Lines<'_> {
    fn line(&mut self, y: usize) -> &mut [u8] {
        while self.done + self.open.len() <= y {
            self.open.push_back(vec![Ink::PAPER.0; self.width]);
        }
        &mut self.open[y - self.done]
    }

    fn finish_above(&mut self, y: usize) -> io::Result<()> {
        while self.done < y {
            (self.sink)(&self.open.pop_front().unwrap_or_else(|| vec![Ink::PAPER.0; self.width]))?;
            self.done += 1;
        }
        Ok(())
    }
}

/// Hands over the lines of the area that has the cells, each as wide as the page.
pub(super) fn paint(
    lattice: &Lattice,
    area: Area,
    width: usize,
    frame: &mut Frame<'_>,
    sink: LineSink<'_>,
) -> Result<()> {
    let (is_corner_odd, control) = (frame.pattern.rule().is_odd_cell(&frame.view.corner()), frame.pattern.control());
    let stencils = [is_corner_odd, !is_corner_odd].map(|is_odd| stencil(lattice, is_odd));
    let (mut lines, mut row) = (Lines { open: VecDeque::new(), done: 0, width, sink }, 0);
    let has_marks = lattice.has_shapes && lattice.across >= GRID_FROM;
    frame.take(&mut |inks| {
        let (left, top) = lattice.corner(0, row);
        lines.finish_above(top.min(area.height))?;
        for down in (0..stencils[0].len()).take_while(|down| top + down < area.height) {
            control.check()?;
            let line = &mut lines.line(top + down)[area.left..][..area.width];
            for (column, &ink) in inks.iter().enumerate().filter(|&(_, &ink)| has_marks || ink != Ink::PAPER) {
                let pixels = line.iter_mut().skip(left + column * lattice.across);
                for (pixel, part) in pixels.zip(&stencils[(column + row) % 2][down]) {
                    match *part {
                        Part::Outside => {}
                        Part::Edge => *pixel = Ink::GRID.0,
                        Part::Inside(dx, dy) if has_marks => *pixel = mark_pixel(ink, dx, dy).0,
                        Part::Inside(..) => *pixel = ink.0,
                    }
                }
            }
        }
        row += 1;
        Ok(())
    })?;
    Ok(lines.finish_above(area.height)?)
}
