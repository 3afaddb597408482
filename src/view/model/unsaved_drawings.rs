//! What the user has drawn, and which version of it the autosave holds.
//!
//! The edits of one pattern at one generation share a slot, in which each version replaces the last. But no version
//! replaces one that was over twice as large: an edit that removes most of a drawing starts another, and a drawing that Undo
//! takes apart is kept at its fullest.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::base::{Natural, Rect};
use crate::pattern::Pattern;
use crate::view::autosave::{Autosave, Slot};

/// A pattern that is not empty, as an edit left it.
#[derive(Clone)]
pub(super) struct Drawing {
    pub slot: Slot,
    pub pattern: Arc<Pattern>,
    pub population: Natural,
    pub title: Option<Arc<str>>,
    pub made_by: MadeBy,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum MadeBy {
    Edit,
    /// A random fill of this area.
    Fill(Rect),
    /// Opening what an earlier viewer left.
    Recovery,
}

impl Drawing {
    pub fn is(&self, pattern: &Weak<Pattern>) -> bool {
        Arc::as_ptr(&self.pattern) == pattern.as_ptr()
    }
}

/// The version that a slot holds.
struct Kept {
    pattern: Weak<Pattern>,
    population: Natural,
}

pub(super) struct Drawings {
    pub autosave: Autosave,
    kept: FxHashMap<Slot, Kept>,
    /// The versions that the user has saved elsewhere.
    saved: Vec<Weak<Pattern>>,
}

impl Drawings {
    pub fn new(autosave: Autosave) -> Self {
        Self { autosave, kept: FxHashMap::default(), saved: Vec::new() }
    }

    /// The population of the version that a slot holds, or 0 if it holds none.
    pub fn population_in(&self, slot: Slot) -> Natural {
        self.kept.get(&slot).map(|kept| kept.population.clone()).unwrap_or_default()
    }

    pub fn holds(&self, drawing: &Drawing) -> bool {
        self.kept.get(&drawing.slot).is_some_and(|kept| drawing.is(&kept.pattern))
    }

    /// Puts a version in its slot, or empties that if the user has saved this version.
    /// The autosave reads `copy` on another thread, which waits if the engine is working in the same store.
    pub fn keep(&mut self, drawing: &Drawing, mut copy: Pattern) {
        if self.saved.iter().any(|saved| drawing.is(saved)) {
            self.forget(drawing.slot);
        } else if !self.holds(drawing) {
            if copy.name().is_none() {
                let title = drawing.title.as_ref().map(|title| title.replace(char::is_control, " "));
                Arc::make_mut(&mut copy.description).name = title;
            }
            let kept = Kept { pattern: Arc::downgrade(&drawing.pattern), population: drawing.population.clone() };
            self.kept.insert(drawing.slot, kept);
            self.autosave.keep(drawing.slot, copy);
        }
    }

    pub fn forget(&mut self, slot: Slot) {
        if self.kept.remove(&slot).is_some() {
            self.autosave.forget(slot);
        }
    }

    pub fn note_saved(&mut self, pattern: Weak<Pattern>) {
        if let Some((&slot, _)) = self.kept.iter().find(|(_, kept)| kept.pattern.ptr_eq(&pattern)) {
            self.forget(slot);
        }
        self.saved.retain(|saved| saved.strong_count() > 0);
        self.saved.push(pattern);
    }

    /// Undo has gone back past all these versions of a drawing. If there was only one edit, the user did not want it.
    pub fn note_undone(&mut self, versions: &[&Drawing]) {
        let Some(fullest) = versions.iter().max_by_key(|version| &version.population) else { return };
        let is_only_edit =
            |version: &&Drawing| Arc::ptr_eq(&version.pattern, &fullest.pattern) && version.made_by != MadeBy::Recovery;
        match versions.iter().all(is_only_edit) {
            true => self.forget(fullest.slot),
            false => self.keep(fullest, Pattern::clone(&fullest.pattern)),
        }
    }
}
