//! The jobs that change cells, the rule or the whole document. Each returns what there is to say.

use super::action::{Edit, Gesture};
use super::document::Document;
use super::edit::Edited;
use super::opening::{Pasted, Source, Upload};
use super::undo::Change;
use super::{Model, recovery};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::geometry::Offset;
use crate::pattern::Pattern;
use crate::rule::Rule;

impl Model {
    pub(super) fn edit(&mut self, edit: &Edit, gesture: Option<Gesture>, control: &Control) -> Result<()> {
        let edited = self.with_editor(control, |editor| editor.apply(edit, &self.opener.options(control)))?;
        self.record_edit(edited, gesture.map_or(Change::Single, Change::Gesture))
    }

    fn record_edit(&mut self, edited: Edited, change: Change) -> Result<()> {
        let current = &self.history.current;
        if edited.pattern == current.pattern && edited.floating.is_none() && current.floating.is_none() {
            return Ok(());
        }
        let mut document = current.edited(edited);
        self.drawings.mark(&mut document, current.slot_in_use());
        self.record(document, change)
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
        self.mirror.copy_of(&pattern)?;
        let (slot, mut document) = (self.drawings.autosave.adopt(&drawing)?, self.new_document(None, pattern));
        self.drawings.mark(&mut document, Some(slot));
        self.record(document, Change::Single).map(|()| Vec::new())
    }

    pub(super) fn paste(&mut self, text: &Upload, middle: &Offset, control: &Control) -> Result<Vec<String>> {
        match self.opener.paste(text, &self.history.current.pattern, control)? {
            Pasted::File(pattern) => self.record_opened(Some(&text.name), pattern),
            Pasted::Cells(cells, notes) => {
                let edited = self.with_editor(control, |editor| editor.paste(&cells, middle))?;
                self.record_edit(edited, Change::Single).map(|()| notes)
            }
        }
    }

    pub(super) fn change_rule(&mut self, rule: Rule, control: &Control) -> Result<Vec<String>> {
        let (pattern, loss) = self.with_editor(control, |editor| editor.under_rule(rule.clone()))?;
        let pattern = self.opener.adopt(pattern)?;
        let current = &self.history.current;
        let mut document = current.edited(Edited { pattern, floating: None });
        // A new rule alone is no drawing, and a drawing that has lost states does not replace the one that had them.
        if let Some(slot) = current.slot_in_use() {
            self.drawings.mark(&mut document, loss.is_none().then_some(slot));
        }
        self.record(document, Change::Single).map(|()| Vec::from_iter(loss))
    }
}
