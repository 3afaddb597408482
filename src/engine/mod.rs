//! Advancing a tree.
//!
//! The [`stepper`] divides a run into [stages](stage). For each, the [`scheduler`] chooses a [`method`], which is
//! [`hashlife`], StreamLife or a [`flat`] one. All of those compute cells in the [`kernel`].

mod block_runners;
mod flat;
pub(crate) mod hashlife;
pub(crate) mod kernel;
mod method;
mod scheduler;
mod stage;
mod stepper;
#[cfg(test)]
mod tests;

pub(crate) use stepper::Stepper;
