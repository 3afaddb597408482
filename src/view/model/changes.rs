//! The jobs that change cells, the rule or the whole document. Each returns what there is to say.

use super::action::{Edit, Gesture};
use super::document::Document;
use super::edit::Edited;
use super::opening::{Pasted, Source, Upload};
use super::undo::Change;
use super::unsaved_drawings::{Drawing, MadeBy};
use super::{Model, recovery};
use crate::base::{Control, Offset, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::view::autosave::Slot;

impl Model {
    pub(super) fn edit(&mut self, edit: &Edit, gesture: Option<Gesture>, control: &Control) -> Result<()> {
        let edited = self.with_editor(control, |editor| editor.apply(edit, &self.opener.options(control)))?;
        let made_by = if let Edit::Fill { area, .. } = edit { MadeBy::Fill(area.rect()) } else { MadeBy::Edit };
        self.record_edit(edited, made_by, gesture.map_or(Change::Single, Change::Gesture))
    }

    fn record_edit(&mut self, edited: Edited, made_by: MadeBy, change: Change) -> Result<()> {
        let current = &self.history.current;
        if edited.pattern == current.pattern && edited.floating.is_none() && current.floating.is_none() {
            return Ok(());
        }
        let (mut document, before) = (current.edited(edited), current.drawing_on_show().cloned());
        let mut spared = self.display_copy.copy_of(&document.pattern)?.population().0;
        if let MadeBy::Fill(area) = &made_by {
            spared -= document.pattern.cropped(area)?.population().0;
        }
        let is_continued = |before: &Drawing| {
            let is_refill = made_by != MadeBy::Edit && before.made_by == made_by;
            is_refill || 2u8 * &spared + 1u8 >= self.drawings.population_in(before.slot).0
        };
        let slot = before.filter(is_continued).map(|before| before.slot);
        if document.pattern.is_empty() {
            slot.into_iter().for_each(|slot| self.drawings.forget(slot));
        }
        self.mark_as_drawing(&mut document, slot, made_by)?;
        self.record(document, change)
    }

    /// Puts a document's pattern in a slot, or else in a new one. An empty page leaves the last drawing as it is.
    fn mark_as_drawing(&mut self, document: &mut Document, slot: Option<Slot>, made_by: MadeBy) -> Result<()> {
        if let Some(pattern) = document.start_on_show().filter(|start| !start.is_empty()).cloned() {
            let population = self.display_copy.copy_of(&pattern)?.population();
            let slot = slot.unwrap_or_else(|| self.drawings.autosave.new_slot());
            document.drawing = Some(Drawing { slot, pattern, population, title: document.title.clone(), made_by });
        }
        Ok(())
    }

    fn new_document(&mut self, title: Option<&str>, pattern: Pattern) -> Document {
        self.documents += 1;
        let mut document = Document::new(self.documents, title, pattern);
        document.drawing.clone_from(&self.history.current.drawing);
        document
    }

    fn record_opened(&mut self, title: Option<&str>, pattern: Pattern) -> Result<Vec<String>> {
        let notes = pattern.notes().to_vec();
        let document = self.new_document(title, pattern);
        self.record(document, Change::Single).map(|()| notes)
    }

    pub(super) fn open(&mut self, source: Source, control: &Control) -> Result<Vec<String>> {
        let title = if let Source::File(file) = &source { Some(file.name.clone()) } else { None };
        let pattern = self.opener.open(source, self.history.current.pattern.rule(), control)?;
        self.record_opened(title.as_deref(), pattern)
    }

    /// The drawing is still unsaved, and from now on is one of this run's.
    pub(super) fn recover(&mut self, id: &str, control: &Control) -> Result<Vec<String>> {
        let drawing = recovery::find(&self.drawings.autosave, id)?;
        let pattern =
            self.opener.open(Source::LeftOver(drawing.clone()), self.history.current.pattern.rule(), control)?;
        // Its file is left where it is if it cannot be shown.
        self.display_copy.copy_of(&pattern)?;
        let (slot, mut document) = (self.drawings.autosave.adopt(&drawing)?, self.new_document(None, pattern));
        self.mark_as_drawing(&mut document, Some(slot), MadeBy::Recovery)?;
        self.record(document, Change::Single).map(|()| Vec::new())
    }

    pub(super) fn paste(&mut self, text: &Upload, middle: &Offset, control: &Control) -> Result<Vec<String>> {
        match self.opener.paste(text, &self.history.current.pattern, control)? {
            Pasted::File(pattern) => self.record_opened(Some(&text.name), pattern),
            Pasted::Cells(cells, notes) => {
                let edited = self.with_editor(control, |editor| editor.paste(&cells, middle))?;
                self.record_edit(edited, MadeBy::Edit, Change::Single).map(|()| notes)
            }
        }
    }

    pub(super) fn change_rule(&mut self, rule: Rule, control: &Control) -> Result<Vec<String>> {
        let (pattern, loss) = self.with_editor(control, |editor| editor.under_rule(rule.clone()))?;
        let pattern = self.opener.adopt(pattern)?;
        let current = &self.history.current;
        let mut document = current.edited(Edited { pattern, floating: None });
        // A new rule alone is no drawing, and a drawing that has lost states does not replace the one that had them.
        if let Some(slot) = current.drawing_on_show().map(|drawing| drawing.slot) {
            self.mark_as_drawing(&mut document, loss.is_none().then_some(slot), MadeBy::Edit)?;
        }
        self.record(document, Change::Single).map(|()| Vec::from_iter(loss))
    }
}
