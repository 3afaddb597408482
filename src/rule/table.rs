//! A transition table: the next state for each of the 512 neighbourhoods.
//!
//! A neighbourhood is nine bits, in the order that MAP rules use:
//!
//! ```text
//! 256 128  64
//!  32  16   8
//!   4   2   1
//! ```

use std::ops::{BitAnd, BitXor, Not};
use std::sync::LazyLock;

use super::tabulated::image;
use crate::base::Symmetry;

pub(crate) const CENTRE: usize = 16;
pub(crate) const ALL_ALIVE: usize = 511;
/// The eight neighbours.
pub(crate) const RING: usize = ALL_ALIVE ^ CENTRE;

/// The bit of the neighbour at an offset of -1, 0 or 1 on each axis.
pub(crate) fn neighbour_bit(dx: i64, dy: i64) -> usize {
    256 >> (3 * (dy + 1) + dx + 1)
}

/// A neighbourhood, rotated or reflected.
pub(crate) fn transform(neighbourhood: usize, symmetry: Symmetry) -> usize {
    (0..9).filter(|place| neighbourhood & 256 >> place != 0).map(|place| 256 >> image(place, symmetry)).sum()
}

/// Any Boolean function of a neighbourhood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The `@TABLE` section of a rule file that gives it.
    #[cfg(feature = "report")]
    pub fn as_section(&self) -> String {
        /// The centre, and then clockwise from the north.
        const ORDER: [usize; 9] = [CENTRE, 128, 64, 8, 1, 2, 4, 32, 256];
        let digit = |alive: bool| if alive { '1' } else { '0' };
        let case = |cells: usize| {
            ORDER.into_iter().map(move |bit| digit(cells & bit != 0)).chain([digit(self.get(cells)), '\n'])
        };
        let cases = String::from_iter((0..=ALL_ALIVE).flat_map(case));
        format!("@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n{cases}")
    }

    pub fn from_fn(mut alive: impl FnMut(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for neighbourhood in 0..=ALL_ALIVE {
            words[neighbourhood / 64] |= u64::from(alive(neighbourhood)) << (neighbourhood % 64);
        }
        Self(words)
    }

    /// B3/S23.
    pub fn life() -> Self {
        static LIFE: LazyLock<Table> =
            LazyLock::new(|| Table::from_fn(|cells| cells.count_ones() == 3 || (cells & !CENTRE).count_ones() == 3));
        *LIFE
    }

    pub fn get(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 != 0
    }

    pub fn is_never(&self) -> bool {
        self.0 == [0; 8]
    }

    /// How many neighbourhoods it holds for.
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_preserved_by(&self, symmetry: Symmetry) -> bool {
        static IMAGES: LazyLock<Vec<(Symmetry, [u16; ALL_ALIVE + 1])>> = LazyLock::new(|| {
            let images = |symmetry| std::array::from_fn(|cells| transform(cells, symmetry) as u16);
            Symmetry::all().map(|symmetry| (symmetry, images(symmetry))).collect()
        });
        let mut images = IMAGES.iter().filter(|(each, _)| *each == symmetry).map(|(_, images)| images);
        images.all(|images| *self == Self::from_fn(|cells| self.get(images[cells].into())))
    }

    /// Whether one cell of the neighbourhood ever makes a difference.
    pub fn depends_on(&self, bit: usize) -> bool {
        (0..=ALL_ALIVE).any(|cells| self.get(cells) != self.get(cells ^ bit))
    }

    /// The same rule, read from inverted cells.
    pub fn of_inverted_cells(&self) -> Self {
        Self::from_fn(|cells| self.get(ALL_ALIVE ^ cells))
    }
}

impl Not for Table {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl BitAnd for Table {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitXor for Table {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}
