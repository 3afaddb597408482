//! Gives each line of a macrocell file its number as it is written.

use std::io::{self, Write};

use crate::tree::store::BitBlock;

/// Numbers nodes as it writes them, children first, so the file depends on the cells alone.
pub(super) struct Numberer<W> {
    pub out: W,
    pub written: u32,
}

impl<W: Write> Numberer<W> {
    pub fn branch(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> io::Result<u32> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written += 1;
        Ok(self.written)
    }

    pub fn block(&mut self, block: BitBlock) -> io::Result<u32> {
        let mut line = Vec::with_capacity(73);
        for row in &block.to_le_bytes()[..8 - block.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 != 0 { b'*' } else { b'.' }));
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        self.written += 1;
        Ok(self.written)
    }
}
