//! Keeps a census on the disk, and never replaces soups that would then be lost.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::pattern::save::atomic_write::replace;
use crate::pattern::save::interval::Schedule;
use crate::pattern::save::lock::Lock;
use crate::study::census::ranges::{Ranges, hull};
use crate::study::census::{Census, CensusOptions};

/// The file in which a [`Census`] is saved as it goes, and from which it resumes.
///
/// ```
/// use hashlife::{CensusFile, CensusOptions, Control, Resources};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("life.json");
///
/// let mut file = CensusFile::new(&path)?;
/// let mut census = file.resume(CensusOptions::default(), &[0..100])?;
/// census.search_in_stages(0..100, Resources::default(), &Control::new(), |census| match file.is_due() {
///     true => file.save(census),
///     false => Ok(()),
/// })?;
/// file.save(&census)?;
/// assert_eq!(file.resume(CensusOptions::default(), &[0..200])?.soups(), 100);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Debug)]
pub struct CensusFile {
    path: PathBuf,
    _lock: Lock,
    schedule: Schedule,
}

impl CensusFile {
    /// It fails at once if `path` could not be written, or if another run is saving to it. A name that ends in `.gz` is gzipped.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { _lock: Lock::on(path.as_ref())?, path: path.as_ref().to_owned(), schedule: Schedule::new(None) })
    }

    /// The census from which to go on to some soups: the file's, or a new one if that is missing or empty.
    /// A file with other options, or with any other soup, is an error.
    pub fn resume(&self, options: CensusOptions, soups: &[Range<u64>]) -> Result<Census> {
        let (mut census, mut wanted) = (Census::new(options)?, Ranges::default());
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(census),
            Ok(file) if file.metadata()?.len() == 0 => return Ok(census),
            file => file?,
        };
        let refusal = |cause: String| Error::invalid(format!("{cause}; name another file, or remove this one"));
        let saved = Census::read(file).and_then(|saved| census.merge(&saved));
        saved.map_err(|error| match error {
            Error::Invalid { line, cause } => line.into_iter().fold(refusal(cause), Error::at_line),
            error => error,
        })?;
        soups.iter().for_each(|range| wanted.insert(range.clone()));
        if let Some(other) = census.ranges().iter().flat_map(|range| wanted.missing_from(range)).next() {
            return Err(refusal(format!(
                "it holds soups besides these, such as {}",
                census.options().seeds_of(&other)
            )));
        }
        census.span = census.ranges().iter().fold(0..0, hull);
        Ok(census)
    }

    /// Whether it is time to save again. Saves are at least a second apart, and take under 5% of a search.
    pub fn is_due(&self) -> bool {
        self.schedule.is_due()
    }

    /// Replaces the file, whole or not at all.
    pub fn save(&mut self, census: &Census) -> Result<()> {
        self.schedule.time(|| replace(&self.path, |out| census.write(out)))
    }
}
