//! Rules that are given case by case, as in Golly's rule files: by a list of transitions, or by a decision tree.

mod cases;
mod decision_tree;
mod neighbourhood;
pub(crate) mod wireworld;

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::Neighbourhood;
use crate::base::Symmetry;
pub(crate) use cases::{CaseList, Cases};
pub(crate) use decision_tree::DecisionTree;
pub(crate) use neighbourhood::{Group, Shape, image};

/// A rule with at most this many neighbourhoods is compared, and tested for symmetry, by trying them all.
const MOST_TRIED: usize = 1 << 20;

#[derive(PartialEq)]
pub(crate) enum Definition {
    Cases(Cases),
    Tree(DecisionTree),
}

/// The next state of every neighbourhood.
pub(crate) struct Transitions {
    pub states: usize,
    pub shape: Shape,
    definition: Definition,
    /// See [`outcomes`](Self::outcomes).
    outcomes: OnceLock<Option<Vec<u8>>>,
}

impl Transitions {
    pub fn new(states: usize, shape: Shape, definition: Definition) -> Self {
        Self { states, shape, definition, outcomes: OnceLock::new() }
    }

    /// The memory that its definition takes.
    pub fn bytes(&self) -> u64 {
        match &self.definition {
            Definition::Cases(cases) => cases.bytes(),
            Definition::Tree(tree) => DecisionTree::bytes_for(tree.nodes(), self.states),
        }
    }

    pub fn next_state(&self, cells: &Neighbourhood) -> u8 {
        match &self.definition {
            Definition::Cases(cases) => cases.next_state(self.shape, cells),
            Definition::Tree(tree) => tree.next_state(self.shape, cells),
        }
    }

    /// The neighbourhood whose cells, in the shape's order, are the digits of a number.
    fn numbered(&self, mut number: usize) -> Neighbourhood {
        let mut cells = Neighbourhood::default();
        for &place in self.shape.places() {
            (cells[place], number) = ((number % self.states) as u8, number / self.states);
        }
        cells
    }

    /// The next state of each [numbered](Self::numbered) neighbourhood, unless there are too many.
    fn outcomes(&self) -> Option<&[u8]> {
        let count = self.states.checked_pow(self.shape.places().len() as u32).filter(|&count| count <= MOST_TRIED);
        let list = |count: usize| (0..count).map(|number| self.next_state(&self.numbered(number))).collect();
        self.outcomes.get_or_init(|| count.map(list)).as_deref()
    }

    /// Whether it is known to have a symmetry. A large rule is known to have only those that it declares.
    pub fn is_preserved_by(&self, symmetry: Symmetry) -> bool {
        let is_declared = match &self.definition {
            Definition::Cases(cases) => cases.group.holds(self.shape, symmetry),
            Definition::Tree(_) => symmetry == Symmetry::default(),
        };
        let keeps_outcome = |(number, &outcome): (usize, &u8)| {
            let cells = self.numbered(number);
            self.next_state(&std::array::from_fn(|place| cells[image(place, symmetry)])) == outcome
        };
        let keeps_shape = self.shape.places().iter().all(|&place| self.shape.has(image(place, symmetry)));
        is_declared || (keeps_shape && self.outcomes().is_some_and(|all| all.iter().enumerate().all(keeps_outcome)))
    }

    /// A hash of what it does or, for a large rule, of how that is defined. Checkpoints hold it, so it must never change.
    pub fn digest(&self) -> [u8; 32] {
        let mut hash = Sha256::new_with_prefix(format!("{} {}\n", self.states, self.shape.name()));
        match (self.outcomes(), &self.definition) {
            (Some(outcomes), _) => hash.update(outcomes),
            (None, Definition::Cases(cases)) => cases.add_to(&mut hash),
            (None, Definition::Tree(tree)) => tree.add_to(&mut hash),
        }
        hash.finalize().into()
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        let is_written_alike =
            || (self.states, self.shape, &self.definition) == (other.states, other.shape, &other.definition);
        std::ptr::eq(self, other) || is_written_alike() || self.digest() == other.digest()
    }
}

impl Eq for Transitions {}

impl std::fmt::Debug for Transitions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Transitions").field("states", &self.states).field("shape", &self.shape).finish_non_exhaustive()
    }
}
