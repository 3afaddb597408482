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

mod base;
mod engine;
mod objects;
mod output;
mod pattern;
mod rule;
mod study;
mod tree;
#[cfg(feature = "view")]
pub mod view;

pub use base::{Control, Error, Integer, Natural, Progress, Rect, Resources, Result, Transform};
pub use objects::{Encounter, Motion, ObjectList, Objects, PlacedObject};
#[cfg(feature = "picture")]
pub use output::picture;
#[cfg(feature = "report")]
pub use output::report;
#[cfg(all(feature = "report", feature = "save"))]
pub use output::report::census::file::CensusFile;
pub use pattern::format::{Format, LoadOptions, PatternStream};
pub use pattern::oracle::Oracle;
#[cfg(feature = "save")]
pub use pattern::save::atomic_write::Draft;
#[cfg(feature = "save")]
pub use pattern::save::checkpoint::Checkpoint;
pub use pattern::soup::SoupSymmetry;
pub use pattern::universe::{Stats, Universe};
pub use pattern::workspace::{Loan, Workspace};
pub use pattern::{Components, Label, Pattern};
pub use rule::{Background, Rule};
pub use study::census::{
    Census, CensusEntry, CensusOptions, Find, FindKind, FindLog, GrowingSoup, LargeSoup, LongLivedSoup,
};
pub use study::circuit::{Datasheet, NoRepeat, Signal, Spacings};
pub use study::collide::Collision;
pub use study::identify::{
    Analysis, Engine, Filling, Fraction, GrowthLaw, Kind, Polynomial, PopulationFormula, Searched, Synthesis, Trend,
    TrendKind,
};
pub use study::oracle_comparison::{Comparison, Difference};
pub use study::search::{Diff, Found, Leeway, Mapping, Sighting};
pub use study::series_steps::Steps;
