//! Writes files whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::Format;
use crate::error::{Error, Result};
use crate::pattern::Pattern;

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
}

impl Draft {
    /// Fails at once if `path` could not be written, or is not an ordinary file.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let target = replaceable(path.as_ref())?;
        // Opened as any new file is, so that it gets the usual permissions and errors name no draft.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let file = tempfile::Builder::new().prefix(".hashlife-").suffix(".tmp").make_in(folder_of(&target), create)?;
        Ok(Self { file, target })
    }

    /// The file that it will replace, with any link followed.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts it safely on the disk under its target's name, with that file's permissions.
    pub fn keep(self) -> Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            self.file.as_file().set_permissions(old.permissions())?;
        }
        self.file.as_file().sync_all()?;
        self.file.persist(&self.target).map_err(|failure| failure.error)?;
        // Until its folder is on the disk, a power cut could undo a rename. Some folders cannot be opened or synced.
        match File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all()) {
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::InvalidInput | ErrorKind::PermissionDenied | ErrorKind::Unsupported
                ) =>
            {
                Ok(())
            }
            synced => Ok(synced?),
        }
    }

    /// Keeps it under another name on the same file system, and leaves its target alone.
    pub fn keep_as(self, path: impl AsRef<Path>) -> Result<()> {
        Self { target: replaceable(path.as_ref())?, ..self }.keep()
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

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new("."))
}

/// The file that a path leads to, if it may be written or does not exist.
fn replaceable(path: &Path) -> Result<PathBuf> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => {
            OpenOptions::new().write(true).open(path)?;
            Ok(fs::canonicalize(path)?)
        }
        Ok(_) => Err(Error::invalid("it is not an ordinary file")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Ok(std::path::absolute(fs::read_link(path).map_or(path.to_owned(), |link| path.with_file_name(link)))?)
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
    /// what that format [loses](Self::check_format).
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
        let warnings = self.check_format(format)?;
        replace(path.as_ref(), |out| self.write_with(out, format, &self.control())).map(|()| warnings)
    }
}
