//! Frames as pixels, and as PNG: dark cells on white, in one palette.

use std::io::{self, Write};

use hashlife::Pattern;

use super::layout::Layout;
use super::{Camera, Mark, Row};

/// Colours 0 to this run from paper to ink.
const INK: u8 = 124;
const GRID: u8 = 125;
const BIRTH: u8 = 126;
const DEATH: u8 = 127;
/// Smaller cells than this have no grid.
const GRID_FROM: usize = 5;

pub fn palette() -> Vec<u8> {
    let blend = |shade: u8, ink: u8| (255.0 - f32::from(255 - ink) * f32::from(shade) / f32::from(INK)).round() as u8;
    let ramp = (0..=INK).map(|shade| [16, 24, 48].map(|ink| blend(shade, ink)));
    // The two marks differ in shape as well, so they survive printing in grey.
    ramp.chain([[214, 218, 226], [0, 158, 115], [213, 94, 0]]).flatten().collect()
}

/// The size of the images, and how frames map onto them.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    cell: usize,
}

impl Canvas {
    /// Without an `exact` size, it has just the room for the layout and a closing grid line.
    pub fn new(layout: &Layout, exact: Option<(usize, usize)>) -> Self {
        let cell = layout.cell.unwrap_or(1);
        let side = |samples: usize| samples * cell + usize::from(cell >= GRID_FROM);
        let (width, height) = exact.unwrap_or((side(layout.columns), side(layout.rows)));
        Self { width, height, cell }
    }

    /// Takes a frame, and writes its pixels a line at a time.
    pub fn paint(self, camera: &mut Camera, pattern: &Pattern, out: &mut dyn Write) -> hashlife::Result<()> {
        let (mut line, mut lines_left, control) = (Vec::new(), self.height, camera.control.clone());
        camera.take(pattern, &mut |row| {
            for down in 0..self.cell.min(lines_left) {
                control.stop_reason().map_or(Ok(()), Err)?;
                self.fill_line(row, down, &mut line);
                out.write_all(&line)?;
                lines_left -= 1;
            }
            Ok(())
        })?;
        Ok((0..lines_left).try_for_each(|_| out.write_all(&vec![GRID; self.width]))?)
    }

    /// The pixels of one line of a row, counted from the row's top.
    fn fill_line(self, row: Row<'_>, down: usize, line: &mut Vec<u8>) {
        line.clear();
        match row {
            Row::Shades(shades) => line.extend(shades.iter().map(|shade| (shade * f32::from(INK) + 0.5) as u8)),
            Row::Cells(marks) => {
                let strips = [Mark::Dead, Mark::Alive, Mark::AboutToBeBorn, Mark::AboutToDie]
                    .map(|mark| Vec::from_iter((0..self.cell).map(|across| self.cell_pixel(mark, across, down))));
                match self.cell {
                    1 => line.extend(marks.iter().map(|&mark| strips[mark as usize][0])),
                    _ => marks.iter().for_each(|&mark| line.extend_from_slice(&strips[mark as usize])),
                }
            }
        }
        line.resize(self.width, GRID);
    }

    fn cell_pixel(self, mark: Mark, across: usize, down: usize) -> u8 {
        let gridded = self.cell >= GRID_FROM;
        // From the cell's centre, in cell sides.
        let [dx, dy] = [across, down].map(|pixel| (pixel as f32 / self.cell as f32 - 0.5).abs());
        match mark {
            _ if gridded && (across == 0 || down == 0) => GRID,
            Mark::Dead => 0,
            Mark::Alive => INK,
            Mark::AboutToBeBorn if gridded && dx.hypot(dy) > 0.3 => 0,
            Mark::AboutToBeBorn => BIRTH,
            Mark::AboutToDie if gridded && (dx - dy).abs() < 0.07 && dx.max(dy) < 0.3 => 0,
            Mark::AboutToDie => DEATH,
        }
    }

    pub fn write_png(self, camera: &mut Camera, pattern: &Pattern, out: &mut dyn Write) -> hashlife::Result<()> {
        const CHUNK: usize = 64 << 10;
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let mut file = encoder.write_header().map_err(png_error)?;
        let mut pixels = file.stream_writer_with_size(CHUNK).map_err(png_error)?;
        self.paint(camera, pattern, &mut pixels)?;
        pixels.finish().map_err(png_error)?;
        Ok(file.finish().map_err(png_error)?)
    }
}

fn png_error(error: png::EncodingError) -> io::Error {
    if let png::EncodingError::IoError(error) = error { error } else { io::Error::other(error) }
}
