//! The reports of `find` and `diff`.

use serde::Serialize;

use super::json_values::Point;
use super::{SCHEMA, StateReport};
use crate::base::{Integer, Natural, Rect, Result, Transform};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::study::search::{Diff, Found};

/// The report of `find`.
#[derive(Clone, Debug, Serialize)]
pub struct FindReport {
    /// The pattern that was searched.
    #[serde(flatten)]
    pub state: StateReport,
    object: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    object_period: Option<Natural>,
    count: Natural,
    positions: Vec<Position>,
}

#[derive(Clone, Debug, Serialize)]
struct Position {
    x: Integer,
    y: Integer,
    orientation: Transform,
    phase: Natural,
}

impl FindReport {
    /// `object` is what the user called it.
    pub fn new(state: StateReport, object: impl Into<String>, found: &Found) -> Self {
        let positions = found.first.iter().map(|copy| Position {
            x: copy.x.clone(),
            y: copy.y.clone(),
            orientation: copy.transform,
            phase: copy.phase.into(),
        });
        Self {
            state,
            object: object.into(),
            object_period: found.period.map(Natural::from),
            count: found.count.clone(),
            positions: positions.collect(),
        }
    }
}

/// The report of `diff`.
#[derive(Clone, Debug, Serialize)]
pub struct DiffReport {
    schema: u32,
    patterns: [String; 2],
    rule: Rule,
    complete: bool,
    equal: bool,
    mapping: MappingReport,
    differing: Natural,
    only_in_first: Cells,
    only_in_second: Cells,
}

/// What `diff` reports when it is stopped before it has a verdict.
#[derive(Clone, Debug, Serialize)]
pub struct StoppedDiffReport {
    schema: u32,
    patterns: [String; 2],
    complete: bool,
    error: String,
}

impl StoppedDiffReport {
    /// `names` are what the user called the patterns.
    pub fn new(names: [String; 2], error: impl Into<String>) -> Self {
        Self { schema: SCHEMA, patterns: names, complete: false, error: error.into() }
    }
}

#[derive(Clone, Debug, Serialize)]
struct MappingReport {
    phase: Natural,
    transform: Transform,
    dx: Integer,
    dy: Integer,
}

#[derive(Clone, Debug, Serialize)]
struct Cells {
    population: Natural,
    bounding_box: Option<Rect>,
    cells: Vec<Point>,
}

impl DiffReport {
    /// `names` are what the user called the patterns. It lists up to `limit` of the cells that only one has.
    pub fn new(names: [String; 2], diff: &Diff, limit: usize) -> Result<Self> {
        let cells = |pattern: &Pattern| -> Result<Cells> {
            let cells = Point::list(&pattern.first_cells(limit)?);
            Ok(Cells { population: pattern.population(), bounding_box: pattern.bounding_box(), cells })
        };
        let (only_in_first, only_in_second) = (cells(&diff.only_in_first)?, cells(&diff.only_in_second)?);
        let mapping = diff.mapping.clone();
        Ok(Self {
            schema: SCHEMA,
            patterns: names,
            rule: diff.only_in_first.rule().clone(),
            complete: true,
            equal: diff.equal,
            mapping: MappingReport {
                phase: mapping.phase.into(),
                transform: mapping.transform,
                dx: mapping.dx,
                dy: mapping.dy,
            },
            differing: diff.differing()?,
            only_in_first,
            only_in_second,
        })
    }
}
