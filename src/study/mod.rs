//! Questions about patterns: what one is, what soups and collisions leave, where things are, and what a circuit does.

#[cfg(feature = "picture")]
mod cell_periods;
pub(crate) mod census;
pub(crate) mod circuit;
pub(crate) mod collide;
pub(crate) mod identify;
pub(crate) mod oracle_comparison;
mod period;
mod rewind;
pub(crate) mod runner;
pub(crate) mod search;
pub(crate) mod series_steps;
mod small_patterns;
mod synthesis;
