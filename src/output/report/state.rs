//! The reports on a pattern at one generation.

use serde::{Serialize, Serializer};

use super::SCHEMA;
use super::json_values::Point;
use crate::base::{Natural, Rect};
use crate::pattern::Pattern;
use crate::pattern::universe::Stats;
use crate::rule::{Background, Rule};
use crate::study::oracle_comparison::Comparison;

/// The report of `advance`, with which those of most other commands start.
#[derive(Clone, Debug, Serialize)]
pub struct StateReport {
    schema: u32,
    /// What the user called the pattern.
    pub pattern: String,
    /// The rule, with its grid.
    pub rule: Rule,
    /// False if the work was stopped short. It starts as true.
    pub complete: bool,
    /// The generation reached.
    pub generation: Natural,
    /// The number of cells.
    pub population: Natural,
    /// The number that are alive, under a History rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Natural>,
    /// Each state that occurs and its number of cells, under a rule of more than two, or from a rule file.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_state")]
    pub states: Option<Vec<(u8, Natural)>>,
    /// Null if there are none.
    pub bounding_box: Option<Rect>,
    /// Given under a rule with B0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Background>,
    /// The rectangle that was measured, or watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Rect>,
    /// Whether a cell reached the rectangle that was watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub met: Option<bool>,
    /// The cells that a picture shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Rect>,
    /// The file written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The engine's work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
}

fn by_state<S: Serializer>(states: &Option<Vec<(u8, Natural)>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(states.iter().flatten().map(|(state, cells)| (state.to_string(), cells)))
}

impl StateReport {
    /// Measures a pattern.
    pub fn new(name: impl Into<String>, pattern: &Pattern) -> Self {
        Self {
            schema: SCHEMA,
            pattern: name.into(),
            rule: pattern.rule().clone(),
            complete: true,
            generation: pattern.generation(),
            population: pattern.population(),
            live: pattern.live_population(),
            states: pattern.rule().numbers_its_states().then(|| pattern.populations()),
            bounding_box: pattern.bounding_box(),
            background: pattern.rule().has_b0().then(|| pattern.background()),
            region: None,
            met: None,
            viewport: None,
            output: None,
            stats: None,
        }
    }
}

/// The report of `compare`.
#[derive(Clone, Debug, Serialize)]
pub struct CompareReport {
    /// Where HashLife got to.
    #[serde(flatten)]
    pub state: StateReport,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Outcome {
    Compared {
        equal: bool,
        seconds: Seconds,
        #[serde(skip_serializing_if = "Option::is_none")]
        difference: Option<FirstDifference>,
    },
    Stopped {
        naive_generation: Natural,
    },
}

#[derive(Clone, Debug, Serialize)]
struct Seconds {
    hashlife: f64,
    naive: f64,
}

#[derive(Clone, Debug, Serialize)]
struct FirstDifference {
    generation: Natural,
    cells: Vec<Point>,
}

impl CompareReport {
    /// For a comparison that ran to its end.
    pub fn new(state: StateReport, comparison: &Comparison) -> Self {
        let seconds =
            Seconds { hashlife: comparison.hashlife_time.as_secs_f64(), naive: comparison.naive_time.as_secs_f64() };
        let difference = comparison.difference.as_ref().map(|difference| FirstDifference {
            generation: difference.generation.clone(),
            cells: Point::list(&difference.cells),
        });
        Self { state, outcome: Outcome::Compared { equal: difference.is_none(), seconds, difference } }
    }

    /// For one that was stopped, with the generation that the oracle had reached.
    pub fn stopped(state: StateReport, naive_generation: Natural) -> Self {
        Self { state: StateReport { complete: false, ..state }, outcome: Outcome::Stopped { naive_generation } }
    }
}
