//! A pattern with its past, as one step of the history holds it.

use std::sync::Arc;

use super::edit::{Edited, Floating};
use super::trace::Trace;
use crate::num::Natural;
use crate::pattern::Pattern;

#[derive(Clone)]
pub(super) struct Document {
    /// Each pattern that is opened has a new one.
    pub number: u64,
    /// What to call a pattern that has no name, such as the name of its file.
    pub title: Option<Arc<str>>,
    pub pattern: Pattern,
    /// The pattern as it was opened, and as it was last edited at each later generation. Running from the latest
    /// of these that is not after a generation gives that generation.
    starts: Vec<Arc<Pattern>>,
    pub floating: Option<Floating>,
    pub trace: Trace,
    /// The last pattern with cells that an edit made, in this document or in one before it.
    pub drawing: Option<Arc<Pattern>>,
}

impl Document {
    pub fn new(number: u64, title: Option<&str>, pattern: Pattern) -> Self {
        let title = title.map(Arc::from);
        Self {
            number,
            title,
            starts: vec![pattern.clone().into()],
            pattern,
            floating: None,
            trace: Trace::default(),
            drawing: None,
        }
    }

    pub fn edited(&self, Edited { pattern, floating }: Edited) -> Self {
        let earlier = self.starts.iter().filter(|start| start.generation() < pattern.generation());
        let starts = earlier.cloned().chain([pattern.clone().into()]).collect();
        let drawing = if pattern.is_empty() { self.drawing.clone() } else { Some(pattern.clone().into()) };
        Self { pattern, starts, floating, drawing, ..self.clone() }
    }

    /// At another generation. The edits that were made after that are left behind.
    pub fn reaching(&self, pattern: Pattern) -> Self {
        let starts = self.starts.iter().filter(|start| start.generation() <= pattern.generation()).cloned().collect();
        Self { pattern, starts, floating: None, ..self.clone() }
    }

    pub fn first_generation(&self) -> Natural {
        self.starts.first().map_or(&self.pattern, Arc::as_ref).generation()
    }

    /// What to run to reach a generation, unless that is before the first.
    pub fn start_for(&self, generation: &Natural) -> Option<&Pattern> {
        self.starts.iter().map(Arc::as_ref).chain([&self.pattern]).rfind(|start| start.generation() <= *generation)
    }

    /// The generation of the latest start that is in the past.
    pub fn last_start(&self) -> Option<Natural> {
        self.starts.iter().map(|start| start.generation()).rfind(|generation| *generation < self.pattern.generation())
    }

    /// Whether the two differ only by a run.
    pub fn has_the_edits_of(&self, other: &Self) -> bool {
        self.starts.last().map(Arc::as_ptr) == other.starts.last().map(Arc::as_ptr)
    }
}
