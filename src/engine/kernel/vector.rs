//! Eight rows of 64 cells as one value, and the portable way to compute with them.

use super::lanes::Lanes;

/// The operations that the base case needs. Every method must inline into the function that
/// enables a back end's instructions.
pub(super) trait Vector: Copy {
    type Half: Lanes;

    fn from_array(rows: [u64; 8]) -> Self;
    fn to_array(self) -> [u64; 8];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The cells of `self` that are not in `other`.
    fn and_not(self, other: Self) -> Self;
    /// Each cell takes the value of its western neighbour.
    fn west(self) -> Self;
    /// Each cell takes the value of its eastern neighbour.
    fn east(self) -> Self;
    /// As [`west`](Self::west), where `other` holds the 64 cells further west.
    fn west_from(self, other: Self) -> Self;
    /// As [`east`](Self::east), where `other` holds the 64 cells further east.
    fn east_from(self, other: Self) -> Self;
    /// Each lane takes the value of the one before, and the first that of the last of `before`.
    fn previous_lanes(self, before: Self) -> Self;
    /// Each lane takes the value of the one after, and the last that of the first of `after`.
    fn next_lanes(self, after: Self) -> Self;

    /// Each row's bits, moved down by some places.
    #[inline(always)]
    fn shifted_down(self, places: u32) -> Self {
        Self::from_array(self.to_array().map(|row| row >> places))
    }

    /// Each row's bits, moved up by some places.
    #[inline(always)]
    fn shifted_up(self, places: u32) -> Self {
        Self::from_array(self.to_array().map(|row| row << places))
    }

    /// Sixteen bytes, four times over.
    #[inline(always)]
    fn from_bytes(bytes: [u8; 16]) -> Self {
        let both = u128::from_le_bytes(bytes);
        let (low, high) = (both as u64, (both >> 64) as u64);
        Self::from_array([low, high, low, high, low, high, low, high])
    }

    /// For each byte of `index`, which is below 128, the one of [these sixteen](Self::from_bytes) that its low half names.
    fn shuffled(self, index: Self) -> Self {
        Self::from_array(each_byte(|place| byte(self, usize::from(byte(index, place) % 16))))
    }

    /// Byte by byte, `then` where `self` has the given bit, and `otherwise` elsewhere.
    fn select_bytes(self, bit: u32, then: Self, otherwise: Self) -> Self {
        Self::from_array(each_byte(|place| {
            byte(if byte(self, place) >> bit & 1 != 0 { then } else { otherwise }, place)
        }))
    }

    /// For each byte, which is below 64, that byte of a table.
    #[inline(always)]
    fn looked_up(self, table: &[[u8; 16]; 4]) -> Self {
        looked_up_in_parts(self, table)
    }

    /// Adds `bit`, which no byte has yet, to the bytes in which `a` and `b` have a bit in common.
    fn with_bit_where_bytes_meet(self, bit: u8, a: Self, b: Self) -> Self {
        self.or(Self::from_array(each_byte(|place| if byte(a.and(b), place) != 0 { bit } else { 0 })))
    }

    /// For each byte, how many up to and including it are 1.
    #[inline(always)]
    fn running_count_of_ones(self) -> Self {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let (mut lanes, mut before) = (self.to_array(), 0);
        for lane in &mut lanes {
            // A byte's highest bit is set if it differs from 1. One multiplication then sums the eight.
            let differences = *lane ^ ONES;
            let differs = ((differences & (0x7f * ONES)) + 0x7f * ONES) | differences;
            *lane = ((!differs >> 7 & ONES) + before).wrapping_mul(ONES);
            before = *lane >> 56;
        }
        Self::from_array(lanes)
    }

    /// The columns that have a live cell in any lane.
    #[inline(always)]
    fn any_lane(self) -> u64 {
        let [a, b, c, d, e, f, g, h] = self.to_array();
        a | b | c | d | e | f | g | h
    }

