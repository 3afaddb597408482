//! How much memory patterns hold beyond those that were counted before them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::document::Document;
use crate::pattern::Pattern;
use crate::pattern::space::Space;
use crate::tree::store::Footprint;

/// It lasts until any of the stores next changes.
#[derive(Default)]
pub(crate) struct Footprints(FxHashMap<*const Space, Footprint>);

impl Footprints {
    /// The bytes that a pattern adds. The first of each rule brings that rule's tables.
    pub fn add(&mut self, pattern: &Pattern) -> u64 {
        let (store, mut bytes) = (pattern.store(), 0);
        let footprint = self.0.entry(Arc::as_ptr(&pattern.space)).or_insert_with(|| {
            bytes = pattern.rule().bytes();
            Footprint::new(&store)
        });
        bytes + footprint.add(&store, pattern.state.tree.node()).unwrap_or(0)
    }

    /// The same for all that a document holds.
    pub fn add_document(&mut self, document: &Document) -> u64 {
        /// The document itself, with the list of its plot's points.
        const OWN_BYTES: u64 = 4096;
        let starts = document.starts.iter().chain(document.drawing.iter().map(|drawing| &drawing.pattern));
        let held = starts.map(Arc::as_ref).chain([&document.pattern]);
        OWN_BYTES + held.map(|pattern| size_of::<usize>() as u64 + self.add(pattern)).sum::<u64>()
    }
}
