//! Writes files whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::system;
use crate::base::{Error, Result};

/// A file in the making. It lies beside its target, and replaces that only when it is [kept](Self::keep).
/// If it is dropped, or the program is killed, the target stays as it was.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
///
/// let mut draft = hashlife::Draft::new(&path)?;
/// draft.write_all(b"whole")?;
/// assert!(!path.exists());
/// draft.keep()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// The file whose permissions it takes, if that exists.
    model: PathBuf,
}

impl Draft {
    /// Fails at once if `path` could not be written, or is not an ordinary file.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Self::as_private_as(&path, &path)
    }

    /// The same, with the permissions of another file, if that exists.
    pub fn as_private_as(path: impl AsRef<Path>, model: impl AsRef<Path>) -> Result<Self> {
        let (target, model) = (replaceable(path.as_ref())?, model.as_ref().to_owned());
        // Opened as any new file is, so that it gets the usual permissions and errors name no draft.
        let create =
            |path: &Path| if model.is_file() { system::create_private(path, &model) } else { File::create_new(path) };
        let folder = target.with_file_name(".");
        let file = tempfile::Builder::new().prefix(".hashlife-").suffix(".tmp").make_in(folder, create)?;
        Ok(Self { file, target, model })
    }

    /// The file that it will replace, with any link followed.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts it safely on the disk under its target's name, with that file's permissions.
    pub fn keep(mut self) -> Result<()> {
        self.finish()?;
        // Unlike `persist`, this replaces a file on Windows while it is being read.
        fs::rename(&self.file, &self.target)?;
        self.file.disable_cleanup(true);
        Ok(system::sync_name(self.file.as_file(), &self.target)?)
    }

    /// Keeps it under the first of some names that no file has, and returns that. They are on the target's file system.
    pub fn keep_as_new(self, names: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
        self.finish()?;
        let mut file = self.file;
        for name in names {
            match file.persist_noclobber(&name) {
                Ok(file) => return Ok(system::sync_name(&file, &name).map(|()| name)?),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
                Err(failure) => return Err(failure.error.into()),
            }
        }
        Err(io::Error::from(ErrorKind::AlreadyExists).into())
    }

    fn finish(&self) -> io::Result<()> {
        system::share_like(self.file.as_file(), &self.model);
        system::sync_contents(self.file.as_file())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file_mut().flush()
    }
}

/// The file that a path leads to, if it may be written or does not exist.
fn replaceable(path: &Path) -> Result<PathBuf> {
    /// More than any system follows.
    const MOST_LINKS: usize = 64;
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => {
            OpenOptions::new().write(true).open(path)?;
            Ok(fs::canonicalize(path)?)
        }
        Ok(_) => Err(Error::invalid("it is not an ordinary file")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let follow = |path: &PathBuf| fs::read_link(path).ok().map(|link| path.with_file_name(link));
            let last = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
            Ok(std::path::absolute(last.unwrap_or_default())?)
        }
        Err(error) => Err(error.into()),
    }
}

pub(super) fn is_named_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Replaces a file with what `fill` writes, through gzip if the name asks for that.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut draft = Draft::new(path)?;
    if is_named_gzip(path) {
        let mut packed = GzEncoder::new(&mut draft, Compression::default());
        fill(&mut packed)?;
        packed.finish()?;
    } else {
        fill(&mut draft)?;
    }
    draft.keep()
}
