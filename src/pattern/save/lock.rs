//! Keeps two runs from saving to one file, where each would overwrite the other's work.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::atomic_write::Draft;
use crate::base::{Error, Result};

/// Some file systems give a file a new identity each time that it is opened.
const MOST_ATTEMPTS: usize = 100;

/// A lock on `.NAME.lock` beside a file. The file itself would not do, since each save replaces it. The system
/// frees the lock when a program ends, so a lock file that a kill leaves behind is harmless.
#[derive(Debug)]
pub(crate) struct Lock {
    path: PathBuf,
    _held: Handle,
}

fn path_for(target: &Path) -> PathBuf {
    let name = [".".as_ref(), target.file_name().unwrap_or_default(), ".lock".as_ref()];
    target.with_file_name(OsString::from_iter(name))
}

fn unless_held(attempt: Result<(), TryLockError>) -> Result<()> {
    match attempt {
        Err(TryLockError::WouldBlock) => {
            Err(Error::invalid("another run is saving to this file; wait for it, or name another file"))
        }
        // Any other failure is that of a file system with no locks, which must not stop the run.
        _ => Ok(()),
    }
}

impl Lock {
    /// Fails if a run holds the lock of a file, whose links have been followed.
    pub fn check_free(target: &Path) -> Result<()> {
        File::open(path_for(target)).map_or(Ok(()), |lock| unless_held(lock.try_lock_shared()))
    }

    /// Removes the lock files in a folder that no run holds.
    #[cfg(feature = "view")]
    pub fn clear_abandoned(folder: &Path) {
        for name in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()) {
            if let Some(target) = name.to_str().and_then(|name| name.strip_prefix('.')?.strip_suffix(".lock")) {
                drop(Self::on(&folder.join(target)));
            }
        }
    }

    /// Fails at once if another run holds it, or if the file could not be written.
    pub fn on(file: &Path) -> Result<Self> {
        let path = path_for(Draft::new(file)?.target());
        let mut attempts = 1..MOST_ATTEMPTS;
        loop {
            // One that another user left can still be locked. Windows locks no file that is open only to append.
            let lock = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)
                .or_else(|denied| File::open(&path).or(Err(denied)))?;
            unless_held(lock.try_lock())?;
            // The last holder may have removed it since it was opened.
            let held = Handle::from_file(lock)?;
            if Handle::from_path(&path).is_ok_and(|named| named == held) || attempts.next().is_none() {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Draft {
    /// Fails if a census or a checkpointed run is saving to its target, and would overwrite it.
    pub fn check_unlocked(&self) -> Result<()> {
        Lock::check_free(self.target())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
