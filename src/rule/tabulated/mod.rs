//! Rules that are given case by case, as in Golly's rule files: by a list of transitions, by a decision tree,
//! or by a formula that is built in.

mod cases;
mod decision_tree;
mod formula;
pub(crate) mod investigator;
mod neighbourhood;
pub(crate) mod super_states;
mod von_neumann;
pub(crate) mod wireworld;

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::Neighbourhood;
use crate::base::Symmetry;
pub(crate) use cases::{CaseList, Cases};
pub(crate) use decision_tree::DecisionTree;
pub(crate) use formula::Formula;
pub(crate) use neighbourhood::{Group, Shape, image};
pub(crate) use von_neumann::VonNeumann;

/// A rule with at most this many neighbourhoods is compared, and tested for symmetry, by trying them all.
const MOST_TRIED: usize = 1 << 20;

#[derive(PartialEq)]
pub(crate) enum Definition {
    Cases(Cases),
    Tree(DecisionTree),
    Formula(Formula),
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

    pub fn of_formula(formula: Formula) -> Self {
        Self::new(formula.states(), formula.shape(), Definition::Formula(formula))
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Definition::Formula(formula) = &self.definition { Some(formula) } else { None }
    }

    /// The memory that its definition takes.
    pub fn bytes(&self) -> u64 {
        match &self.definition {
            Definition::Cases(cases) => cases.bytes(),
            Definition::Tree(tree) => DecisionTree::bytes_for(tree.nodes(), self.states),
            Definition::Formula(_) => 0,
        }
    }

    pub fn next_state(&self, cells: &Neighbourhood) -> u8 {
        match &self.definition {
            Definition::Cases(cases) => cases.next_state(self.shape, cells),
            Definition::Tree(tree) => tree.next_state(self.shape, cells),
            Definition::Formula(formula) => formula.next_state(cells),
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
            Definition::Formula(formula) => return formula.is_preserved_by(symmetry),
        };
        let keeps_outcome = |(number, &outcome): (usize, &u8)| {
            let cells = self.numbered(number);
            self.next_state(&std::array::from_fn(|place| cells[image(place, symmetry)])) == outcome
        };
        let keeps_shape = self.shape.places().iter().all(|&place| self.shape.has(image(place, symmetry)));
        is_declared || (keeps_shape && self.outcomes().is_some_and(|all| all.iter().enumerate().all(keeps_outcome)))
    }

    /// Whether it declares all the turns and reflections of a hexagon.
    pub fn has_hexagonal_symmetry(&self) -> bool {
        let is_whole = |group| matches!(group, Group::AnyOrder | Group::Turns { count: 6, mirrored: true });
        self.shape == Shape::Hexagonal && matches!(&self.definition, Definition::Cases(cases) if is_whole(cases.group))
    }

    /// A hash of what it does or, for a large rule, of how that is defined. Checkpoints hold it, so it must never change.
    /// A large formula has none, and is known by its name.
    pub fn digest(&self) -> Option<[u8; 32]> {
        let mut hash = Sha256::new_with_prefix(format!("{} {}\n", self.states, self.shape.name()));
        match (self.outcomes(), &self.definition) {
            (Some(outcomes), _) => hash.update(outcomes),
            (None, Definition::Cases(cases)) => cases.add_to(&mut hash),
            (None, Definition::Tree(tree)) => tree.add_to(&mut hash),
            (None, Definition::Formula(_)) => return None,
        }
        Some(hash.finalize().into())
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        let is_written_alike =
            || (self.states, self.shape, &self.definition) == (other.states, other.shape, &other.definition);
        std::ptr::eq(self, other)
            || is_written_alike()
            || self.digest().is_some_and(|digest| Some(digest) == other.digest())
    }
}

impl Eq for Transitions {}

impl std::fmt::Debug for Transitions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Transitions").field("states", &self.states).field("shape", &self.shape).finish_non_exhaustive()
    }
}
