//! The AVX2 and AVX-512 back ends.
//!
//! The vector types are private, and are used only under the entry points, which enable
//! their instructions. That is what makes each intrinsic here safe to call.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::intrinsics::intrinsics;
use super::lanes::Lanes;
use super::vector::{Vector, looked_up_in_parts};
use super::{Logic, Routine, Scratch};

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<Avx2>(logic, scratch)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl")]
pub(super) fn run_avx512<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<Avx512<false>>(logic, scratch)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi")]
pub(super) fn run_avx512_vbmi<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<Avx512<true>>(logic, scratch)
}

/// Under AVX-512 the compiler joins these operations into gates of three inputs.
#[derive(Clone, Copy)]
struct Ymm(__m256i);

impl Lanes for Ymm {
    intrinsics! {
        fn from_array(rows: [u32; 8]) -> Self { Self(transmute::<[u32; 8], __m256i>(rows)) }
        fn to_array(self) -> [u32; 8] { transmute::<__m256i, [u32; 8]>(self.0) }
        fn from_words(words: [u64; 4]) -> Self { Self(transmute::<[u64; 4], __m256i>(words)) }
        fn to_words(self) -> [u64; 4] { transmute::<__m256i, [u64; 4]>(self.0) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn shifted_up<const PLACES: i32>(self) -> Self { Self(_mm256_slli_epi32::<PLACES>(self.0)) }
        fn shifted_down<const PLACES: i32>(self) -> Self { Self(_mm256_srli_epi32::<PLACES>(self.0)) }
        fn previous_lanes(self) -> Self {
            Self(_mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6)))
        }
        fn next_lanes(self) -> Self {
            Self(_mm256_permutevar8x32_epi32(self.0, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0)))
        }
        fn occupied_lanes(self) -> u8 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(self.0, _mm256_setzero_si256()))) as u8
        }
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256i, __m256i);

impl Vector for Avx2 {
    type Half = Ymm;

