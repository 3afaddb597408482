//! The terminal viewer's unsaved drawings: the one on the screen, and those that earlier runs left.

use hashlife::report::counted;
use hashlife::{Autosave, LeftOver, LoadOptions, Natural, Pattern, Result, Slot};

/// The drawing that was last handed to the autosave.
struct Kept {
    slot: Slot,
    generation: Natural,
    hash: u64,
}

pub struct Unsaved {
    pub autosave: Autosave,
    loading: LoadOptions,
    kept: Option<Kept>,
    /// The drawing that the user is being asked about.
    offered: Option<LeftOver>,
}

impl Unsaved {
    pub fn new(loading: LoadOptions) -> Self {
        Self { autosave: Autosave::in_state_folder(), loading, kept: None, offered: None }
    }

    /// What to say at the start.
    pub fn greeting(&self) -> String {
        match self.autosave.left_over().len() {
            0 => String::new(),
            count => format!("Press d for {} from earlier.", counted(count, "unsaved drawing")),
        }
    }

    /// Saves the pattern after a toggle. The toggles of one generation share a file.
    pub fn keep(&mut self, pattern: &Pattern) {
        let earlier = self.kept.take().filter(|kept| kept.generation == pattern.generation());
        if !pattern.is_empty() {
            let slot = earlier.map_or_else(|| self.autosave.new_slot(), |kept| kept.slot);
            self.hold(slot, pattern);
            self.autosave.keep(slot, pattern.clone());
        }
    }

    fn hold(&mut self, slot: Slot, pattern: &Pattern) {
        self.kept = Some(Kept { slot, generation: pattern.generation(), hash: pattern.hash_of_cells() });
    }

    /// Leaves the drawing's file as it is, so that the next toggle starts another.
    pub fn leave(&mut self) {
        self.kept = None;
    }

    /// Removes the drawing's file, if this is the pattern that the user has saved.
    pub fn note_saved(&mut self, pattern: &Pattern) {
        let is_it = |kept: &mut Kept| kept.generation == pattern.generation() && kept.hash == pattern.hash_of_cells();
        self.kept.take_if(is_it).into_iter().for_each(|kept| self.autosave.forget(kept.slot));
    }

    /// Offers the latest drawing, or the one after that which is on offer. It returns words about it.
    pub fn offer(&mut self, goes_on: bool) -> Option<String> {
        let all = self.autosave.left_over();
        let last = all.iter().position(|drawing| goes_on && Some(drawing) == self.offered.as_ref());
        let place = last.map_or(0, |last| (last + 1) % all.len());
        self.offered = all.get(place).cloned();
        let about = match self.offered.as_ref()?.read(&self.loading) {
            Ok(pattern) => format!("{} in {}", counted(pattern.population(), "cell"), pattern.rule()),
            Err(error) => error.to_string(),
        };
        Some(format!("{} of {}: {about}", place + 1, all.len()))
    }

    /// Reads the drawing that is on offer, and makes it this run's.
    pub fn recover(&mut self) -> Result<Option<Pattern>> {
        let Some(drawing) = self.offered.take() else { return Ok(None) };
        let pattern = drawing.read(&self.loading)?;
        self.hold(self.autosave.adopt(&drawing)?, &pattern);
        Ok(Some(pattern))
    }

    pub fn discard(&mut self) -> Result<()> {
        self.offered.take().map_or(Ok(()), |drawing| drawing.discard())
    }
}
