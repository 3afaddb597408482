//! A fast, exact HashLife engine for Conway's Game of Life and other cellular automata.
//!
//! Load a [`Pattern`], put it in a [`Universe`], and advance it or ask what it is.
//!
//! ```
//! use hashlife::{Control, Kind, Pattern, Universe};
//!
//! let glider: Pattern = "bo$2bo$3o!".parse()?;
//! let mut universe = Universe::new(glider);
//! universe.advance(&"2^100".parse()?)?;
//! assert_eq!(universe.pattern().bounding_box().unwrap().x(), "2^98".parse()?);
//! assert_eq!(universe.identify(&Control::new())?.kind, Kind::Spaceship);
//! # Ok::<(), hashlife::Error>(())
//! ```
//!
//! A [`Census`] adds up what random soups leave. [`Resources`] limits memory and threads, a [`Workspace`]
//! shares one limit among many patterns, [`Control`] stops and watches a computation, and [`Oracle`] is a naive
//! engine to check against.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/editing.md")]
struct Editing;

mod analysis;
mod builtin;
mod census;
mod compare;
mod control;
mod error;
mod format;
mod geometry;
mod kernel;
mod naive;
mod num;
mod pattern;
#[cfg(feature = "picture")]
pub mod picture;
#[cfg(feature = "report")]
pub mod report;
mod resources;
mod rule;
mod search;
mod soup;
mod space;
mod step;
mod steps;
mod store;
mod tiles;
mod tree;
mod universe;
#[cfg(feature = "view")]
pub mod view;
mod workspace;

pub use analysis::{Analysis, Engine, Fraction, GrowthLaw, Kind, Motion, Objects, Searched, Trend, TrendKind};
#[cfg(all(feature = "report", feature = "save"))]
pub use census::CensusFile;
pub use census::{Census, CensusEntry, CensusOptions, GrowingSoup, LongLivedSoup};
pub use compare::{Comparison, Difference};
pub use control::{Control, Progress};
pub use error::{Error, Result};
#[cfg(feature = "save")]
pub use format::{Autosave, Checkpoint, Draft, LeftOver, Slot, Unsaved};
pub use format::{Format, LoadOptions};
pub use geometry::{Rect, Transform};
pub use naive::Oracle;
pub use num::{Integer, Natural};
pub use pattern::{Components, Pattern};
pub use resources::Resources;
pub use rule::{Background, Rule};
pub use search::{Diff, Found, Leeway, Mapping, Sighting};
pub use soup::SoupSymmetry;
pub use steps::Steps;
pub use universe::{Stats, Universe};
pub use workspace::{Loan, Workspace};