    intrinsics! {
        fn from_array(rows: [u64; 8]) -> Self {
            let [low, high] = transmute::<[u64; 8], [__m256i; 2]>(rows);
            Self(low, high)
        }
        fn to_array(self) -> [u64; 8] { transmute::<[__m256i; 2], [u64; 8]>([self.0, self.1]) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0), _mm256_and_si256(self.1, other.1)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0), _mm256_or_si256(self.1, other.1)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0), _mm256_xor_si256(self.1, other.1)) }
        fn and_not(self, other: Self) -> Self {
            Self(_mm256_andnot_si256(other.0, self.0), _mm256_andnot_si256(other.1, self.1))
        }
        fn west(self) -> Self { Self(_mm256_slli_epi64(self.0, 1), _mm256_slli_epi64(self.1, 1)) }
        fn east(self) -> Self { Self(_mm256_srli_epi64(self.0, 1), _mm256_srli_epi64(self.1, 1)) }
        fn west_from(self, other: Self) -> Self {
            self.west().or(Self(_mm256_srli_epi64(other.0, 63), _mm256_srli_epi64(other.1, 63)))
        }
        fn east_from(self, other: Self) -> Self {
            self.east().or(Self(_mm256_slli_epi64(other.0, 63), _mm256_slli_epi64(other.1, 63)))
        }
        fn previous_lanes(self, before: Self) -> Self {
            let (low, high) = (_mm256_permute4x64_epi64(self.0, 0x93), _mm256_permute4x64_epi64(self.1, 0x93));
            let before = _mm256_permute4x64_epi64(before.1, 0x93);
            Self(_mm256_blend_epi32(low, before, 0x03), _mm256_blend_epi32(high, low, 0x03))
        }
        fn next_lanes(self, after: Self) -> Self {
            let (low, high) = (_mm256_permute4x64_epi64(self.0, 0x39), _mm256_permute4x64_epi64(self.1, 0x39));
            let after = _mm256_permute4x64_epi64(after.0, 0x39);
            Self(_mm256_blend_epi32(low, high, 0xc0), _mm256_blend_epi32(high, after, 0xc0))
        }
        fn shifted_down(self, places: u32) -> Self {
            let places = _mm256_set1_epi64x((places % 64).into());
            Self(_mm256_srlv_epi64(self.0, places), _mm256_srlv_epi64(self.1, places))
        }
        fn shifted_up(self, places: u32) -> Self {
            let places = _mm256_set1_epi64x((places % 64).into());
            Self(_mm256_sllv_epi64(self.0, places), _mm256_sllv_epi64(self.1, places))
        }
        fn shuffled(self, index: Self) -> Self {
            Self(_mm256_shuffle_epi8(self.0, index.0), _mm256_shuffle_epi8(self.0, index.1))
        }
        fn select_bytes(self, bit: u32, then: Self, otherwise: Self) -> Self {
            let to_top = _mm256_set1_epi64x((7 - bit).into());
            let (low, high) = (_mm256_sllv_epi64(self.0, to_top), _mm256_sllv_epi64(self.1, to_top));
            Self(_mm256_blendv_epi8(otherwise.0, then.0, low), _mm256_blendv_epi8(otherwise.1, then.1, high))
        }
        fn with_bit_where_bytes_meet(self, bit: u8, a: Self, b: Self) -> Self {
            let (common, zero) = (a.and(b), _mm256_setzero_si256());
            let apart = Self(_mm256_cmpeq_epi8(common.0, zero), _mm256_cmpeq_epi8(common.1, zero));
            self.or(Self::from_bytes([bit; 16]).and_not(apart))
        }
        fn running_count_of_ones(self) -> Self {
            let (mut halves, mut before) = ([self.0, self.1], _mm256_setzero_si256());
            for counts in &mut halves {
                *counts = _mm256_abs_epi8(_mm256_cmpeq_epi8(*counts, _mm256_set1_epi8(1)));
                *counts = _mm256_add_epi8(*counts, _mm256_slli_si256(*counts, 1));
                *counts = _mm256_add_epi8(*counts, _mm256_slli_si256(*counts, 2));
                *counts = _mm256_add_epi8(*counts, _mm256_slli_si256(*counts, 4));
                *counts = _mm256_add_epi8(*counts, _mm256_slli_si256(*counts, 8));
                // Those shifts stay within sixteen bytes, so each sixteen still lacks the totals before it.
                let totals = _mm256_shuffle_epi8(*counts, _mm256_set1_epi8(15));
                *counts = _mm256_add_epi8(_mm256_add_epi8(*counts, before), _mm256_permute2x128_si256(totals, totals, 0x08));
                before = _mm256_add_epi8(totals, _mm256_permute2x128_si256(totals, totals, 0x01));
            }
            Self(halves[0], halves[1])
        }
        fn from_quadrants(quadrants: [&[u32; 4]; 4]) -> Self {
            let nw = _mm256_cvtepu32_epi64(transmute::<[u32; 4], __m128i>(*quadrants[0]));
            let ne = _mm256_cvtepu32_epi64(transmute::<[u32; 4], __m128i>(*quadrants[1]));
            let sw = _mm256_cvtepu32_epi64(transmute::<[u32; 4], __m128i>(*quadrants[2]));
            let se = _mm256_cvtepu32_epi64(transmute::<[u32; 4], __m128i>(*quadrants[3]));
            Self(nw, sw).or(Self(_mm256_slli_epi64(ne, 32), _mm256_slli_epi64(se, 32)))
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512<const HAS_VBMI: bool>(__m512i);

impl<const HAS_VBMI: bool> Vector for Avx512<HAS_VBMI> {
    type Half = Ymm;

    intrinsics! {
        fn from_array(rows: [u64; 8]) -> Self { Self(transmute::<[u64; 8], __m512i>(rows)) }
        fn to_array(self) -> [u64; 8] { transmute::<__m512i, [u64; 8]>(self.0) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn any_lane(self) -> u64 { _mm512_reduce_or_epi64(self.0) as u64 }
        fn west(self) -> Self { Self(_mm512_slli_epi64(self.0, 1)) }
        fn east(self) -> Self { Self(_mm512_srli_epi64(self.0, 1)) }
        fn west_from(self, other: Self) -> Self { self.west().or(Self(_mm512_srli_epi64(other.0, 63))) }
        fn east_from(self, other: Self) -> Self { self.east().or(Self(_mm512_slli_epi64(other.0, 63))) }
        fn previous_lanes(self, before: Self) -> Self { Self(_mm512_alignr_epi64(self.0, before.0, 7)) }
        fn next_lanes(self, after: Self) -> Self { Self(_mm512_alignr_epi64(after.0, self.0, 1)) }
        fn shifted_down(self, places: u32) -> Self { Self(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(places.into()))) }
        fn shifted_up(self, places: u32) -> Self { Self(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(places.into()))) }
        fn shuffled(self, index: Self) -> Self { Self(_mm512_shuffle_epi8(self.0, index.0)) }
        fn select_bytes(self, bit: u32, then: Self, otherwise: Self) -> Self {
            Self(_mm512_mask_blend_epi8(_mm512_test_epi8_mask(self.0, _mm512_set1_epi8(1 << bit)), otherwise.0, then.0))
        }
        fn looked_up(self, table: &[[u8; 16]; 4]) -> Self {
            if HAS_VBMI {
                Self(_mm512_permutexvar_epi8(self.0, transmute::<[[u8; 16]; 4], __m512i>(*table)))
            } else {
                looked_up_in_parts(self, table)
            }
        }
        fn with_bit_where_bytes_meet(self, bit: u8, a: Self, b: Self) -> Self {
            Self(_mm512_mask_add_epi8(self.0, _mm512_test_epi8_mask(a.0, b.0), self.0, _mm512_set1_epi8(bit as i8)))
        }
        fn running_count_of_ones(self) -> Self {
            let [low, high] = transmute::<__m512i, [__m256i; 2]>(self.0);
            Self::from_array(Avx2(low, high).running_count_of_ones().to_array())
        }
        fn from_quadrants(quadrants: [&[u32; 4]; 4]) -> Self {
            let [nw, ne, sw, se] = quadrants;
            let west = _mm512_cvtepu32_epi64(transmute::<[[u32; 4]; 2], __m256i>([*nw, *sw]));
            let east = _mm512_cvtepu32_epi64(transmute::<[[u32; 4]; 2], __m256i>([*ne, *se]));
            Self(_mm512_or_si512(west, _mm512_slli_epi64(east, 32)))
        }
        fn centre(self) -> [u32; 4] {
            let middle = _mm512_cvtepi64_epi32(_mm512_srli_epi64(_mm512_alignr_epi64(self.0, self.0, 2), 16));
            transmute::<__m128i, [u32; 4]>(_mm256_castsi256_si128(middle))
        }
        fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
            (Self(_mm512_ternarylogic_epi64(a.0, b.0, c.0, 0x96)), Self(_mm512_ternarylogic_epi64(a.0, b.0, c.0, 0xe8)))
        }
        fn select(self, then: Self, otherwise: Self) -> Self {
            Self(_mm512_ternarylogic_epi64(self.0, then.0, otherwise.0, 0xca))
        }
        fn life(self, ones: Self, twos: Self, more_twos: Self, fours: Self) -> Self {
            // Three gates, found by exhaustive search.
            let exactly_one = _mm512_ternarylogic_epi64(fours.0, twos.0, ones.0, 0x16);
            let barren = _mm512_ternarylogic_epi64(exactly_one, fours.0, more_twos.0, 0x9e);
            Self(_mm512_ternarylogic_epi64(barren, self.0, ones.0, 0x0e))
        }
    }
}
