//! The kinds of leaf on which a jump runs, one for each family of rules.

use crate::engine::kernel::{BlockKernel, ExtraStates};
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
    Blocks(BlockKernel),
}

impl Leaves {
    pub fn new(rule: &Rule) -> Self {
        let stacks = |extra_states| Self::Stacks { height: rule.planes(), extra_states };
        match rule.family() {
            Family::TwoState => Self::Bits,
            Family::Generations { states } => stacks(ExtraStates::Generations { last_state: (states - 1) as u8 }),
            &Family::History { ring } => stacks(ExtraStates::History { ring }),
            Family::Tabulated(transitions) => Self::Blocks(BlockKernel::new(transitions.clone())),
        }
    }

    /// The level of four of them.
    pub fn base(&self) -> Level {
        if matches!(self, Self::Blocks(_)) { Level::BLOCK.above() } else { Level::BASE }
    }
}
