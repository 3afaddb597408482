//! The NEON back end. Every aarch64 processor has these instructions, so each intrinsic is safe to call.
//!
//! Its bitwise select takes three inputs, which shortens the adders. One of its lookups takes a whole table of 64 bytes.

use std::arch::aarch64::*;
use std::arch::asm;
use std::mem::transmute;

use super::intrinsics::intrinsics;
use super::lanes::Lanes;
use super::vector::Vector;
use super::{Logic, Routine, Scratch};

#[inline(never)]
pub(super) fn run_neon<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<Neon>(logic, scratch)
}

/// `if mask { then } else { otherwise }`, bit by bit. The compiler would take the intrinsic apart, into three instructions.
#[inline(always)]
fn select(mut mask: uint64x2_t, then: uint64x2_t, otherwise: uint64x2_t) -> uint64x2_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "bsl {:v}.16b, {:v}.16b, {:v}.16b",
            inout(vreg) mask, in(vreg) then, in(vreg) otherwise,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    mask
}

/// A full adder: the ones and the twos of `a + b + c`.
#[inline(always)]
fn add(a: uint64x2_t, b: uint64x2_t, c: uint64x2_t) -> (uint64x2_t, uint64x2_t) {
    // SAFETY: see the module's comment.
    let (differ, ones) = unsafe { (veorq_u64(a, b), veorq_u64(veorq_u64(a, b), c)) };
    (ones, select(differ, c, a))
}

/// [`Vector::life`] in five gates, found by exhaustive search.
#[inline(always)]
fn life(
    cells: uint64x2_t,
    (ones, twos): (uint64x2_t, uint64x2_t),
    (more_twos, fours): (uint64x2_t, uint64x2_t),
) -> uint64x2_t {
    // SAFETY: see the module's comment.
    unsafe {
        // This is clear only where the total is 0, 1, 4 or 5.
        let is_not_four = select(more_twos, vornq_u64(fours, twos), twos);
        select(is_not_four, vbicq_u64(ones, fours), vbicq_u64(cells, ones))
    }
}

/// Rows 0 to 3, and 4 to 7.
#[derive(Clone, Copy)]
struct Half(uint32x4_t, uint32x4_t);

impl Half {
    intrinsics! {
        fn words(self) -> [uint64x2_t; 2] { [vreinterpretq_u64_u32(self.0), vreinterpretq_u64_u32(self.1)] }
        fn of_words(low: uint64x2_t, high: uint64x2_t) -> Self { Self(vreinterpretq_u32_u64(low), vreinterpretq_u32_u64(high)) }
    }
}

impl Lanes for Half {
    intrinsics! {
        fn from_array(rows: [u32; 8]) -> Self {
            let [low, high] = transmute::<[u32; 8], [uint32x4_t; 2]>(rows);
            Self(low, high)
        }
        fn to_array(self) -> [u32; 8] { transmute::<[uint32x4_t; 2], [u32; 8]>([self.0, self.1]) }
        fn from_words(words: [u64; 4]) -> Self { Self::from_array(transmute::<[u64; 4], [u32; 8]>(words)) }
        fn to_words(self) -> [u64; 4] { transmute::<[uint32x4_t; 2], [u64; 4]>([self.0, self.1]) }
        fn and(self, other: Self) -> Self { Self(vandq_u32(self.0, other.0), vandq_u32(self.1, other.1)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u32(self.0, other.0), vorrq_u32(self.1, other.1)) }
        fn xor(self, other: Self) -> Self { Self(veorq_u32(self.0, other.0), veorq_u32(self.1, other.1)) }
        fn and_not(self, other: Self) -> Self { Self(vbicq_u32(self.0, other.0), vbicq_u32(self.1, other.1)) }
        fn shifted_up<const PLACES: i32>(self) -> Self { Self(vshlq_n_u32::<PLACES>(self.0), vshlq_n_u32::<PLACES>(self.1)) }
        fn shifted_down<const PLACES: i32>(self) -> Self { Self(vshrq_n_u32::<PLACES>(self.0), vshrq_n_u32::<PLACES>(self.1)) }
        fn previous_lanes(self) -> Self { Self(vextq_u32::<3>(self.1, self.0), vextq_u32::<3>(self.0, self.1)) }
        fn next_lanes(self) -> Self { Self(vextq_u32::<1>(self.0, self.1), vextq_u32::<1>(self.1, self.0)) }
        fn occupied_lanes(self) -> u8 {
            let occupied = vcombine_u16(vmovn_u32(vtstq_u32(self.0, self.0)), vmovn_u32(vtstq_u32(self.1, self.1)));
            vaddvq_u16(vandq_u16(occupied, transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]))) as u8
        }
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let (a, b, c) = (a.words(), b.words(), c.words());
        let (low, high) = (add(a[0], b[0], c[0]), add(a[1], b[1], c[1]));
        (Self::of_words(low.0, high.0), Self::of_words(low.1, high.1))
    }
}

