//! Questions about where things are: the copies of an object, how two patterns differ, and when
//! something reaches a place.

mod arrival;
mod diff;
mod find;
mod phases;
mod ships;

pub use diff::{Diff, Leeway, Mapping};
pub use find::{Found, Sighting};
