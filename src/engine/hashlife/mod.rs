//! HashLife. [`recursion`] is the algorithm, and [`jump`] runs it from a root.

mod base_case;
pub(crate) mod batch_size;
pub(crate) mod joined_edges;
pub(crate) mod jump;
mod lanes;
mod leaves;
pub(super) mod patches;
mod plan;
mod recursion;
mod streamlife;
mod task;
mod threads;
mod walls;
mod work_sharing;
mod worker;
