//! Files that must not be lost: atomic writes, locks and checkpoints.

pub(crate) mod atomic_write;
pub(crate) mod checkpoint;
pub(crate) mod interval;
pub(crate) mod lock;
mod system;
mod to_file;
