//! What the user has drawn, and which version of it the autosave holds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::document::Document;
use crate::pattern::Pattern;
use crate::pattern::save::autosave::{Autosave, Slot};

/// A pattern with cells, as an edit left it.
#[derive(Clone)]
pub(crate) struct Drawing {
    /// The edits of one pattern at one generation share it.
    pub slot: Slot,
    /// It is higher for each later edit.
    pub version: u64,
    pub pattern: Arc<Pattern>,
    pub title: Option<Arc<str>>,
}

/// Numbers the drawings, and hands each version to the autosave once.
pub(crate) struct Drawings {
    pub autosave: Autosave,
    versions: u64,
    kept: FxHashMap<Slot, u64>,
}

impl Drawings {
    pub fn new(autosave: Autosave) -> Self {
        Self { autosave, versions: 0, kept: FxHashMap::default() }
    }

    /// Makes a document's last start its drawing, in a slot or else in a new one. An empty page leaves the last drawing as it is.
    pub fn mark(&mut self, document: &mut Document, slot: Option<Slot>) {
        if let Some(pattern) = document.starts().last().filter(|start| !start.is_empty()).cloned() {
            self.versions += 1;
            let slot = slot.unwrap_or_else(|| self.autosave.new_slot());
            document.drawing = Some(Drawing { slot, version: self.versions, pattern, title: document.title.clone() });
        }
    }

    /// `readable` gives a copy that another thread can read while the engine works.
    pub fn keep(&mut self, drawing: &Drawing, readable: impl FnOnce() -> Option<Pattern>) {
        if self.kept.get(&drawing.slot) != Some(&drawing.version)
            && let Some(mut copy) = readable()
        {
            if copy.name().is_none() {
                let title = drawing.title.as_ref().map(|title| title.replace(char::is_control, " "));
                Arc::make_mut(&mut copy.description).name = title;
            }
            self.kept.insert(drawing.slot, drawing.version);
            self.autosave.keep(drawing.slot, copy);
        }
    }
}
