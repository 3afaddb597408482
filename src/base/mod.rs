//! What every layer uses: numbers, rectangles, errors, stopping, and limits.

pub(crate) mod control;
pub(crate) mod error;
pub(crate) mod geometry;
pub(crate) mod num;
pub(crate) mod resources;
