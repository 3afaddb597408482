//! The kinds of leaf on which a jump runs, one for each family of rules.

use crate::engine::kernel::{ExtraStates, RuleFileKernel};
use crate::rule::Rule;
use crate::rule::family::Family;
use crate::tree::Level;

/// What the leaves of a jump are.
pub(super) enum Leaves {
    Bits,
    /// Stacks of up to `height` planes.
    Stacks {
        height: usize,
        extra_states: ExtraStates,
    },
    /// The jump runs on a tree that has been [refined](crate::tree::refined).
    Bytes(RuleFileKernel),
}

impl Leaves {
    pub fn new(rule: &Rule) -> Self {
        match (rule.family(), ExtraStates::of(rule)) {
            (Family::Tabulated(transitions), _) => Self::Bytes(RuleFileKernel::new(transitions.clone())),
            (_, Some(extra_states)) => Self::Stacks { height: rule.planes(), extra_states },
            (_, None) => Self::Bits,
        }
    }

    /// The level of four of them.
    pub fn base(&self) -> Level {
        if matches!(self, Self::Bytes(_)) { Level::BLOCK.above() } else { Level::BASE }
    }
}
