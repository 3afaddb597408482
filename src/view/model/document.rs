//! A pattern with its past, as one step of the history holds it.

use std::sync::Arc;

use super::edit::{Edited, Floating};
use super::population_plot::PopulationLog;
use super::unsaved_drawings::Drawing;
use crate::base::Natural;
use crate::pattern::Pattern;

#[derive(Clone)]
pub(crate) struct Document {
    /// Each pattern that is opened has a new one.
    pub number: u64,
    /// What to call a pattern that has no name, such as the name of its file.
    pub title: Option<Arc<str>>,
    pub pattern: Pattern,
    /// The pattern as it was opened, and as it was last edited at each later generation. Running from the latest
    /// of these that is not after a generation gives that generation. They are in order, and never none.
    pub starts: Vec<Arc<Pattern>>,
    pub floating: Option<Floating>,
    pub populations: PopulationLog,
    /// The last one, of this document or of one before it.
    pub(super) drawing: Option<Drawing>,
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
            populations: PopulationLog::default(),
            drawing: None,
        }
    }

    pub fn edited(&self, Edited { pattern, floating }: Edited) -> Self {
        let earlier = self.starts.iter().filter(|start| start.generation() < pattern.generation());
        let starts = earlier.cloned().chain([pattern.clone().into()]).collect();
        Self { pattern, starts, floating, ..self.clone() }
    }

    /// At another generation. The edits that were made after that are left behind.
    pub fn reaching(&self, pattern: Pattern) -> Self {
        let starts = self.starts.iter().filter(|start| start.generation() <= pattern.generation()).cloned().collect();
        Self { pattern, starts, floating: None, ..self.clone() }
    }

    pub fn first_generation(&self) -> Natural {
        self.starts.first().map_or(&self.pattern, Arc::as_ref).generation()
    }

    /// The start from which a generation comes, unless that is before the first.
    pub fn start_for(&self, generation: &Natural) -> Option<&Arc<Pattern>> {
        self.starts.iter().rfind(|start| start.generation() <= *generation)
    }

    /// Its last start, if it has not run on from there.
    pub fn start_on_show(&self) -> Option<&Arc<Pattern>> {
        self.starts.last().filter(|start| start.generation() == self.pattern.generation())
    }

    /// The drawing, if that is what is on show.
    pub(super) fn drawing_on_show(&self) -> Option<&Drawing> {
        let start = self.start_on_show()?;
        self.drawing.as_ref().filter(|drawing| Arc::ptr_eq(&drawing.pattern, start))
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
