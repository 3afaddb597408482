//! The lanes along which ships travel, which StreamLife compares.

use crate::engine::kernel::Axis;

/// The lanes of all four axes lie on one number line, in stretches of 2 to this power.
pub(super) const STRETCH_BITS: u32 = 30;

/// The lane of the cell (`x`, `y`), which is not negative within a square of the given side.
pub(super) fn lane(axis: Axis, x: u32, y: u32, side: u32) -> u32 {
    match axis {
        Axis::NorthSouth => x,
        Axis::WestEast => y,
        Axis::NorthwestSoutheast => side + x - y,
        Axis::NortheastSouthwest => x + y,
    }
}

/// The most lanes by which two cells of one 3×3 neighbourhood differ.
pub(super) fn reach(axis: Axis) -> u32 {
    match axis {
        Axis::NorthSouth | Axis::WestEast => 2,
        Axis::NorthwestSoutheast | Axis::NortheastSouthwest => 4,
    }
}

/// Lanes side by side, and their [`reach`] more at the end. So if the bands of two cells do not
/// overlap, no neighbourhood holds both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Band {
    pub first: u32,
    pub last: u32,
}

impl Band {
    pub fn of_lane(axis: Axis, lane: u32) -> Self {
        let first = (axis as u32) << STRETCH_BITS | lane;
        Self { first, last: first + reach(axis) }
    }

    pub fn axis(self) -> Axis {
        Axis::ALL[(self.first >> STRETCH_BITS) as usize]
    }
}
