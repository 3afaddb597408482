//! How a jump of any length divides among the levels.
//!
//! A node's RESULT lies 2^(level-2) generations ahead. For a jump of n, a node needs
//! n mod 2^(level-2) instead. If that has its top bit set, the first half-step is a full one and the
//! second takes the rest. So one pass serves any n, and each level has just one shorter step.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::kernel::MAX_GENERATIONS;
use crate::rule::Parity;
use crate::store::NodeId;
use crate::tree::Level;

/// How far a square is to be advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Span {
    /// No generations: just its centre.
    Zero,
    /// The jump's remainder at this level, which is not zero.
    Part,
    /// 2^(level-2) generations: its RESULT.
    Full,
}

/// Numbers each length of step ever asked for, so that changing the step loses no memo. A length is
/// its top bit and the number of the rest; 0 and 1 stand for no generations, from each parity.
#[derive(Default)]
pub(super) struct Lengths(FxHashMap<(u64, u32), u32>);

pub(super) struct Plan {
    generations: BigUint,
    /// For each count of low bits, the number of the length that they make.
    remainders: Vec<u32>,
    lowest_bit: u64,
    /// That of the first generation. It is odd only in a jump of one.
    pub parity: Parity,
}

impl Plan {
    /// For a jump of at least one generation.
    pub fn new(generations: &BigUint, parity: Parity, lengths: &mut Lengths) -> Self {
        debug_assert!(parity == Parity::Even || generations.bits() == 1);
        let mut remainders = vec![parity as u32];
        for bit in 0..generations.bits() {
            let (rest, unused) = (remainders[bit as usize], lengths.0.len() as u32 + 2);
            remainders.push(if generations.bit(bit) { *lengths.0.entry((bit, rest)).or_insert(unused) } else { rest });
        }
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        Self { generations: generations.clone(), remainders, lowest_bit, parity }
    }

    /// The spans of the two half-steps that make up `span` at a level above the base.
    #[inline]
    pub fn halves(&self, level: Level, span: Span) -> (Span, Span) {
        let top_bit = u64::from(level.0 - 3);
        match span {
            Span::Zero | Span::Full => (span, span),
            // A lone full half-step goes second, where it has four squares to advance, not nine.
            Span::Part if top_bit == self.lowest_bit => (Span::Zero, Span::Full),
            Span::Part if self.generations.bit(top_bit) => (Span::Full, Span::Part),
            Span::Part => (Span::Zero, Span::Part),
        }
    }

    /// The tag under which a span is memoized at a level.
    pub fn tag(&self, level: Level, span: Span) -> NodeId {
        match span {
            Span::Part => NodeId::tag(self.remainders[(level.0 as usize - 2).min(self.remainders.len() - 1)]),
            Span::Zero | Span::Full => NodeId::tag(0),
        }
    }

    /// The generations in a span at the base level.
    pub fn base_generations(&self, span: Span) -> u32 {
        match span {
            Span::Zero => 0,
            Span::Part => self.generations.iter_u32_digits().next().unwrap_or(0) % MAX_GENERATIONS,
            Span::Full => MAX_GENERATIONS,
        }
    }
}
