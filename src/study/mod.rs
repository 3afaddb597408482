//! Questions about patterns: what one is, what soups leave, and where things are.

pub(crate) mod census;
pub(crate) mod identify;
pub(crate) mod oracle_comparison;
pub(crate) mod runner;
pub(crate) mod search;
pub(crate) mod series_steps;
