//! A GIF that loops. Each frame is packed as its pixels come, which the `gif` crate cannot do.

use std::io::{self, Seek, Write};
use std::time::Duration;

use hashlife::Pattern;
use tempfile::SpooledTempFile;
use weezl::{BitOrder, LzwStatus};

use super::Camera;
use super::image::{Canvas, palette};

/// The bits of a colour's number.
const DEPTH: u8 = 7;
const IMAGE_INTRODUCER: u8 = b',';
const LONGEST_BLOCK: usize = 255;
/// A packed frame larger than this waits in a temporary file.
const LARGEST_HELD: usize = 1 << 20;

fn gif_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

/// Packs pixels into blocks that each start with their length.
struct Packer<W> {
    lzw: weezl::encode::Encoder,
    block: [u8; LONGEST_BLOCK],
    filled: usize,
    out: W,
}

impl<W: Write> Packer<W> {
    /// Returns the pixels taken, and whether the code has ended.
    fn pack(&mut self, pixels: &[u8]) -> io::Result<(usize, bool)> {
        let step = self.lzw.encode_bytes(pixels, &mut self.block[self.filled..]);
        let has_ended = matches!(step.status.map_err(io::Error::other)?, LzwStatus::Done);
        self.filled += step.consumed_out;
        if self.filled == LONGEST_BLOCK || (has_ended && self.filled > 0) {
            self.out.write_all(&[self.filled as u8])?;
            self.out.write_all(&self.block[..std::mem::take(&mut self.filled)])?;
        }
        Ok((step.consumed_in, has_ended))
    }

    fn finish(mut self) -> io::Result<W> {
        self.lzw.finish();
        while !self.pack(&[])?.1 {}
        self.out.write_all(&[0])?;
        Ok(self.out)
    }
}

impl<W: Write> Write for Packer<W> {
    fn write(&mut self, pixels: &[u8]) -> io::Result<usize> {
        let mut taken = 0;
        while taken < pixels.len() {
            taken += self.pack(&pixels[taken..])?.0;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Animation<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    canvas: Canvas,
    /// In hundredths of a second.
    delay: u16,
    pub frames: u32,
}

impl<'a> Animation<'a> {
    pub fn new(out: &'a mut dyn Write, canvas: Canvas, delay: Duration) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, &palette()).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        // Viewers take a delay under two hundredths for a mistake, and slow it down.
        Ok(Self { encoder, canvas, delay: (delay.as_millis() / 10).clamp(2, u16::MAX.into()) as u16, frames: 0 })
    }

    /// Adds a frame whole, or after a stop not at all.
    pub fn add(&mut self, camera: &mut Camera, pattern: &Pattern) -> hashlife::Result<()> {
        let (lzw, out) = (weezl::encode::Encoder::new(BitOrder::Lsb, DEPTH), SpooledTempFile::new(LARGEST_HELD));
        let mut packer = Packer { lzw, block: [0; LONGEST_BLOCK], filled: 0, out: io::BufWriter::new(out) };
        self.canvas.paint(camera, pattern, &mut packer)?;
        let mut packed = packer.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        packed.rewind()?;

        let timing = gif::ExtensionData::new_control_ext(self.delay, gif::DisposalMethod::Keep, false, None);
        self.encoder.write_extension(timing).map_err(gif_error)?;
        // The image's left, top, width and height, then no flags.
        let rectangle = [0, 0, self.canvas.width, self.canvas.height].map(|number| (number as u16).to_le_bytes());
        let out = self.encoder.get_mut();
        out.write_all(&[&[IMAGE_INTRODUCER], rectangle.as_flattened(), &[0, DEPTH]].concat())?;
        io::copy(&mut packed, out)?;
        self.frames += 1;
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_error)
    }
}
