//! Undo and redo.
//!
//! What has been undone can be redone even after other changes, and that can be undone too. Only a lack of memory drops
//! anything, and then the steps that are furthest from the present.

use std::sync::Arc;

use super::action::Gesture;
use super::document::Document;
use super::footprint::Footprints;
use super::unsaved_drawings::Drawing;
use crate::view::autosave::Slot;

/// Changes of one kind in a row are undone together, unless they are `Single`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Run,
    Gesture(Gesture),
    Single,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Undo,
    Redo,
}

pub(crate) struct History {
    pub current: Document,
    done: Vec<Document>,
    undone: Vec<Document>,
    last: Change,
}

impl History {
    pub fn new(current: Document) -> Self {
        Self { current, done: Vec::new(), undone: Vec::new(), last: Change::Single }
    }

    pub fn record(&mut self, document: Document, change: Change) {
        let before = std::mem::replace(&mut self.current, document);
        let goes_on = std::mem::replace(&mut self.last, change) == change && change != Change::Single;
        if !goes_on {
            self.done.push(before);
        }
    }

    /// The document that [`go`](Self::go) would make the current one.
    pub fn next(&self, way: Way) -> Option<&Document> {
        if way == Way::Undo { self.done.last() } else { self.undone.last() }
    }

    pub fn go(&mut self, way: Way) {
        let (from, to) =
            if way == Way::Undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        to.extend(from.pop().map(|document| std::mem::replace(&mut self.current, document)));
        self.last = Change::Single;
    }

    /// The versions of a drawing that Redo can bring back.
    pub(super) fn undone_versions(&self, slot: Slot) -> Vec<&Drawing> {
        let drawings = self.undone.iter().filter_map(|document| document.drawing.as_ref());
        drawings.filter(|drawing| drawing.slot == slot).collect()
    }

    /// Drops what does not fit in `bytes`, beside the current pattern and its last start. It tells whether there was any.
    pub fn trim(&mut self, counted: &mut Footprints, mut bytes: u64) -> bool {
        let lengths = |history: &Self| [history.current.starts.len(), history.done.len(), history.undone.len()];
        let before = lengths(self);
        let mut fits = |more: u64| {
            bytes = bytes.saturating_sub(more);
            bytes > 0
        };
        let mut starts = self.current.starts.iter().rev().map(Arc::as_ref);
        starts.next().into_iter().chain([&self.current.pattern]).for_each(|needed| _ = counted.add(needed));
        let earlier = starts.take_while(|start| fits(counted.add(start))).count();
        self.current.starts.drain(..self.current.starts.len().saturating_sub(1 + earlier));
        let mut is_kept = |list: &[Document], depth: usize| {
            list.iter().nth_back(depth).is_none_or(|document| fits(counted.add_document(document)))
        };
        let deepest = self.done.len().max(self.undone.len());
        let depth =
            (0..deepest).take_while(|&depth| is_kept(&self.done, depth) && is_kept(&self.undone, depth)).count();
        for list in [&mut self.done, &mut self.undone] {
            list.drain(..list.len().saturating_sub(depth));
        }
        lengths(self) != before
    }
}
