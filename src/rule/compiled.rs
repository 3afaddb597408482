//! The rule of the live cells, as the engine runs it.

use num_bigint::BigUint;

use super::table::{CENTRE, Table};

/// Which of a strobing rule's two tables applies next. Other rules have only `Even`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Parity {
    #[default]
    Even,
    Odd,
}

impl Parity {
    pub fn after(self, generations: u64) -> Self {
        if (self == Self::Odd) == generations.is_multiple_of(2) { Self::Odd } else { Self::Even }
    }
}

/// A rule as the engine runs it: on the cells that differ from the background, so that neither
/// table has B0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CompiledRule {
    pub(super) even: Table,
    pub(super) odd: Table,
    /// Whether the background alternates, so that only even numbers can be periods.
    pub strobes: bool,
    /// See [`Rule::radius`](super::Rule::radius).
    pub radius: i64,
    /// The generations for which a cell that does not survive is dying. It is 0 but under Generations.
    pub last_age: u8,
}

impl CompiledRule {
    pub fn table(&self, parity: Parity) -> &Table {
        match parity {
            Parity::Even => &self.even,
            Parity::Odd => &self.odd,
        }
    }

    pub fn parity(&self, generation: &BigUint) -> Parity {
        if self.strobes && generation.bit(0) { Parity::Odd } else { Parity::Even }
    }

    /// The bits of a cell and of its neighbours: the cells that can bear on its next state.
    pub fn neighbours(&self) -> usize {
        (0..9).map(|place| 1 << place).filter(|&bit| bit == CENTRE || self.even.depends_on(bit)).sum()
    }
}
