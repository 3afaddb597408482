//! The file that a pattern came from, which must not be replaced by one that holds less of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Detail, Format};
use super::{Description, Pattern};
use crate::base::error::{Error, Result};

/// What a file holds besides its cells.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// With every link followed.
    pub path: PathBuf,
    /// What no pattern holds, such as the other frames of a timeline.
    pub unread: Vec<&'static str>,
    /// What only some formats hold.
    pub details: Vec<Detail>,
    pub description: Arc<Description>,
}

impl Pattern {
    fn source_at(&self, path: &Path) -> Option<&Source> {
        self.source.as_deref().filter(|source| path.canonicalize().is_ok_and(|path| path == source.path))
    }

    /// Whether it, or the pattern that it was made from, was [read from](crate::LoadOptions::with_source) this file.
    pub fn is_from(&self, path: impl AsRef<Path>) -> bool {
        self.source_at(path.as_ref()).is_some()
    }

    /// What to save at `path`. Cutting and combining drop a name and comments, but if `input` [is from](Self::is_from)
    /// that file, the file keeps its own.
    #[must_use]
    pub fn in_place_of(&self, input: &Self, path: impl AsRef<Path>) -> Self {
        let source = input.source_at(path.as_ref()).filter(|_| *self.description == Description::default());
        let description = source.map_or(&self.description, |source| &source.description).clone();
        Self { description, ..self.clone() }
    }

    /// Refuses to replace the file that it [is from](Self::is_from), if that would lose something. `format` is the
    /// one to be written, unless the user has asked for it and so for what it leaves out.
    ///
    /// ```
    /// use hashlife::{LoadOptions, Pattern};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("two.rle");
    ///
    /// std::fs::write(&path, "bo$2bo$3o!\n3o!\n")?;
    /// let first = Pattern::read(std::fs::File::open(&path)?, &LoadOptions::default().with_source(&path))?;
    /// assert!(first.check_replacing(&path, None).is_err());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn check_replacing(&self, path: impl AsRef<Path>, format: Option<Format>) -> Result<()> {
        let Some(source) = self.source_at(path.as_ref()) else { return Ok(()) };
        let dropped = source.details.iter().filter(|&&detail| format.is_some_and(|format| !format.keeps(detail)));
        let lost = Vec::from_iter(source.unread.iter().copied().chain(dropped.map(|detail| detail.name())));
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "it is the input, and would lose its {}; write to another file",
            lost.join(" and its ")
        )))
    }
}
