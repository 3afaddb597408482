//! Objects: the periodic parts of a pattern, for `period`, the census and `find`.
//!
//! [`separate`] divides a [list of cells](cell_list) into [objects](object), each with its place and its [track](track_meetings).
//! [`split`] divides one of those as finely as Catagolue does, [`pose`] gives its phase and orientation, and [`count`]
//! its apgcode and name. [`periodic_parts`] finds objects that may be going to collide, [`interactions`] says when they do, and
//! [`placement`] lists them for a pattern. [`shapes`] goes the other way, from an object to the places at which a pattern has it.

mod cell_list;
mod clusters;
mod count;
mod interactions;
mod islands;
mod list_rule;
mod long_range;
mod motion;
mod names;
mod object;
mod obstacle;
mod orientation;
mod periodic_parts;
mod placement;
mod pose;
mod separate;
mod shapes;
mod split;
mod statistics;
mod track_meetings;
mod union_find;

pub(crate) use cell_list::{Cell, differing, near, shifted, sorted, translation};
pub(crate) use clusters::clusters;
pub use count::Objects;
pub(crate) use count::{Counts, common_name, named, offset, tally};
pub(crate) use interactions::{EVER, PAST, disturbed_cell, first_interaction, last_interaction};
pub(crate) use islands::islands;
pub(crate) use list_rule::{ListRule, Walls};
pub use motion::Motion;
#[cfg(test)]
pub(crate) use names::all as all_names;
pub(crate) use object::{Catalogue, Object, Orbit, cells_at};
pub(crate) use obstacle::{Obstacle, Result};
pub(crate) use orientation::Orientation;
pub(crate) use periodic_parts::{Part, periodic_parts};
pub(crate) use placement::Listed;
pub use placement::{Encounter, ObjectList, PlacedObject};
pub(crate) use separate::{Ash, Separation, separate};
pub(crate) use shapes::Shape;
pub(crate) use split::split;
pub(crate) use statistics::corners;
pub(crate) use track_meetings::{MAX_TIME, Meeting, Stream, Stretch, Track, meetings, velocity};
