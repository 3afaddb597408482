//! Where a rule comes from, and so what a saved pattern must hold to find it again.

use std::sync::Arc;

use super::family::Family;
use super::table::Table;
use super::tabulated::{Shape, Transitions};
use super::{Neighbourhood, Rule, Tiling, place};
use crate::base::{Error, Result, quote};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    /// `ring` has the bits of the cells that the notation counts as neighbours.
    Notation { ring: usize },
    /// It has been given case by case.
    File {
        /// The file without its `@RULE` line, if there was one.
        text: Option<Arc<str>>,
        /// Whether it is built in or ships with Golly, so that its name is enough.
        is_standard: bool,
    },
}

impl Rule {
    /// A rule from a file, or with no text one that is built in. One of two states runs as any other does.
    pub(crate) fn tabulated(name: &str, transitions: Transitions, text: Option<&str>) -> Result<Self> {
        if transitions.next_state(&Neighbourhood::default()) != 0 {
            return Err(Error::invalid(format!(
                "under the rule {} empty space comes alive, which is not supported",
                quote(name)
            )));
        }
        let tiling = if transitions.shape == Shape::Hexagonal { Tiling::Hexagonal } else { Tiling::Square };
        let (table, family) = if transitions.states == 2 {
            let states = |bits: usize| std::array::from_fn(|place| (bits >> (place::SE - place) & 1) as u8);
            (Table::from_fn(|bits| transitions.next_state(&states(bits)) == 1), Family::TwoState)
        } else {
            (Table::default(), Family::Tabulated(Arc::new(transitions)))
        };
        let origin = Origin::File { text: text.map(Arc::from), is_standard: text.is_none() };
        Ok(Self { name: name.to_owned(), table, family, tiling, origin, ..Self::default() })
    }

    /// The same rule, from one of Golly's own files.
    pub(crate) fn into_standard(mut self) -> Self {
        if let Origin::File { is_standard, .. } = &mut self.origin {
            *is_standard = true;
        }
        self
    }

    /// The same two-state rule, as a file of this name would give it.
    #[cfg(feature = "report")]
    pub(crate) fn named_as_file(self, name: &str) -> Self {
        let origin = Origin::File { text: Some(self.table.as_section().into()), is_standard: false };
        Self { name: name.to_owned(), origin, ..self }
    }

    /// The memory that its transitions and the text of its file take.
    pub(crate) fn bytes(&self) -> u64 {
        let transitions = if let Family::Tabulated(transitions) = &self.family { transitions.bytes() } else { 0 };
        let text = if let Origin::File { text: Some(text), .. } = &self.origin { text.len() } else { 0 };
        transitions + text as u64
    }

    pub(crate) fn is_from_file(&self) -> bool {
        matches!(self.origin, Origin::File { .. })
    }

    /// Whether it is WireWorld, or from one of Golly's own files.
    pub(crate) fn is_standard_file(&self) -> bool {
        matches!(self.origin, Origin::File { is_standard: true, .. })
    }

    /// A rule file that gives this rule again, the grid aside, unless it is built in.
    pub(crate) fn as_file(&self) -> Option<String> {
        let Origin::File { text: Some(text), .. } = &self.origin else { return None };
        Some(format!("@RULE {}\n{text}", self.name))
    }

    /// The same, unless the rule is Golly's.
    pub(crate) fn file_to_embed(&self) -> Option<String> {
        if self.is_standard_file() { None } else { self.as_file() }
    }

    /// Whether nothing tells the two apart, their colours included.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        self == other && self.origin == other.origin && self.colours == other.colours
    }

    /// For a rule from a file, a hash of what it does.
    #[cfg(feature = "save")]
    pub(crate) fn digest(&self) -> Option<[u8; 32]> {
        use sha2::{Digest, Sha256};
        let outcomes = || Vec::from_iter((0..=super::ALL_ALIVE).map(|cells| u8::from(self.table.get(cells))));
        match &self.family {
            Family::Tabulated(transitions) => transitions.digest(),
            _ => self.is_from_file().then(|| Sha256::digest(outcomes()).into()),
        }
    }
}
