//! Chosen generations side by side under one title, each on a page of its own.

use std::io::Write;

use super::Figure;
use super::figure::MAX_SIDE;
use super::page::{DEFAULT_ROOM, PADDING, Page};
use super::palette::Palette;
use super::png::{LineSink, paint, paint_page};
use super::shading::Frame;
use super::svg;
use super::theme::Ink;
use crate::base::{Error, Result};

/// A row of frames is no wider than this, unless one frame is.
const WIDEST_ROW: usize = 2000;
/// The least room that a frame has for its cells.
const LEAST_ROOM: u64 = 240;

/// Shows each frame to a function, in order.
pub(super) type Frames<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut Frame<'_>) -> Result<()>) -> Result<()>;

pub(super) struct Strip {
    /// The whole, whose cells are the frames.
    pub sheet: Page,
    count: usize,
    per_row: usize,
    /// From one frame to the next.
    pitch: usize,
}

impl Strip {
    /// The settings for each of its frames.
    pub fn figure_of_frames(figure: &Figure) -> Figure {
        let share = (3 * figure.room.unwrap_or(DEFAULT_ROOM) / 2 / figure.strip.len() as u64).max(LEAST_ROOM);
        Figure {
            title: None,
            counter: true,
            room: Some(share.min(figure.room.unwrap_or(DEFAULT_ROOM))),
            ..figure.clone()
        }
    }

    pub fn new(figure: &Figure, frame: &Page) -> Result<Self> {
        let (count, gap) = (figure.strip.len(), PADDING * frame.zoom);
        let pitch = frame.width + gap;
        let rows = count.div_ceil((WIDEST_ROW / pitch).max(1));
        let per_row = count.div_ceil(rows);
        let sheet = Page::around(figure.title.as_deref(), (per_row * pitch - gap, rows * frame.height), frame.zoom);
        if sheet.height > MAX_SIDE as usize {
            let height = sheet.height;
            return Err(Error::too_large(format!(
                "a picture's size is at most {MAX_SIDE} a side, and the strip would be {height} high"
            )));
        }
        Ok(Self { sheet, count, per_row, pitch })
    }

    fn left_of(&self, number: usize) -> usize {
        self.sheet.cells.left + number % self.per_row * self.pitch
    }

    /// Hands over its pixels a line at a time. One row of frames is held meanwhile.
    pub fn paint(&self, page: &Page, palette: &Palette, frames: Frames<'_>, sink: LineSink<'_>) -> Result<()> {
        let (width, mut number) = (self.sheet.width, 0);
        let mut row = vec![Ink::PAPER.0; width * page.height];
        paint_page(&self.sheet, palette, self.sheet.captions(), sink, |sink| {
            frames(&mut |frame| {
                let (mut lines, left) = (row.chunks_mut(width), self.left_of(number));
                paint(page, palette, frame, &mut |line| {
                    lines.next().into_iter().for_each(|whole| whole[left..][..line.len()].copy_from_slice(line));
                    Ok(())
                })?;
                number += 1;
                if number % self.per_row == 0 || number == self.count {
                    row.chunks(width).try_for_each(&mut *sink)?;
                    row.fill(Ink::PAPER.0);
                }
                Ok(())
            })
        })
    }

    pub fn write_svg(&self, page: &Page, palette: &Palette, frames: Frames<'_>, out: &mut dyn Write) -> Result<()> {
        let mut number = 0;
        frames(&mut |frame| {
            let (left, top) = (self.left_of(number), self.sheet.cells.top + number / self.per_row * page.height);
            writeln!(out, "<g transform=\"translate({left} {top})\">")?;
            svg::write_frame(page, palette, frame, number, out)?;
            number += 1;
            Ok(writeln!(out, "</g>")?)
        })?;
        Ok(svg::write_text(&self.sheet, palette, self.sheet.captions(), out)?)
    }
}
