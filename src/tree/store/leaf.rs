//! The quadtree's leaves: 32×32 bitmaps.

use crate::base::Symmetry;

/// One bit for each of 8×8 cells, a byte to a row.
pub(crate) type BitBlock = u64;

/// A square of cells. Bit x of a row is the cell in column x.
///
/// Rows are stored in the order that the kernel loads them, four to a vector:
///
/// ```text
/// word   0  1  2  3 | 4  5  6  7 | ... | 28 29 30 31
/// row    0  8 16 24 | 1  9 17 25 | ... |  7 15 23 31
/// ```
#[derive(Clone, Copy, Debug, Eq)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub [u32; 32]);

impl Leaf {
    pub const SIDE: usize = 32;
    pub const EMPTY: Self = Self([0; 32]);

    const fn word(y: usize) -> usize {
        y % 8 * 4 + y / 8
    }

    pub fn from_rows(mut row: impl FnMut(usize) -> u32) -> Self {
        Self(std::array::from_fn(|word| row(word % 4 * 8 + word / 4)))
    }

    /// The 32×32 square whose top-left cell is (`x`, `y`), from 0 to 32, in four adjoining leaves.
    pub fn window([nw, ne, sw, se]: [&Self; 4], x: usize, y: usize) -> Self {
        Self::from_rows(|row| {
            let (west, east) = if y + row < Self::SIDE { (nw, ne) } else { (sw, se) };
            let row = (y + row) % Self::SIDE;
            ((u64::from(west.row(row)) | u64::from(east.row(row)) << Self::SIDE) >> x) as u32
        })
    }

    /// The same as a [`window`](Self::window) at (16, 16), but by whole vectors.
    #[inline]
    pub fn centre([nw, ne, sw, se]: [&Self; 4]) -> Self {
        let middle = |west, east| Self::combine(west, east, |west, east| west >> 16 | east << 16);
        let (north, south) = (middle(nw, ne), middle(sw, se));
        Self(std::array::from_fn(|word| if word % 4 < 2 { north.0[word + 2] } else { south.0[word - 2] }))
    }

    pub fn row(&self, y: usize) -> u32 {
        self.0[Self::word(y)]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[Self::word(y)]
    }

    /// A bit for each column that has a live cell.
    #[inline]
    pub fn occupied_columns(&self) -> u32 {
        self.0.iter().fold(0, |columns, row| columns | row)
    }

    /// A bit for each row that has a live cell.
    pub fn occupied_rows(&self) -> u32 {
        (0..Self::SIDE).fold(0, |rows, y| rows | u32::from(self.row(y) != 0) << y)
    }

    pub fn population(&self) -> u32 {
        self.0.as_chunks().0.iter().map(|&[low, high]| (u64::from(low) | u64::from(high) << 32).count_ones()).sum()
    }

    /// The live cells as (x, y), in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..Self::SIDE).flat_map(|y| ones(self.row(y)).map(move |x| (x, y)))
    }

    pub fn combine(&self, other: &Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut rows: [u32; Self::SIDE] = std::array::from_fn(|y| self.row(y));
        if symmetry.transpose {
            // The two blocks off the diagonal change places, in ever smaller squares.
            for (side, west) in
                [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
            {
                for y in (0..Self::SIDE).filter(|y| y & side == 0) {
                    let changes = (rows[y] >> side ^ rows[y + side]) & west;
                    (rows[y], rows[y + side]) = (rows[y] ^ changes << side, rows[y + side] ^ changes);
                }
            }
        }
        if symmetry.flip_y {
            rows.reverse();
        }
        Self::from_rows(|y| if symmetry.flip_x { rows[y].reverse_bits() } else { rows[y] })
    }

    /// The 4×4 blocks that start at one of 8×8, which are in reading order.
    #[inline]
    pub fn from_grid(grid: &[BitBlock; 64], first: usize) -> Self {
        let (mut bytes, mut leaf) = ([0; 128], Self::EMPTY);
        for (place, block) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            *block = grid[first + place / 4 * 8 + place % 4].to_le_bytes();
        }
        for (row, &bytes) in leaf.0.iter_mut().zip(interleaved::<4>(bytes).as_chunks().0) {
            *row = u32::from_le_bytes(bytes);
        }
        leaf
    }

    /// Sets `grid` to the blocks of four adjoining leaves, in reading order. Returns a bit for each that has a cell.
    #[inline]
    pub fn blocks_of_square(leaves: [&Self; 4], grid: &mut [BitBlock; 64]) -> u64 {
        let mut occupied = 0;
        for (leaf, first) in leaves.into_iter().zip([0, 4, 32, 36]) {
            let mut bytes = [0; 128];
            for (bytes, row) in bytes.as_chunks_mut().0.iter_mut().zip(&leaf.0) {
                *bytes = row.to_le_bytes();
            }
            for (place, &block) in interleaved::<3>(bytes).as_chunks().0.iter().enumerate() {
                grid[first + place / 4 * 8 + place % 4] = BitBlock::from_le_bytes(block);
            }
            // The rows of a block are the same byte of every fourth word.
            let mut any_row = [0; 4];
            for (word, row) in leaf.0.iter().enumerate() {
                any_row[word % 4] |= row;
            }
            for (y, bytes) in any_row.into_iter().enumerate() {
                let tops = (((bytes & 0x7f7f_7f7f) + 0x7f7f_7f7f) | bytes) & 0x8080_8080;
                occupied |= u64::from(tops.wrapping_mul(0x0020_4081) >> 28) << (first + 8 * y);
            }
        }
        occupied
    }

    /// The inverse of [`words`](Self::words).
    pub fn from_words(words: [u32; 32]) -> Self {
        Self(words)
    }

    /// The cells in an unspecified order.
    pub fn words(&self) -> &[u32; 32] {
        &self.0
    }
}

/// Interleaves the two halves some times, each of which rotates the seven bits of a byte's place by one.
#[inline(always)]
fn interleaved<const TIMES: usize>(mut bytes: [u8; 128]) -> [u8; 128] {
    for _ in 0..TIMES {
        let halves = bytes;
        for (place, pair) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = [halves[place], halves[64 + place]];
        }
    }
    bytes
}

impl PartialEq for Leaf {
    /// Branch-free, which beats a call to `memcmp`: leaves that are compared are nearly always equal.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.combine(other, |a, b| a ^ b).occupied_columns() == 0
    }
}

/// The positions of the set bits, rising.
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
