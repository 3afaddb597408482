//! Advancing a tree.
//!
//! The [`stepper`] divides a run into [stages](stage). For each, the [`scheduler`] chooses a [`method`], which is
//! [`hashlife`], StreamLife or [`tiles`]. All of those compute cells in the [`kernel`].

pub(crate) mod hashlife;
pub(crate) mod kernel;
mod method;
mod scheduler;
mod stage;
mod stepper;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use stepper::Stepper;
