//! Keeps unsaved drawings in the user's state folder, so that no way of ending a program loses one.
//!
//! Each drawing is an ordinary macrocell file, `RUN.SLOT.mc`. A run holds a [lock](Lock) on its name while it lasts, so
//! the files of any other run are those that were left over.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

use crate::base::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::format::{Format, LoadOptions};
use crate::pattern::save::atomic_write::replace;
use crate::pattern::save::lock::Lock;

/// Drawings that are no longer offered wait in this folder, since a browser may fail to finish a download.
const SET_ASIDE: &str = "old";
const MOST_SET_ASIDE: usize = 20;

/// Where a viewer keeps unsaved drawings. It saves them in the background, and its clones share its files.
#[derive(Clone, Debug)]
pub struct Autosave(Arc<Shared>);

/// The place of one drawing, in which each version replaces the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(u64);

/// A drawing that an earlier run left unsaved. See [`Autosave::left_over`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOver {
    /// Its file.
    pub path: PathBuf,
    /// When it last changed.
    pub modified: SystemTime,
}

/// The drawings that a run still has at its [end](Autosave::finish).
#[derive(Debug)]
#[non_exhaustive]
pub struct Unsaved {
    /// The files of those that the next run will find.
    pub files: Vec<PathBuf>,
    /// Those that could not be written. [`Autosave::fault`] says why.
    pub unwritten: Vec<Pattern>,
}

#[derive(Debug)]
struct Shared {
    /// There is none for a user with no home.
    folder: Option<PathBuf>,
    run: String,
    slots: AtomicU64,
    queue: Mutex<Queue>,
    emptied: Condvar,
    /// It is taken at the first save, so that a run without drawings writes nothing.
    lock: Mutex<Option<Lock>>,
}

#[derive(Debug, Default)]
struct Queue {
    /// What each slot should hold next, which may be nothing.
    waiting: BTreeMap<Slot, Option<Pattern>>,
    is_being_written: bool,
    written: BTreeSet<Slot>,
    /// With the cause. They are tried again with the next change.
    failed: BTreeMap<Slot, (Pattern, String)>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    /// The file for a slot, in a private folder that exists.
    fn claim(&self, Slot(slot): Slot) -> Result<PathBuf> {
        let folder = self.folder.as_ref().ok_or_else(|| Error::invalid("the user has no home folder"))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut lock = locked(&self.lock);
        if lock.is_none() {
            Lock::clear_abandoned(folder);
            *lock = Some(Lock::on(&folder.join(&self.run))?);
        }
        Ok(folder.join(format!("{}.{slot}.mc", self.run)))
    }

    fn write(&self, slot: Slot, drawing: Option<&Pattern>) -> Result<()> {
        let path = self.claim(slot)?;
        let Some(drawing) = drawing else { return Ok(set_aside(&path)?) };
        // The pattern's store is locked while it is read, and must not wait for a slow disk.
        let mut text = Vec::new();
        drawing.write(&mut text, Format::Macrocell)?;
        replace(&path, |out| Ok(out.write_all(&text)?))
    }

    fn drain(&self) {
        let mut queue = locked(&self.queue);
        while let Some((slot, drawing)) = queue.waiting.pop_first() {
            drop(queue);
            let outcome = self.write(slot, drawing.as_ref());
            queue = locked(&self.queue);
            queue.failed.remove(&slot);
            match (drawing, outcome) {
                (None, _) => _ = queue.written.remove(&slot),
                (Some(_), Ok(())) => _ = queue.written.insert(slot),
                (Some(drawing), Err(error)) => _ = queue.failed.insert(slot, (drawing, error.to_string())),
            }
        }
        queue.is_being_written = false;
        self.emptied.notify_all();
    }
}

impl Autosave {
    /// In `hashlife/drawings`, within `$XDG_STATE_HOME` or `~/.local/state`, or on Windows within `%APPDATA%`.
    pub fn in_state_folder() -> Self {
        let state = etcetera::choose_base_strategy().ok().map(|base| base.state_dir().unwrap_or(base.data_dir()));
        Self::new(state.map(|state| state.join("hashlife").join("drawings")))
    }

