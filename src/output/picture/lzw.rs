//! GIF's compression, by Lempel, Ziv and Welch, with a short cut for runs of unchanged pixels.
//!
//! Most of a frame is such runs. A general encoder looks up every pixel of them, and this one takes
//! the longest run that has a code in one step. Any decoder reads that, since it need not be the longest match.

use std::io::{self, Write};

use super::theme::Ink;

type Code = u16;

const CODES: usize = 1 << 12;
/// No string's code is zero.
const NONE: Code = 0;
/// The codes are written in blocks that each start with their length.
const LONGEST_BLOCK: usize = 255;

/// The codes are the inks, then one that clears the strings, one that ends a frame, and the strings.
pub(super) struct Encoder {
    pub ink_bits: u8,
    /// For each code and ink, the code of that string with the ink after it.
    longer: Vec<Code>,
    /// The place in `longer` of each string, in the order of their codes.
    strings: Vec<usize>,
    /// The codes of one unchanged pixel, of two, and so on.
    runs: Vec<Code>,
    /// The pixels that are not yet written.
    pending: Option<Code>,
    bits: u64,
    bit_count: u32,
    bytes: Vec<u8>,
}

impl Encoder {
    pub fn new(ink_bits: u8) -> Self {
        let (longer, runs) = (vec![NONE; CODES << ink_bits], vec![Ink::UNCHANGED.0.into()]);
        Self { ink_bits, longer, strings: Vec::new(), runs, pending: None, bits: 0, bit_count: 0, bytes: Vec::new() }
    }

    /// Starts a frame.
    pub fn start(&mut self) {
        self.forget();
        (self.pending, self.bits, self.bit_count) = (None, 0, 0);
        self.bytes.clear();
        self.put(self.clear_code());
    }

    fn forget(&mut self) {
        self.strings.drain(..).for_each(|place| self.longer[place] = NONE);
        self.runs.truncate(1);
    }

    fn clear_code(&self) -> Code {
        1 << self.ink_bits
    }

    fn end_code(&self) -> Code {
        self.clear_code() + 1
    }

    fn next_code(&self) -> usize {
        usize::from(self.end_code()) + 1 + self.strings.len()
    }

    #[inline]
    fn place(&self, string: Code, next: u8) -> usize {
        usize::from(string) << self.ink_bits | usize::from(next)
    }

    /// A code has as many bits as the highest so far.
    #[inline]
    fn put(&mut self, code: Code) {
        self.bits |= u64::from(code) << self.bit_count;
        self.bit_count += (self.next_code() - 1).ilog2() + 1;
        if self.bit_count >= u32::BITS {
            self.bytes.extend((self.bits as u32).to_le_bytes());
            (self.bits, self.bit_count) = (self.bits >> u32::BITS, self.bit_count - u32::BITS);
        }
    }

    /// Writes a string, and as the decoder will, gives a code to it with the next pixel added.
    #[inline]
    fn end_string(&mut self, string: Code, next: u8) {
        self.put(string);
        if self.next_code() == CODES {
            self.put(self.clear_code());
            return self.forget();
        }
        let (place, code) = (self.place(string, next), self.next_code() as Code);
        self.longer[place] = code;
        self.strings.push(place);
        if next == Ink::UNCHANGED.0 && self.runs.last() == Some(&string) {
            self.runs.push(code);
        }
    }

    pub fn add(&mut self, pixels: impl IntoIterator<Item = u8>) {
        let mut pixels = pixels.into_iter();
        let Some(mut string) = self.pending.or_else(|| pixels.next().map(Code::from)) else { return };
        for pixel in pixels {
            string = match self.longer[self.place(string, pixel)] {
                NONE => {
                    self.end_string(string, pixel);
                    pixel.into()
                }
                longer => longer,
            };
        }
        self.pending = Some(string);
    }

    pub fn add_unchanged(&mut self, mut count: usize) {
        while count > 0 {
            if let Some(string) = self.pending {
                self.end_string(string, Ink::UNCHANGED.0);
            }
            let taken = count.min(self.runs.len());
            (self.pending, count) = (Some(self.runs[taken - 1]), count - taken);
        }
    }

    /// Writes the blocks that are full.
    pub fn drain(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.write_blocks(self.bytes.len() - self.bytes.len() % LONGEST_BLOCK, out)
    }

    fn write_blocks(&mut self, length: usize, out: &mut impl Write) -> io::Result<()> {
        for block in self.bytes[..length].chunks(LONGEST_BLOCK) {
            out.write_all(&[block.len() as u8])?;
            out.write_all(block)?;
        }
        self.bytes.drain(..length);
        Ok(())
    }

    /// Ends a frame with an empty block.
    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        if let Some(string) = self.pending {
            // The decoder counts a string here too, which may widen the last code.
            self.end_string(string, Ink::PAPER.0);
        }
        self.put(self.end_code());
        self.bytes.extend(&self.bits.to_le_bytes()[..self.bit_count.div_ceil(8) as usize]);
        self.write_blocks(self.bytes.len(), out)?;
        out.write_all(&[0])
    }
}
