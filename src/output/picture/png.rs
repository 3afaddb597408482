//! Frames as lines of pixels, and as PNG.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};

use super::lattice_pixels;
use super::page::{Font, GRID_FROM, Label, Page};
use super::palette::Palette;
use super::shading::Frame;
use super::theme::Ink;
use crate::base::{Error, Result, quote};

/// Takes a frame's lines, from the top. Each byte is an [`Ink`].
pub(super) type LineSink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

fn glyph(character: char, font: Font) -> Option<RasterizedChar> {
    let plain = match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        _ if character.is_control() || character.is_whitespace() => ' ',
        _ => character,
    };
    get_raster(
        plain,
        FontWeight::Regular,
        if font == Font::Title { RasterHeight::Size24 } else { RasterHeight::Size20 },
    )
}

pub(super) fn check_lettering(text: &str) -> Result<()> {
    let lacking = |character: char| {
        format!("the font for PNG and GIF has no {}; an SVG can show any title", quote(character.to_string()))
    };
    let missing = text.chars().find(|&character| glyph(character, Font::Title).is_none());
    missing.map_or(Ok(()), |character| Err(Error::invalid(lacking(character))))
}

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

fn draw_label(label: &Label, zoom: usize, y: usize, line: &mut [u8]) {
    let (width, height) = label.font.size();
    let Some(down) = y.checked_sub(label.top).map(|down| down / zoom).filter(|&down| down < height) else { return };
    let boxes = line.get_mut(label.left..).unwrap_or_default().chunks_mut(width * zoom);
    for (pixels, glyph) in boxes.zip(label.text.chars().filter_map(|character| glyph(character, label.font))) {
        for (pixels, across) in pixels.chunks_mut(zoom).zip(0..) {
            pixels.fill(Ink::of_shade(f32::from(glyph.pixel(across, down).unwrap_or(0)) / 255.0).0);
        }
    }
}

/// Takes a frame, and hands over its pixels a line at a time.
pub(super) fn paint(page: &Page, frame: &mut Frame<'_>, sink: LineSink<'_>) -> Result<()> {
    let labels = page.labels(&frame.pattern.generation());
    let captions = |y: usize| {
        let mut line = vec![Ink::PAPER.0; page.width];
        labels.iter().for_each(|label| draw_label(label, page.zoom, y, &mut line));
        if let Some(bar) = page.bar.filter(|bar| (bar.top..bar.top + bar.height).contains(&y)) {
            line[bar.left..].iter_mut().take(bar.width).for_each(|pixel| *pixel = Ink::LIVE.0);
        }
        line
    };
    (0..page.cells.top).try_for_each(|y| sink(&captions(y)))?;
    match &page.lattice {
        Some(lattice) => lattice_pixels::paint(lattice, page.cells, page.width, frame, sink)?,
        None => paint_squares(page, frame, sink)?,
    }
    Ok((page.cells.top + page.cells.height..page.height).try_for_each(|y| sink(&captions(y)))?)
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

pub(super) fn write_png(page: &Page, palette: &Palette, frame: &mut Frame<'_>, out: &mut dyn Write) -> Result<()> {
    const CHUNK: usize = 64 << 10;
    let mut encoder = png::Encoder::new(out, page.width as u32, page.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.bytes());
    let mut file = encoder.write_header().map_err(png_error)?;
    let mut pixels = file.stream_writer_with_size(CHUNK).map_err(png_error)?;
    paint(page, frame, &mut |line| pixels.write_all(line))?;
    pixels.finish().map_err(png_error)?;
    Ok(file.finish().map_err(png_error)?)
}

fn png_error(error: png::EncodingError) -> io::Error {
    if let png::EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_allows_each_glyph_its_true_size() {
        for font in [Font::Title, Font::Label] {
            assert_eq!(glyph('×', font).map(|glyph| (glyph.width(), glyph.height())), Some(font.size()));
        }
    }
}
