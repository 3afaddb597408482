//! The leaves on which a rule file runs: 8×8 cells of a byte each.

use super::Leaf;

/// The states of 8×8 cells, a byte each and a word to a row. The store keeps one as half of a leaf.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block(pub [u64; Self::SIDE]);

impl Block {
    pub const SIDE: usize = 8;

    #[inline]
    pub fn of(leaf: &Leaf) -> Self {
        Self(std::array::from_fn(|y| u64::from(leaf.0[2 * y]) | u64::from(leaf.0[2 * y + 1]) << 32))
    }

    #[inline]
    pub fn to_leaf(self) -> Leaf {
        Leaf(std::array::from_fn(|word| self.0.get(word / 2).map_or(0, |row| (row >> (word % 2 * 32)) as u32)))
    }

    /// The middle of four: NW, NE, SW and SE.
    #[inline]
    pub fn centre([nw, ne, sw, se]: [Self; 4]) -> Self {
        const HALF: usize = Block::SIDE / 2;
        Self(std::array::from_fn(|y| {
            let (west, east, y) = if y < HALF { (&nw, &ne, y + HALF) } else { (&sw, &se, y - HALF) };
            west.0[y] >> 32 | east.0[y] << 32
        }))
    }
}
