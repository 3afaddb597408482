//! Objects: separating cells into them, and the period, apgcode, name, place and track of each.

pub(crate) mod cell_list;
pub(crate) mod clusters;
pub(crate) mod names;
pub(crate) mod object;
pub(crate) mod obstacle;
mod orientation;
pub(crate) mod split;
pub(crate) mod statistics;
pub(crate) mod track;
pub(crate) mod union_find;
