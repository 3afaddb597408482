//! The report of `objects`.

use serde::Serialize;

use super::json_values::{Decimal, Displacement, Entries, counts, displacement};
use super::period_text::{going, lines, listing};
use super::{SCHEMA, Summary, counted, grouped, point, rectangle};
use crate::base::{Integer, Natural, Rect, Transform};
use crate::objects::{ObjectList, PlacedObject};
use crate::rule::Rule;

/// The report of `objects`. [`ObjectList`] has its values.
#[derive(Clone, Debug, Serialize)]
pub struct ObjectsReport {
    schema: u32,
    pattern: String,
    rule: Rule,
    generation: Natural,
    count: Decimal<usize>,
    census: Entries<String, Natural>,
    objects: Vec<Placed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_over: Option<LeftOver>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Placed {
    apgcode: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    x: Integer,
    y: Integer,
    #[serde(skip_serializing_if = "Option::is_none")]
    orientation: Option<Transform>,
    phase: Decimal<u64>,
    period: Natural,
    displacement: Displacement,
}

#[derive(Clone, Debug, Serialize)]
struct LeftOver {
    population: Natural,
    bounding_box: Rect,
}

pub(super) fn placed(objects: &[PlacedObject]) -> Vec<Placed> {
    let of = |PlacedObject { apgcode, name, x, y, orientation, phase, motion }| {
        let (phase, period) = (Decimal(phase), motion.period.clone());
        Placed { apgcode, name, x, y, orientation, phase, period, displacement: displacement(motion) }
    };
    objects.iter().cloned().map(of).collect()
}

impl ObjectsReport {
    /// `name` is what the user called the pattern.
    pub fn new(name: impl Into<String>, list: &ObjectList) -> Self {
        let rest = &list.left_over;
        Self {
            schema: SCHEMA,
            pattern: name.into(),
            rule: rest.rule().clone(),
            generation: rest.generation(),
            count: Decimal(list.objects.len()),
            census: counts(&list.census),
            objects: placed(&list.objects),
            left_over: rest.bounding_box().map(|bounding_box| LeftOver { population: rest.population(), bounding_box }),
        }
    }
}

/// A line for each of the first `limit` objects.
pub(super) fn object_lines(objects: &[PlacedObject], limit: usize) -> Option<String> {
    let shown = &objects[..objects.len().min(limit)];
    let width = shown.iter().map(|object| point(&object.x, &object.y).len()).max()?;
    let line = |PlacedObject { apgcode, name, x, y, orientation, phase, motion }: &PlacedObject| {
        let turn = orientation.filter(|&turn| turn != Transform::Identity).map(|turn| format!(", {turn}"));
        let phase = (motion.period > 1.into() && orientation.is_some())
            .then(|| format!(", phase {phase} of {}", motion.period));
        let [turn, phase] = [turn, phase].map(Option::unwrap_or_default);
        format!("{:width$}  {}{turn}{phase}{}", point(x, y), name.unwrap_or(apgcode), going(Some(motion)))
    };
    let unlisted = (objects.len() > limit).then(|| format!("and {} more", grouped(objects.len() - limit)));
    Some(lines(shown.iter().map(line).chain(unlisted)))
}

impl Summary {
    /// What `objects` says, with a line for each of the first `limit`. `name` is what the user called the pattern.
    pub fn of_objects(name: &str, list: &ObjectList, limit: usize) -> Self {
        let (mut text, rest) = (Self::default(), &list.left_over);
        let left_over = rest.bounding_box().map(|bounds| (counted(rest.population(), "cell"), rectangle(&bounds)));
        let but = left_over.as_ref().map(|(cells, _)| format!(", and {cells} in none")).unwrap_or_default();
        text.headline(format!("{name} has {}{but}.", counted(list.objects.len(), "object")));
        text.row("Rule", rest.rule()).row("Generation", grouped(rest.generation()));
        text.optional("Census", (!list.census.is_empty()).then(|| listing(&list.census)));
        text.optional("Objects", object_lines(&list.objects, limit));
        text.optional("Left over", left_over.map(|(cells, bounds)| format!("{cells}, within {bounds}")));
        text
    }
}
