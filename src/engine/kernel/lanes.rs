//! Eight rows of 32 cells as one value, which is half of a [`Vector`](super::vector::Vector).

/// The operations that a [soup's window](super::soup_window) needs. Each must inline, as a vector's do.
pub(super) trait Lanes: Copy {
    fn from_array(rows: [u32; 8]) -> Self;
    fn to_array(self) -> [u32; 8];
    /// Each word has two rows, with the earlier in its low half.
    fn from_words(words: [u64; 4]) -> Self;
    fn to_words(self) -> [u64; 4];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// The cells of `self` that are not in `other`.
    fn and_not(self, other: Self) -> Self;
    fn shifted_up<const PLACES: i32>(self) -> Self;
    fn shifted_down<const PLACES: i32>(self) -> Self;
    /// Each lane but the first takes the value of the one before.
    fn previous_lanes(self) -> Self;
    /// Each lane but the last takes the value of the one after.
    fn next_lanes(self) -> Self;
    /// A bit for each lane that has a cell. No lane's top bit is set.
    fn occupied_lanes(self) -> u8;

    #[inline(always)]
    fn splat(row: u32) -> Self {
        Self::from_array([row; 8])
    }

    /// A full adder: the ones and the twos of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let partial = a.xor(b);
        (partial.xor(c), a.and(b).or(partial.and(c)))
    }
}

impl Lanes for [u32; 8] {
    #[inline(always)]
    fn from_array(rows: [u32; 8]) -> Self {
        rows
    }

    #[inline(always)]
    fn to_array(self) -> [u32; 8] {
        self
    }

    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        std::array::from_fn(|lane| (words[lane / 2] >> (lane % 2 * 32)) as u32)
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 4] {
        std::array::from_fn(|word| u64::from(self[2 * word]) | u64::from(self[2 * word + 1]) << 32)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] & other[lane])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] | other[lane])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] ^ other[lane])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] & !other[lane])
    }

    #[inline(always)]
    fn shifted_up<const PLACES: i32>(self) -> Self {
        self.map(|row| row << PLACES)
    }

    #[inline(always)]
    fn shifted_down<const PLACES: i32>(self) -> Self {
        self.map(|row| row >> PLACES)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        std::array::from_fn(|lane| self[(lane + 7) % 8])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        std::array::from_fn(|lane| self[(lane + 1) % 8])
    }

    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        (0..8).fold(0, |lanes, lane| lanes | u8::from(self[lane] != 0) << lane)
    }
}
