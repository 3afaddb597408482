//! How a jump of any length divides among the levels.
//!
//! A node's RESULT lies 2^(level-2) generations ahead. For a jump of n, a node needs
//! n mod 2^(level-2) instead. If that has its top bit set, the first half-step is a full one and the
//! second takes the rest. So one pass serves any n, and each level has just one shorter step.
//!
//! Where light crosses up to 2^k cells in a generation, every level stands for the one k below it.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::Stop;
use crate::rule::Parity;
use crate::tree::Level;
use crate::tree::store::{NodeId, Store};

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
pub(super) struct Lengths {
    numbers: FxHashMap<(u64, u32), u32>,
    /// How many have been given out. A forgotten length gets a new number, so no old memo is misread.
    issued: u32,
}

impl Lengths {
    /// Room for several of the longest steps, in about 2 MiB.
    const REMEMBERED: usize = 1 << 16;
    /// Half of all tags. One step takes far fewer than the rest.
    const ISSUABLE: u32 = 1 << 29;

    /// Keeps the table small. Once the numbers run low, the store forgets its memos so that they can start again.
    pub fn tidy(&mut self, store: &mut Store) -> Result<(), Stop> {
        if self.issued >= Self::ISSUABLE {
            store.forget_results()?;
            *self = Self::default();
        } else if self.numbers.len() >= Self::REMEMBERED {
            self.numbers.clear();
        }
        Ok(())
    }

    fn number(&mut self, top_bit: u64, rest: u32) -> u32 {
        *self.numbers.entry((top_bit, rest)).or_insert_with(|| {
            self.issued += 1;
            self.issued + Parity::Odd as u32
        })
    }
}

pub(super) struct Plan {
    generations: BigUint,
    /// For each count of low bits, the number of the length that they make.
    remainders: Vec<u32>,
    lowest_bit: u64,
    /// The level whose RESULTs are one generation on.
    unit_level: u32,
    /// That of the first generation. It is odd only in a jump of one.
    pub parity: Parity,
}

impl Plan {
    /// For a jump of at least one generation. Light crosses at most 2^`speed_log2` cells in one.
    pub fn new(generations: &BigUint, parity: Parity, speed_log2: u32, lengths: &mut Lengths) -> Self {
        debug_assert!(parity == Parity::Even || generations.bits() == 1);
        let mut remainders = vec![parity as u32];
        for bit in 0..generations.bits() {
            let rest = remainders[bit as usize];
            remainders.push(if generations.bit(bit) { lengths.number(bit, rest) } else { rest });
        }
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        Self { generations: generations.clone(), remainders, lowest_bit, unit_level: 2 + speed_log2, parity }
    }

    /// The spans of the two half-steps that make up `span` at a level above the base.
    #[inline]
    pub fn halves(&self, level: Level, span: Span) -> (Span, Span) {
        let top_bit = u64::from(level.0 - 1 - self.unit_level);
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
            Span::Part => {
                NodeId::tag(self.remainders[((level.0 - self.unit_level) as usize).min(self.remainders.len() - 1)])
            }
            Span::Zero | Span::Full => NodeId::tag(0),
        }
    }

    /// The generations in a span at the base level.
    pub fn base_generations(&self, base: Level, span: Span) -> u32 {
        let full = 1 << (base.0 - self.unit_level);
        match span {
            Span::Zero => 0,
            Span::Part => self.generations.iter_u32_digits().next().unwrap_or(0) % full,
            Span::Full => full,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Resources;

    #[test]
    fn a_forgotten_length_never_takes_the_number_of_another() {
        let (mut lengths, mut store) = (Lengths::default(), Store::new(Resources::default()).unwrap());
        let mut owners = FxHashMap::default();
        for length in (1..100_000u32).chain(1..100) {
            lengths.tidy(&mut store).unwrap();
            let tag = Plan::new(&length.into(), Parity::Even, 0, &mut lengths).tag(Level(30), Span::Part);
            assert_eq!(*owners.entry(tag).or_insert(length), length);
        }
        assert!(lengths.numbers.len() < Lengths::REMEMBERED && store.collections() == 0);
        lengths.issued = Lengths::ISSUABLE;
        lengths.tidy(&mut store).unwrap();
        assert_eq!((lengths.issued, store.collections()), (0, 1));
    }
}
