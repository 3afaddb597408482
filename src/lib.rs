//! A fast, exact HashLife engine for Conway's Game of Life and every other two-state rule.

mod analysis;
mod builtin;
mod compare;
mod control;
mod error;
mod format;
mod geometry;
mod kernel;
mod naive;
mod num;
mod pattern;
mod resources;
mod rule;
mod soup;
mod step;
mod store;
mod tree;
mod universe;

pub use analysis::{Analysis, Fraction, Kind, Motion, Objects, Searched};
pub use compare::{Comparison, Difference};
pub use control::{Control, Progress};
pub use error::{Error, Result};
pub use format::{Format, LoadOptions};
pub use geometry::Rect;
pub use naive::Oracle;
pub use num::{Integer, Natural};
pub use pattern::Pattern;
pub use resources::Resources;
pub use rule::{Background, Rule};
pub use universe::{Stats, Universe};
