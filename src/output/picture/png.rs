//! Frames as lines of pixels, and as PNG.

use std::borrow::Cow;
use std::io::{self, Write};

use super::lattice_pixels;
use super::lettering::Lettering;
use super::page::{Area, GRID_FROM, Page};
use super::palette::Palette;
use super::shading::Frame;
use super::theme::Ink;
use crate::base::Result;

/// Takes a frame's lines, from the top. Each byte is an [`Ink`].
pub(super) type LineSink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// The ink at some offset from a cell's centre, in cell sides.
pub(super) fn mark_pixel(ink: Ink, dx: f32, dy: f32) -> Ink {
    const DOT_RADIUS: f32 = 0.3;
    const CROSS_REACH: f32 = 0.3;
    const CROSS_THICKNESS: f32 = 0.07;
    let (dx, dy) = (dx.abs(), dy.abs());
    match ink {
        Ink::BIRTH if dx * dx + dy * dy > DOT_RADIUS * DOT_RADIUS => Ink::PAPER,
        Ink::DEATH if (dx - dy).abs() < CROSS_THICKNESS && dx.max(dy) < CROSS_REACH => Ink::PAPER,
        _ => ink,
    }
}

/// One pixel of a cell that is `side` across.
fn cell_pixel(ink: Ink, side: usize, across: usize, down: usize) -> Ink {
    let [dx, dy] = [across, down].map(|pixel| pixel as f32 / side as f32 - 0.5);
    match ink {
        _ if side < GRID_FROM => ink,
        _ if across == 0 || down == 0 => Ink::GRID,
        _ => mark_pixel(ink, dx, dy),
    }
}

/// Draws one line of a row of samples, counted from the row's top.
fn draw_samples(row: &[Ink], side: usize, down: usize, line: &mut [u8]) {
    if side == 1 {
        return line.iter_mut().zip(row).for_each(|(pixel, ink)| *pixel = ink.0);
    }
    for (pixels, &ink) in line.chunks_mut(side).zip(row) {
        if ink.is_mark() {
            pixels.iter_mut().zip(0..).for_each(|(pixel, across)| *pixel = cell_pixel(ink, side, across, down).0);
        } else if side < GRID_FROM {
            pixels.fill(ink.0);
        } else {
            pixels.fill(if down == 0 { Ink::GRID.0 } else { ink.0 });
            pixels[0] = Ink::GRID.0;
        }
    }
}

/// Takes a frame, and hands over its pixels a line at a time.
pub(super) fn paint(page: &Page, palette: &Palette, frame: &mut Frame<'_>, sink: LineSink<'_>) -> Result<()> {
    paint_page(page, palette, &page.lettering(&frame.pattern.generation(), &frame.view), sink, |sink| {
        match &page.lattice {
            Some(lattice) => lattice_pixels::paint(lattice, page.cells, page.width, frame, sink),
            None => paint_squares(page, frame, sink),
        }
    })
}

/// Hands over the lines of a page, with some text on them. `paint_cells` gives those that have cells.
pub(super) fn paint_page(
    page: &Page,
    palette: &Palette,
    lettering: &[Lettering],
    sink: LineSink<'_>,
    paint_cells: impl FnOnce(LineSink<'_>) -> Result<()>,
) -> Result<()> {
    let area_of = |text: &Lettering| {
        let (width, height) = text.size(page.zoom);
        Area { left: text.left, top: text.top, width, height }
    };
    let swatches =
        page.swatches.iter().zip(page.swatches.first().into_iter().flat_map(|_| palette.inks_of_states()).skip(1));
    let blocks = swatches.chain(page.bar.iter().map(|bar| (bar, Ink::LIVE)));
    let blocks = blocks.map(|(area, ink)| (*area, vec![ink.0; area.width * area.height]));
    let overlays = Vec::from_iter(lettering.iter().map(|text| (area_of(text), text.pixels(page.zoom))).chain(blocks));
    let (blank, mut y) = (vec![Ink::PAPER.0; page.width], 0);
    let mut overlay = |line: &[u8]| {
        let mut line = Cow::from(line);
        for (area, pixels) in overlays.iter().filter(|(area, _)| (area.top..area.top + area.height).contains(&y)) {
            let pixels = &pixels[(y - area.top) * area.width..][..area.width];
            line.to_mut().iter_mut().skip(area.left).zip(pixels).for_each(|(pixel, ink)| *pixel = *ink);
        }
        y += 1;
        sink(&line)
    };
    (0..page.cells.top).try_for_each(|_| overlay(&blank))?;
    paint_cells(&mut overlay)?;
    Ok((page.cells.top + page.cells.height..page.height).try_for_each(|_| overlay(&blank))?)
}

fn paint_squares(page: &Page, frame: &mut Frame<'_>, sink: LineSink<'_>) -> Result<()> {
    let (area, mut lines_left, control) = (page.cells, page.cells.height, frame.pattern.control());
    // What the samples leave of their area is the closing grid line.
    let mut bare = vec![Ink::PAPER.0; page.width];
    bare[area.left..][..area.width].fill(Ink::GRID.0);
    let mut line = bare.clone();
    frame.take(&mut |row| {
        for down in 0..page.cell.min(lines_left) {
            control.check()?;
            // Below the grid line, only marks differ from line to line.
            if down < 2 || row.iter().any(|ink| ink.is_mark()) {
                draw_samples(row, page.cell, down, &mut line[area.left..][..area.width]);
            }
            sink(&line)?;
            lines_left -= 1;
        }
        Ok(())
    })?;
    Ok((0..lines_left).try_for_each(|_| sink(&bare))?)
}

/// `paint` gives the page's lines.
pub(super) fn write_png(
    page: &Page,
    palette: &Palette,
    out: &mut dyn Write,
    paint: impl FnOnce(LineSink<'_>) -> Result<()>,
) -> Result<()> {
    const CHUNK: usize = 64 << 10;
    let mut encoder = png::Encoder::new(out, page.width as u32, page.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.bytes());
    let mut file = encoder.write_header().map_err(png_error)?;
    let mut pixels = file.stream_writer_with_size(CHUNK).map_err(png_error)?;
    paint(&mut |line| pixels.write_all(line))?;
    pixels.finish().map_err(png_error)?;
    Ok(file.finish().map_err(png_error)?)
}

fn png_error(error: png::EncodingError) -> io::Error {
    if let png::EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}
