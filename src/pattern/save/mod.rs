//! Files that must not be lost: atomic writes, locks, checkpoints and unsaved drawings.

pub(crate) mod atomic_write;
pub(crate) mod autosave;
pub(crate) mod checkpoint;
pub(crate) mod interval;
pub(crate) mod lock;
