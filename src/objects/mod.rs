//! Objects: the periodic parts of a pattern, for `period`, the census and `find`.
//!
//! [`separate`] divides a [list of cells](cell_list) into [objects](object), each with its place and its [track](track_meetings).
//! [`split`] divides one of those as finely as Catagolue does, [`pose`] gives its phase and orientation, and [`count`]
//! its apgcode and name. [`placement`] lists all those for a pattern. [`shapes`] goes the other way, from an object to the
//! places at which a pattern has it.

mod cell_list;
mod clusters;
mod count;
mod list_rule;
mod long_range;
mod motion;
mod names;
mod object;
mod obstacle;
mod orientation;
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
pub(crate) use count::{Counts, common_name, named, tally};
pub(crate) use list_rule::{ListRule, Walls};
pub use motion::Motion;
#[cfg(test)]
pub(crate) use names::all as all_names;
pub(crate) use object::{Catalogue, Object, Orbit};
pub(crate) use obstacle::{Obstacle, Result};
pub(crate) use orientation::Orientation;
pub use placement::PlacedObject;
pub(crate) use separate::{Ash, Separation, separate};
pub(crate) use shapes::Shape;
pub(crate) use split::split;
pub(crate) use statistics::corners;
pub(crate) use track_meetings::{MAX_TIME, Meeting, Stream, Track, meetings, velocity};
