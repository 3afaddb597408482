//! Writes files whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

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
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if model.is_file() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut names = tempfile::Builder::new();
        let file = names.prefix(".hashlife-").suffix(".tmp").make_in(folder_of(&target), |path| options.open(path))?;
        Ok(Self { file, target, model })
    }

    /// The file that it will replace, with any link followed.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Puts it safely on the disk under its target's name, with that file's permissions.
    pub fn keep(self) -> Result<()> {
        self.finish()?;
        self.file.persist(&self.target).map_err(|failure| failure.error)?;
        sync_folder_of(&self.target)
    }

    /// Keeps it under the first of some names that no file has, and returns that. They are on the target's file system.
    pub fn keep_as_new(self, names: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
        self.finish()?;
        let mut file = self.file;
        for name in names {
            match file.persist_noclobber(&name) {
                Ok(_) => return sync_folder_of(&std::path::absolute(&name)?).map(|()| name),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.file,
                Err(failure) => return Err(failure.error.into()),
            }
        }
        Err(io::Error::from(ErrorKind::AlreadyExists).into())
    }

    fn finish(&self) -> io::Result<()> {
        if let Some(model) = fs::metadata(&self.model).ok().filter(fs::Metadata::is_file) {
            self.file.as_file().set_permissions(permissions_like(&model, self.file.as_file()))?;
        }
        self.file.as_file().sync_all()
    }
}

/// Gives a file another's group, and returns that one's permissions. In any other group, they grant the group nothing.
#[cfg(unix)]
fn permissions_like(model: &fs::Metadata, file: &File) -> fs::Permissions {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let is_in_group = || file.metadata().is_ok_and(|ours| ours.gid() == model.gid());
    let has_its_group =
        fchown(file, Some(model.uid()), Some(model.gid())).or_else(|_| fchown(file, None, Some(model.gid())));
    fs::Permissions::from_mode(if has_its_group.is_ok() || is_in_group() {
        model.mode()
    } else {
        model.mode() & !0o070
    })
}

#[cfg(not(unix))]
fn permissions_like(model: &fs::Metadata, _: &File) -> fs::Permissions {
    model.permissions()
}

/// Until its folder is on the disk, a power cut could undo a rename. Some folders cannot be opened or synced.
fn sync_folder_of(file: &Path) -> Result<()> {
    let is_unsupported =
        |kind| matches!(kind, ErrorKind::InvalidInput | ErrorKind::PermissionDenied | ErrorKind::Unsupported);
    match File::open(folder_of(file)).and_then(|folder| folder.sync_all()) {
        Err(error) if is_unsupported(error.kind()) => Ok(()),
        synced => Ok(synced?),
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
