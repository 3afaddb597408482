//! Saves a pattern in the format that a file's name implies.

use std::path::Path;

use super::atomic_write::{Draft, is_named_gzip, replace};
use crate::base::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::format::Format;

impl Format {
    /// The format that a name's extension stands for, with or without `.gz` after it.
    ///
    /// ```
    /// assert_eq!(hashlife::Format::of_path("pi.mc.gz"), Some(hashlife::Format::Macrocell));
    /// ```
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let plain = if is_named_gzip(path) { path.with_extension("") } else { path.to_owned() };
        match plain.extension()?.to_ascii_lowercase().to_str()? {
            "rle" => Some(Self::Rle),
            "mc" | "macrocell" => Some(Self::Macrocell),
            "cells" | "plaintext" => Some(Self::Plaintext),
            "lif" | "life" | "life106" => Some(Self::Life106),
            _ => None,
        }
    }
}

impl Pattern {
    /// Writes a file as a [`Draft`], in the format that its name [stands for](Format::of_path). Returns
    /// what that format [loses](Self::check_format). It never [replaces its source](Self::check_replacing) with less.
    ///
    /// ```
    /// # use hashlife::Pattern;
    /// # let folder = tempfile::tempdir()?;
    /// let (gun, path) = (Pattern::builtin("gun").unwrap(), folder.path().join("gun.mc.gz"));
    /// gun.save(&path)?;
    /// assert_eq!(Pattern::read(std::fs::File::open(path)?, &Default::default())?, gun);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let unknown = || Error::invalid("the extension names no format; end the name in .rle, .mc, .cells or .lif");
        let format = Format::of_path(&path).ok_or_else(unknown)?;
        self.check_replacing(&path, Some(format))?;
        Draft::new(&path)?.check_unlocked()?;
        let pattern = self.in_place_of(self, &path);
        let warnings = pattern.check_format(format)?;
        replace(path.as_ref(), |out| pattern.write_with(out, format, &self.control())).map(|()| warnings)
    }
}