    /// In a folder of the caller's choice, which is made when it is first needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::new(Some(folder.into()))
    }

    fn new(folder: Option<PathBuf>) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(Arc::new(Shared {
            folder,
            run: format!("{:x}-{}", now.as_nanos(), std::process::id()),
            slots: AtomicU64::new(1),
            queue: Mutex::default(),
            emptied: Condvar::new(),
            lock: Mutex::default(),
        }))
    }

    /// A place for another drawing.
    pub(crate) fn new_slot(&self) -> Slot {
        Slot(self.0.slots.fetch_add(1, Relaxed))
    }

    /// Saves a version of a drawing. Those that come faster than they can be written are skipped, but never the last.
    pub(crate) fn keep(&self, slot: Slot, drawing: Pattern) {
        self.change([(slot, Some(Pattern { control: None, ..drawing }))]);
    }

    /// Stops offering a drawing, once the user has saved it elsewhere or taken it back.
    pub(crate) fn forget(&self, slot: Slot) {
        self.change([(slot, None)]);
    }

    fn change(&self, changes: impl IntoIterator<Item = (Slot, Option<Pattern>)>) {
        let mut guard = locked(&self.0.queue);
        let queue = &mut *guard;
        // While the writer is at work, a failure may be of an older version than the one in its hands.
        for (&slot, (drawing, _)) in queue.failed.iter().filter(|_| !queue.is_being_written) {
            queue.waiting.insert(slot, Some(drawing.clone()));
        }
        queue.waiting.extend(changes);
        if !std::mem::replace(&mut queue.is_being_written, true) {
            drop(guard);
            let shared = self.0.clone();
            if std::thread::Builder::new().name("hashlife autosave".into()).spawn(move || shared.drain()).is_err() {
                self.0.drain();
            }
        }
    }

    /// Waits until all is written, or for at most `patience`.
    pub(crate) fn wait(&self, patience: Duration) {
        drop(self.0.emptied.wait_timeout_while(locked(&self.0.queue), patience, |queue| queue.is_being_written));
    }

    /// Why some drawing is not on the disk, if one could not be written.
    pub fn fault(&self) -> Option<String> {
        let place = self.0.folder.iter().map(|folder| format!("{}: ", folder.display())).collect::<String>();
        locked(&self.0.queue).failed.values().next().map(|(_, cause)| format!("{place}{cause}"))
    }

    /// Writes all that is waiting, and leaves the files for the next run.
    pub fn finish(&self) -> Unsaved {
        self.wait(Duration::MAX);
        self.change([]);
        self.wait(Duration::MAX);
        let queue = locked(&self.0.queue);
        let whole = queue.written.iter().filter(|slot| !queue.failed.contains_key(slot));
        let files = whole.filter_map(|&slot| self.0.claim(slot).ok()).collect();
        locked(&self.0.lock).take();
        Unsaved { files, unwritten: queue.failed.values().map(|(drawing, _)| drawing.clone()).collect() }
    }

    /// The drawings of runs that have ended, the latest first.
    pub fn left_over(&self) -> Vec<LeftOver> {
        let is_left = |run: PathBuf| !run.ends_with(&self.0.run) && Lock::check_free(&run).is_ok();
        let drawings = self.0.folder.iter().flat_map(|folder| drawings_in(folder));
        drawings.filter(|drawing| is_left(run_of(&drawing.path))).collect()
    }

    /// Makes a drawing that was left over one of this run's.
    pub(crate) fn adopt(&self, drawing: &LeftOver) -> Result<Slot> {
        let slot = self.new_slot();
        let path = self.0.claim(slot)?;
        fs::rename(&drawing.path, path).map_err(gone_if_missing)?;
        locked(&self.0.queue).written.insert(slot);
        Ok(slot)
    }
}

/// The latest first.
fn drawings_in(folder: &Path) -> Vec<LeftOver> {
    let drawing = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        (entry.path().extension()? == "mc")
            .then_some(LeftOver { path: entry.path(), modified: metadata.modified().ok()? })
    };
    let mut drawings = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().filter_map(drawing));
    drawings.sort_by_key(|drawing| Reverse((drawing.modified, drawing.path.clone())));
    drawings
}

fn set_aside(file: &Path) -> io::Result<()> {
    let folder = file.with_file_name(SET_ASIDE);
    fs::create_dir_all(&folder)?;
    drawings_in(&folder).iter().skip(MOST_SET_ASIDE - 1).try_for_each(|oldest| fs::remove_file(&oldest.path))?;
    fs::rename(file, folder.join(file.file_name().unwrap_or_default()))
}

/// The path that the run which wrote a file has locked.
fn run_of(file: &Path) -> PathBuf {
    file.with_extension("").with_extension("")
}

impl LeftOver {
    /// `options` must name no rule, so that it has the one that it was drawn in.
    pub(crate) fn read(&self, options: &LoadOptions) -> Result<Pattern> {
        let file = File::open(&self.path).map_err(gone_if_missing)?;
        Pattern::read(file, options)
    }

    /// Deletes it.
    pub(crate) fn discard(&self) -> Result<()> {
        fs::remove_file(&self.path).map_err(gone_if_missing)
    }

    pub(crate) fn gone() -> Error {
        Error::invalid("that drawing has been opened or discarded elsewhere")
    }
}

fn gone_if_missing(error: io::Error) -> Error {
    if error.kind() == ErrorKind::NotFound { LeftOver::gone() } else { error.into() }
}
