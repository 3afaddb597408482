//! The file that a pattern came from, which must not be replaced by one that holds less of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Description, Pattern};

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
    pub(super) fn source_at(&self, path: &Path) -> Option<&Source> {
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
}

/// Something about a pattern that only some formats hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Rule,
    Position,
    Generation,
    Description,
}

impl Detail {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Position => "position",
            Self::Generation => "generation",
            Self::Description => "name and comments",
        }
    }
}