    /// Four rows each of two pairs of leaves, as rows of 64 cells.
    #[inline(always)]
    fn from_quadrants([nw, ne, sw, se]: [&[u32; 4]; 4]) -> Self {
        let mut rows = [0; 8];
        for lane in 0..4 {
            rows[lane] = u64::from(nw[lane]) | u64::from(ne[lane]) << 32;
            rows[lane + 4] = u64::from(sw[lane]) | u64::from(se[lane]) << 32;
        }
        Self::from_array(rows)
    }

    /// The middle 32 cells of the middle four lanes.
    #[inline(always)]
    fn centre(self) -> [u32; 4] {
        let rows = self.to_array();
        [(rows[2] >> 16) as u32, (rows[3] >> 16) as u32, (rows[4] >> 16) as u32, (rows[5] >> 16) as u32]
    }

    /// A full adder: the ones and the twos of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let partial = a.xor(b);
        (partial.xor(c), a.and(b).or(partial.and(c)))
    }

    /// `if self { then } else { otherwise }`, cell by cell.
    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        otherwise.xor(self.and(then.xor(otherwise)))
    }

    /// B3/S23, where the nine cells around `self` add up to `ones + 2 (twos + more_twos) + 4 fours`.
    #[inline(always)]
    fn life(self, ones: Self, twos: Self, more_twos: Self, fours: Self) -> Self {
        let bit_1 = twos.xor(more_twos);
        let bit_2 = twos.and(more_twos).xor(fours);
        // Three is 011 and four is 100.
        ones.xor(bit_2).and(bit_1.xor(bit_2)).and(ones.or(self))
    }

    /// One generation of B3/S23, where lane k of vector i holds row Nk + i. N is 6 or 8.
    #[inline(always)]
    fn life_generation<const N: usize>(cells: &[Self; N]) -> [Self; N] {
        super::two_states::life(cells)
    }
}

/// [`Vector::looked_up`], by a shuffle for each sixteen bytes.
#[inline(always)]
pub(super) fn looked_up_in_parts<V: Vector>(index: V, table: &[[u8; 16]; 4]) -> V {
    let mut parts = [index; 4];
    for (part, &bytes) in parts.iter_mut().zip(table) {
        *part = V::from_bytes(bytes).shuffled(index);
    }
    index.select_bytes(5, index.select_bytes(4, parts[3], parts[2]), index.select_bytes(4, parts[1], parts[0]))
}

fn byte(vector: impl Vector, place: usize) -> u8 {
    vector.to_array()[place / 8].to_le_bytes()[place % 8]
}

fn each_byte(byte: impl Fn(usize) -> u8) -> [u64; 8] {
    std::array::from_fn(|lane| u64::from_le_bytes(std::array::from_fn(|place| byte(8 * lane + place))))
}

/// Plain integers, which the compiler maps onto such vectors as the target always has.
#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 8]);

impl Portable {
    #[inline(always)]
    fn each(lane: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(lane))
    }
}

impl Vector for Portable {
    type Half = [u32; 8];

    #[inline(always)]
    fn from_array(rows: [u64; 8]) -> Self {
        Self(rows)
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 8] {
        self.0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] & other.0[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] | other.0[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] ^ other.0[lane])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] & !other.0[lane])
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self::each(|lane| self.0[lane] << 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self::each(|lane| self.0[lane] >> 1)
    }

    #[inline(always)]
    fn west_from(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] << 1 | other.0[lane] >> 63)
    }

    #[inline(always)]
    fn east_from(self, other: Self) -> Self {
        Self::each(|lane| self.0[lane] >> 1 | other.0[lane] << 63)
    }

    #[inline(always)]
    fn previous_lanes(self, before: Self) -> Self {
        Self::each(|lane| if lane == 0 { before.0[7] } else { self.0[lane - 1] })
    }

    #[inline(always)]
    fn next_lanes(self, after: Self) -> Self {
        Self::each(|lane| if lane == 7 { after.0[0] } else { self.0[lane + 1] })
    }
}
