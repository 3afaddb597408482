//! HashLife. [`recursion`] is the algorithm, and [`jump`] runs it from a root.

mod base_case;
pub(crate) mod batch_size;
pub(crate) mod joined_edges;
pub(crate) mod jump;
mod plan;
mod recursion;
mod streamlife;
mod threads;
mod walls;
pub(crate) mod worker;
