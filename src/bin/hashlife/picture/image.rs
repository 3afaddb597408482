//! Frames as PNG and GIF images: dark cells on white, in one palette.

use std::io::{self, Write};
use std::time::Duration;

use super::layout::Layout;
use super::{Frame, Mark};

/// Colours 0 to this run from paper to ink.
const INK: u8 = 124;
const GRID: u8 = 125;
const BIRTH: u8 = 126;
const DEATH: u8 = 127;
/// Smaller cells than this have no grid.
const GRID_FROM: usize = 5;

fn palette() -> Vec<u8> {
    let blend = |shade: u8, ink: u8| (255.0 - f32::from(255 - ink) * f32::from(shade) / f32::from(INK)).round() as u8;
    let ramp = (0..=INK).map(|shade| [16, 24, 48].map(|ink| blend(shade, ink)));
    // The two marks differ in shape as well, so they survive printing in grey.
    ramp.chain([[214, 218, 226], [0, 158, 115], [213, 94, 0]]).flatten().collect()
}

/// The size of the images, and how frames map onto them.
#[derive(Clone, Copy)]
pub struct Canvas {
    width: usize,
    height: usize,
    columns: usize,
    cell: usize,
}

impl Canvas {
    /// Without an `exact` size, it has just the room for the layout and a closing grid line.
    pub fn new(layout: &Layout, exact: Option<(usize, usize)>) -> Self {
        let cell = layout.cell.unwrap_or(1);
        let side = |samples: usize| samples * cell + usize::from(cell >= GRID_FROM);
        let (width, height) = exact.unwrap_or((side(layout.columns), side(layout.rows)));
        Self { width, height, columns: layout.columns, cell }
    }

    fn pixels(self, frame: &Frame) -> Vec<u8> {
        let places = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        match frame {
            Frame::Shades(shades) => shades.iter().map(|shade| (shade * f32::from(INK)).round() as u8).collect(),
            Frame::Cells(marks) => places.map(|(x, y)| self.cell_pixel(marks, x, y)).collect(),
        }
    }

    fn cell_pixel(self, marks: &[Mark], x: usize, y: usize) -> u8 {
        let (across, down, gridded) = (x % self.cell, y % self.cell, self.cell >= GRID_FROM);
        if gridded && (across == 0 || down == 0) {
            return GRID;
        }
        // From the cell's centre, in cell sides.
        let [dx, dy] = [across, down].map(|pixel| (pixel as f32 / self.cell as f32 - 0.5).abs());
        match marks[y / self.cell * self.columns + x / self.cell] {
            Mark::Dead => 0,
            Mark::Alive => INK,
            Mark::AboutToBeBorn if gridded && dx.hypot(dy) > 0.3 => 0,
            Mark::AboutToBeBorn => BIRTH,
            Mark::AboutToDie if gridded && (dx - dy).abs() < 0.07 && dx.max(dy) < 0.3 => 0,
            Mark::AboutToDie => DEATH,
        }
    }

    pub fn write_png(self, out: &mut dyn Write, frame: &Frame) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let mut write = encoder.write_header().map_err(png_error)?;
        write.write_image_data(&self.pixels(frame)).and_then(|()| write.finish()).map_err(png_error)
    }
}

fn png_error(error: png::EncodingError) -> io::Error {
    if let png::EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

/// A GIF that loops, written a frame at a time.
pub struct Animation<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    canvas: Canvas,
    /// In hundredths of a second.
    delay: u16,
}

impl<'a> Animation<'a> {
    pub fn new(out: &'a mut dyn Write, canvas: Canvas, delay: Duration) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, &palette()).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        // Viewers take a delay under two hundredths for a mistake, and slow it down.
        Ok(Self { encoder, canvas, delay: (delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16 })
    }

    pub fn add(&mut self, frame: &Frame) -> io::Result<()> {
        let Canvas { width, height, .. } = self.canvas;
        let image = gif::Frame::from_indexed_pixels(width as u16, height as u16, self.canvas.pixels(frame), None);
        self.encoder.write_frame(&gif::Frame { delay: self.delay, ..image }).map_err(gif_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_error)
    }
}