/// Each register has two rows.
#[derive(Clone, Copy)]
struct Neon([uint64x2_t; 4]);

/// The vector whose register `i` is an expression in `i`.
macro_rules! each {
    ($i:ident => $register:expr) => {
        Neon([each!(0, $i, $register), each!(1, $i, $register), each!(2, $i, $register), each!(3, $i, $register)])
    };
    ($number:literal, $i:ident, $register:expr) => {{
        let $i: usize = $number;
        $register
    }};
}

impl Neon {
    intrinsics! {
        fn bytes(self, i: usize) -> uint8x16_t { vreinterpretq_u8_u64(self.0[i]) }
    }
}

impl Vector for Neon {
    type Half = Half;

    intrinsics! {
        fn from_array(rows: [u64; 8]) -> Self { Self(transmute::<[u64; 8], [uint64x2_t; 4]>(rows)) }
        fn to_array(self) -> [u64; 8] { transmute::<[uint64x2_t; 4], [u64; 8]>(self.0) }
        fn and(self, other: Self) -> Self { each!(i => vandq_u64(self.0[i], other.0[i])) }
        fn or(self, other: Self) -> Self { each!(i => vorrq_u64(self.0[i], other.0[i])) }
        fn xor(self, other: Self) -> Self { each!(i => veorq_u64(self.0[i], other.0[i])) }
        fn and_not(self, other: Self) -> Self { each!(i => vbicq_u64(self.0[i], other.0[i])) }
        fn west(self) -> Self { each!(i => vshlq_n_u64::<1>(self.0[i])) }
        fn east(self) -> Self { each!(i => vshrq_n_u64::<1>(self.0[i])) }
        fn west_from(self, other: Self) -> Self { each!(i => vsriq_n_u64::<63>(self.west().0[i], other.0[i])) }
        fn east_from(self, other: Self) -> Self { each!(i => vsliq_n_u64::<63>(self.east().0[i], other.0[i])) }
        fn previous_lanes(self, before: Self) -> Self {
            let earlier = [before.0[3], self.0[0], self.0[1], self.0[2]];
            each!(i => vextq_u64::<1>(earlier[i], self.0[i]))
        }
        fn next_lanes(self, after: Self) -> Self {
            let later = [self.0[1], self.0[2], self.0[3], after.0[0]];
            each!(i => vextq_u64::<1>(self.0[i], later[i]))
        }
        fn shifted_down(self, places: u32) -> Self { each!(i => vshlq_u64(self.0[i], vdupq_n_s64(-i64::from(places)))) }
        fn shifted_up(self, places: u32) -> Self { each!(i => vshlq_u64(self.0[i], vdupq_n_s64(places.into()))) }
        fn shuffled(self, index: Self) -> Self {
            let index = index.and(Self::from_bytes([15; 16]));
            each!(i => vreinterpretq_u64_u8(vqtbl1q_u8(self.bytes(0), index.bytes(i))))
        }
        fn select_bytes(self, bit: u32, then: Self, otherwise: Self) -> Self {
            each!(i => vreinterpretq_u64_u8(vtstq_u8(self.bytes(i), vdupq_n_u8(1 << bit)))).select(then, otherwise)
        }
        fn looked_up(self, table: &[[u8; 16]; 4]) -> Self {
            let table = transmute::<[[u8; 16]; 4], uint8x16x4_t>(*table);
            each!(i => vreinterpretq_u64_u8(vqtbl4q_u8(table, self.bytes(i))))
        }
        fn with_bit_where_bytes_meet(self, bit: u8, a: Self, b: Self) -> Self {
            Self::from_bytes([bit; 16]).select(each!(i => vreinterpretq_u64_u8(vtstq_u8(a.bytes(i), b.bytes(i)))), self)
        }
        fn running_count_of_ones(self) -> Self {
            let (zero, one) = (vdupq_n_u8(0), vdupq_n_u8(1));
            let (mut all, mut before) = (self, zero);
            for i in 0..4 {
                let mut counts = vandq_u8(vceqq_u8(self.bytes(i), one), one);
                counts = vaddq_u8(counts, vextq_u8::<15>(zero, counts));
                counts = vaddq_u8(counts, vextq_u8::<14>(zero, counts));
                counts = vaddq_u8(counts, vextq_u8::<12>(zero, counts));
                counts = vaddq_u8(vaddq_u8(counts, vextq_u8::<8>(zero, counts)), before);
                (all.0[i], before) = (vreinterpretq_u64_u8(counts), vdupq_laneq_u8::<15>(counts));
            }
            all
        }
        fn from_quadrants(quadrants: [&[u32; 4]; 4]) -> Self {
            let [nw, ne, sw, se] = quadrants;
            let [nw, ne, sw, se] = transmute::<[[u32; 4]; 4], [uint32x4_t; 4]>([*nw, *ne, *sw, *se]);
            let rows = [vzip1q_u32(nw, ne), vzip2q_u32(nw, ne), vzip1q_u32(sw, se), vzip2q_u32(sw, se)];
            each!(i => vreinterpretq_u64_u32(rows[i]))
        }
        fn centre(self) -> [u32; 4] {
            transmute::<uint32x4_t, [u32; 4]>(vshrn_high_n_u64::<16>(vshrn_n_u64::<16>(self.0[1]), self.0[2]))
        }
    }

    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        each!(i => select(self.0[i], then.0[i], otherwise.0[i]))
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let sums = [0, 1, 2, 3].map(|i| add(a.0[i], b.0[i], c.0[i]));
        (each!(i => sums[i].0), each!(i => sums[i].1))
    }

    #[inline(always)]
    fn life(self, ones: Self, twos: Self, more_twos: Self, fours: Self) -> Self {
        each!(i => life(self.0[i], (ones.0[i], twos.0[i]), (more_twos.0[i], fours.0[i])))
    }

    /// A square fills all 32 registers, so this goes down one register of its vectors at a time.
    #[inline(always)]
    fn life_generation<const N: usize>(cells: &[Self; N]) -> [Self; N] {
        // SAFETY: see the module's comment.
        let row_sums = |row| unsafe { add(vshlq_n_u64::<1>(row), vshrq_n_u64::<1>(row), row) };
        let (first, last) = (cells[N - 1].previous_lanes(cells[N - 1]), cells[0].next_lanes(cells[0]));
        let mut next = *cells;
        for k in 0..4 {
            let (mut above, mut upper) = (row_sums(first.0[k]), row_sums(cells[0].0[k]));
            // Two rows at a time, whose totals share the sums of both.
            for pair in 0..N / 2 {
                let i = 2 * pair;
                let (lower, below) = (row_sums(cells[i + 1].0[k]), row_sums(cells.get(i + 2).unwrap_or(&last).0[k]));
                next[i].0[k] = life(cells[i].0[k], add(upper.0, lower.0, above.0), add(upper.1, lower.1, above.1));
                next[i + 1].0[k] =
                    life(cells[i + 1].0[k], add(upper.0, lower.0, below.0), add(upper.1, lower.1, below.1));
                (above, upper) = (lower, below);
            }
        }
        next
    }
}
