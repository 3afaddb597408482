//! Objects: the periodic parts of a pattern, for `period`, the census and `find`.
//!
//! [`separate`] divides a [list of cells](cell_list) into [objects](object), each with its place and its [track](track_meetings).
//! [`split`] divides one of those as finely as Catagolue does, [`pose`] gives its phase and orientation, and [`count`]
//! its apgcode and name. [`shapes`] goes the other way, from an object to the places at which a pattern has it.

pub(crate) mod cell_list;
pub(crate) mod clusters;
pub(crate) mod count;
pub(crate) mod list_rule;
pub(crate) mod motion;
pub(crate) mod names;
pub(crate) mod object;
pub(crate) mod obstacle;
mod orientation;
mod pose;
pub(crate) mod separate;
pub(crate) mod shapes;
pub(crate) mod split;
pub(crate) mod statistics;
pub(crate) mod track_meetings;
mod union_find;
