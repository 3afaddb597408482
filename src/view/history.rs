//! Undo and redo.
//!
//! Nothing is ever dropped. What has been undone can be redone even after other changes, and that can be undone too.

use super::action::Gesture;
use super::document::Document;

/// Changes of one kind in a row are undone together, unless they are `Single`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Run,
    Gesture(Gesture),
    Single,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Undo,
    Redo,
}

pub(super) struct History {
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
}
