//! Questions about where things are: the copies of an object, how two patterns differ, and when
//! something reaches a place.

mod ash_box;
mod diff;
mod find;
mod phases;
mod until_alive;

pub use diff::{Diff, Leeway, Mapping};
pub use find::{Found, Sighting};
