//! The rules of many states that are built in as code, and run as a rule file does.

use super::von_neumann::VonNeumann;
use super::{Shape, investigator, super_states};
use crate::base::Symmetry;
use crate::rule::family::LiveRule;
use crate::rule::larger::LargerThanLife;
use crate::rule::{Neighbourhood, place};

#[derive(PartialEq)]
pub(crate) enum Formula {
    Super(LiveRule),
    Investigator(LiveRule),
    VonNeumann(VonNeumann),
    /// Larger than Life of range 1, with weights for its states.
    Weighted(Box<LargerThanLife>),
}

impl Formula {
    pub(super) fn states(&self) -> usize {
        match self {
            Self::Super(_) => super_states::STATES,
            Self::Investigator(_) => investigator::STATES,
            Self::VonNeumann(rule) => rule.states(),
            Self::Weighted(rule) => rule.states,
        }
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Super(live) | Self::Investigator(live) => Shape::around(live.ring),
            Self::VonNeumann(_) => Shape::VonNeumann,
            Self::Weighted(_) => Shape::Moore,
        }
    }

    pub(super) fn next_state(&self, cells: &Neighbourhood) -> u8 {
        match self {
            Self::Super(live) => super_states::next_state(live, cells),
            Self::Investigator(live) => investigator::next_state(live, cells),
            Self::VonNeumann(rule) => rule.next_state(cells),
            Self::Weighted(rule) => rule.next_state(false, |dx, dy| cells[(place::C as i64 + 3 * dy + dx) as usize]),
        }
    }

    pub(super) fn is_preserved_by(&self, symmetry: Symmetry) -> bool {
        match self {
            Self::Super(live) | Self::Investigator(live) => live.is_preserved_by(symmetry),
            // Its states stand for directions.
            Self::VonNeumann(_) => symmetry == Symmetry::default(),
            Self::Weighted(rule) => rule.neighbourhood.is_preserved_by(|x, y| symmetry.apply(x, y)),
        }
    }
}
