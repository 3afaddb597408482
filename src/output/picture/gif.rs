//! A GIF that loops. After the first, a frame holds only the pixels that change.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use super::page::Page;
use super::palette::Palette;
use super::shading::Frame;
use super::theme::Ink;
use super::{Figure, lzw, png};
use crate::base::Result;

const IMAGE_INTRODUCER: u8 = b',';
/// A packed frame larger than this waits in a temporary file.
const LARGEST_HELD: usize = 1 << 20;
/// The frame before is kept if it takes at most this part of the memory limit.
const MEMORY_SHARE: u64 = 8;
/// Pixels are compared with that frame this many at a time.
const CHUNK: usize = 16;

fn gif_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

pub(super) struct Animation<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    page: &'a Page,
    palette: &'a Palette,
    /// In hundredths of a second.
    delay: u16,
    lzw: lzw::Encoder,
    /// The pixels on show, if there is room to keep them. At first they match no pixel.
    shown: Vec<u8>,
}

/// Packs one line, and returns the unchanged pixels at its end, which are not yet packed.
fn add_changes(lzw: &mut lzw::Encoder, line: &[u8], shown: &mut [u8], mut unchanged: usize) -> usize {
    if line == shown {
        return unchanged + line.len();
    }
    let ((chunks, rest), (old_chunks, old_rest)) = (line.as_chunks::<CHUNK>(), shown.as_chunks::<CHUNK>());
    let whole = chunks.iter().zip(old_chunks).map(|(new, old)| (new == old, &new[..]));
    for (is_same, pixels) in whole.chain([(rest == old_rest, rest)]) {
        if is_same {
            unchanged += pixels.len();
        } else {
            lzw.add_unchanged(std::mem::take(&mut unchanged));
            lzw.add(pixels.iter().copied());
        }
    }
    shown.copy_from_slice(line);
    unchanged
}

impl<'a> Animation<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        page: &'a Page,
        figure: &Figure,
        palette: &'a Palette,
        memory: u64,
    ) -> io::Result<Self> {
        let (width, height) = (page.width as u16, page.height as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &palette.bytes()).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        // Viewers take a delay under two hundredths for a mistake, and slow it down.
        let delay = (figure.delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16;
        let kept = Some(page.width * page.height).filter(|&pixels| pixels as u64 <= memory / MEMORY_SHARE);
        Ok(Self {
            encoder,
            page,
            palette,
            delay,
            lzw: lzw::Encoder::new(palette.bits()),
            shown: vec![Ink::UNCHANGED.0; kept.unwrap_or(0)],
        })
    }

    /// Adds a frame whole. After a stop it adds nothing, and can only be finished.
    pub fn add(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let (mut packed, lzw) = (BufWriter::new(SpooledTempFile::new(LARGEST_HELD)), &mut self.lzw);
        let (mut shown, mut unchanged) = (self.shown.chunks_mut(self.page.width), 0);
        lzw.start();
        png::paint(self.page, self.palette, frame, &mut |line| {
            match shown.next() {
                Some(shown) => unchanged = add_changes(lzw, line, shown, unchanged),
                None => lzw.add(line.iter().copied()),
            }
            lzw.drain(&mut packed)
        })?;
        lzw.add_unchanged(unchanged);
        lzw.finish(&mut packed)?;
        let mut packed = packed.into_inner().map_err(io::IntoInnerError::into_error)?;
        packed.rewind()?;

        let transparent = Some(Ink::UNCHANGED.0);
        let timing = gif::ExtensionData::new_control_ext(self.delay, gif::DisposalMethod::Keep, false, transparent);
        self.encoder.write_extension(timing).map_err(gif_error)?;
        // The image's left, top, width and height, then no flags.
        let rectangle = [0, 0, self.page.width, self.page.height].map(|number| (number as u16).to_le_bytes());
        let out = self.encoder.get_mut();
        out.write_all(&[&[IMAGE_INTRODUCER], rectangle.as_flattened(), &[0, self.lzw.ink_bits]].concat())?;
        Ok(io::copy(&mut packed, out).map(drop)?)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_error)
    }
}
