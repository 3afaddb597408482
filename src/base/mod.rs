//! What every layer uses: numbers, rectangles, errors, stopping, and limits.

mod control;
mod error;
mod geometry;
mod num;
mod resources;

pub use control::{Control, Progress};
pub use error::{Error, Result};
pub(crate) use error::{MayLackMemory, Stop, quote};
pub(crate) use geometry::{Offset, Symmetry};
pub use geometry::{Rect, Transform};
pub use num::{Integer, Natural};
pub(crate) use num::{MAX_LOG2, digits, fractions, log2, primes, ratio, within_limit};
pub use resources::Resources;
pub(crate) use resources::addresses_are_free;
