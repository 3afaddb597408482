//! The kinds of leaf on which a jump runs, one for each family of rules.

use crate::engine::kernel::RuleFileKernel;
use crate::rule::Rule;
use crate::rule::family::Family;
use crate::tree::Level;

/// What the leaves of a jump are.
pub(super) enum Leaves {
    /// Bits, in this many planes. More than one make a stack.
    Planes(usize),
    /// The jump runs on a tree that has been [refined](crate::tree::refined).
    Bytes(RuleFileKernel),
}

impl Leaves {
    pub fn new(rule: &Rule) -> Self {
        match rule.family() {
            Family::Tabulated(transitions) => Self::Bytes(RuleFileKernel::new(transitions.clone())),
            _ => Self::Planes(rule.planes()),
        }
    }

    /// The level of four of them.
    pub fn base(&self) -> Level {
        if matches!(self, Self::Bytes(_)) { Level::BLOCK.above() } else { Level::BASE }
    }
}
