//! The kinds of leaf on which a jump runs, one for each family of rules.

use super::patches::PatchRule;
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
    /// Planes again, which the base case makes into bytes.
    Patches(PatchRule),
}

impl Leaves {
    pub fn new(rule: &Rule) -> Self {
        match rule.family() {
            Family::Tabulated(transitions) => Self::Bytes(RuleFileKernel::new(transitions.clone())),
            _ => PatchRule::new(rule).map_or(Self::Planes(rule.planes()), Self::Patches),
        }
    }

    /// The level of the base case's squares.
    pub fn base(&self) -> Level {
        match self {
            Self::Planes(_) => Level::BASE,
            Self::Bytes(_) => Level::BLOCK.above(),
            Self::Patches(rule) => rule.base(),
        }
    }

    /// How many make a stack.
    #[inline]
    pub fn planes(&self) -> usize {
        match self {
            Self::Planes(planes) | Self::Patches(PatchRule { planes, .. }) => *planes,
            Self::Bytes(_) => 1,
        }
    }

    /// Light crosses at most 2 to this power cells in a generation.
    pub fn speed_log2(&self) -> u32 {
        if let Self::Patches(rule) = self { rule.speed_log2() } else { 0 }
    }

    /// The memory that each thread's base cases take, if that is worth counting.
    pub fn bytes(&self) -> u64 {
        if let Self::Patches(rule) = self { rule.bytes() } else { 0 }
    }
}
