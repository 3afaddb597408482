//! The drawings that earlier runs left unsaved, as the page lists them. It knows each by the name of its file.

use std::time::SystemTime;

use serde::Serialize;

use crate::base::Result;
use crate::view::autosave::{Autosave, LeftOver};

#[derive(Serialize)]
pub(crate) struct Entry {
    id: String,
    /// In seconds since 1970.
    modified: u64,
}

pub(crate) fn id_of(drawing: &LeftOver) -> String {
    drawing.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn entries(autosave: &Autosave) -> Vec<Entry> {
    let entry = |drawing: &LeftOver| Entry {
        id: id_of(drawing),
        modified: drawing.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs(),
    };
    autosave.left_over().iter().map(entry).collect()
}

/// An id is only compared with those on the list, and is never taken for a path.
pub(crate) fn find(autosave: &Autosave, id: &str) -> Result<LeftOver> {
    let found = autosave.left_over().into_iter().find(|drawing| id_of(drawing) == id);
    found.ok_or_else(LeftOver::gone)
}
