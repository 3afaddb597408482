//! Eight rows of 64 cells as one value, and the portable way to compute with them.

/// The operations that the base case needs. Every method must inline into the function that
/// enables a back end's instructions.
pub(super) trait Vector: Copy {
    fn from_array(rows: [u64; 8]) -> Self;
    fn to_array(self) -> [u64; 8];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The cells of `self` that are not in `other`.
    fn and_not(self, other: Self) -> Self;
    fn is_zero(self) -> bool;
    /// Each cell takes the value of its western neighbour.
    fn west(self) -> Self;
    /// Each cell takes the value of its eastern neighbour.
    fn east(self) -> Self;
    /// Each lane takes the value of the one before. The first is left unspecified.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the value of the one after. The last is left unspecified.
    fn next_lanes(self) -> Self;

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
}

/// Plain integers, which the compiler maps onto SSE2 or NEON.
#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 8]);

impl Portable {
    #[inline(always)]
    fn each(lane: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(lane))
    }
}

impl Vector for Portable {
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
    fn is_zero(self) -> bool {
        self.0 == [0; 8]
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
    fn previous_lanes(self) -> Self {
        Self::each(|lane| self.0[(lane + 7) % 8])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self::each(|lane| self.0[(lane + 1) % 8])
    }
}
