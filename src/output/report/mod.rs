//! The command's reports: as [`serde`] types for JSON, and as a [`Summary`] for people.
//!
//! Every integer about a pattern is a decimal string, since most outgrow a double. A key that does not
//! apply is left out. The manual describes the keys with each command.
//!
//! ```
//! use hashlife::Pattern;
//! use hashlife::report::StateReport;
//!
//! let report = StateReport::new("gun", &Pattern::builtin("gun").unwrap());
//! assert_eq!(serde_json::to_value(&report).unwrap()["population"], "36");
//! ```

pub(crate) mod census;
mod circuit;
mod collisions;
mod find_and_diff;
mod json_values;
mod objects;
mod period;
mod period_text;
mod state;
mod summary;

use serde::Serialize;

pub use crate::base::digits::{counted, grouped};
pub use census::text::{ObjectTable, listed_seeds};
pub use census::{CensusParts, CensusReport};
pub use circuit::CircuitReport;
pub use collisions::CollisionsReport;
pub use find_and_diff::{DiffReport, FindReport, StoppedDiffReport};
pub use objects::ObjectsReport;
pub use period::PeriodReport;
pub use state::{CompareReport, StateReport};
pub use summary::{Summary, point, rectangle};

/// It would change only if a key changed its meaning.
const SCHEMA: u32 = 1;

/// Stands for the report on a pattern that could not be read or run.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorReport {
    schema: u32,
    pattern: String,
    error: String,
}

impl ErrorReport {
    /// `name` is what the user called the pattern.
    pub fn new(name: impl Into<String>, message: impl Into<String>) -> Self {
        Self { schema: SCHEMA, pattern: name.into(), error: message.into() }
    }
}
