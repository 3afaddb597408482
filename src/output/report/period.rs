//! The report on what a pattern is.

use std::ops::Not;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::SCHEMA;
use super::json_values::{Decimal, Displacement, Entries, counts, displacement};
use crate::base::Natural;
use crate::objects::{Motion, Objects};
use crate::pattern::universe::Stats;
use crate::rule::Rule;
use crate::study::identify::{
    Analysis, Engine, Fraction, GrowthLaw, Kind, PopulationFormula, Searched, Synthesis, Trend,
};

/// The report of `period`. `docs/identify.md` describes its keys, and [`Analysis`] has their values.
#[derive(Clone, Debug)]
pub struct PeriodReport {
    pattern: String,
    rule: Rule,
    analysis: Analysis,
    /// Whether a period that was claimed is the true one.
    pub expected: Option<bool>,
    /// The engine's work.
    pub stats: Option<Stats>,
}

impl PeriodReport {
    /// `name` is what the user called the pattern.
    pub fn new(name: impl Into<String>, rule: &Rule, analysis: &Analysis) -> Self {
        Self { pattern: name.into(), rule: rule.clone(), analysis: analysis.clone(), expected: None, stats: None }
    }
}

/// Writes a key if it has a value.
fn optional<M: SerializeMap>(map: &mut M, key: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

impl Serialize for PeriodReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let analysis = &self.analysis;
        let (motion, chief) = (analysis.motion.as_ref(), analysis.engines.first());
        let engines = Vec::from_iter(analysis.engines.iter().cloned().map(EngineReport::from));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        map.serialize_entry("pattern", &self.pattern)?;
        map.serialize_entry("rule", &self.rule)?;
        map.serialize_entry("kind", &analysis.kind)?;
        optional(&mut map, "period", motion.map(|motion| &motion.period))?;
        optional(&mut map, "displacement", motion.cloned().map(displacement))?;
        optional(&mut map, "speed", motion.and_then(Motion::speed))?;
        optional(&mut map, "pre_period", analysis.pre_period.as_ref())?;
        map.serialize_entry("proved", &analysis.proved)?;
        optional(&mut map, "evidence", analysis.evidence.as_ref())?;
        optional(&mut map, "apgcode", analysis.apgcode.as_ref())?;
        optional(&mut map, "name", analysis.name)?;
        optional(&mut map, "mod", analysis.modulus.as_ref())?;
        optional(&mut map, "heat", analysis.heat)?;
        optional(&mut map, "volatility", analysis.volatility)?;
        optional(&mut map, "strict_volatility", analysis.strict_volatility)?;
        optional(&mut map, "stator", analysis.stator.as_ref())?;
        optional(&mut map, "rotor", analysis.rotor.as_ref())?;
        optional(&mut map, "temperature", analysis.temperature)?;
        optional(&mut map, "cell_periods", analysis.cell_periods.as_deref().map(cell_periods))?;
        optional(&mut map, "symmetry", analysis.symmetry)?;
        optional(&mut map, "min_rule", analysis.min_rule.as_ref())?;
        optional(&mut map, "max_rule", analysis.max_rule.as_ref())?;
        optional(&mut map, "min_population", analysis.min_population.as_ref())?;
        optional(&mut map, "max_population", analysis.max_population.as_ref())?;
        optional(&mut map, "envelope", analysis.envelope.as_ref())?;
        optional(&mut map, "lifespan", analysis.lifespan.as_ref())?;
        optional(&mut map, "final_population", analysis.final_population.as_ref())?;
        optional(&mut map, "census", analysis.census.as_deref().map(counts))?;
        optional(&mut map, "synthesis", analysis.synthesis.as_ref().map(cost))?;
        optional(&mut map, "not_rewindable", analysis.not_rewindable.as_ref().map(ToString::to_string))?;
        optional(&mut map, "growth", analysis.growth.as_ref())?;
        optional(&mut map, "emits", analysis.emits.clone().map(emitted))?;
        optional(&mut map, "debris", analysis.debris.as_deref().map(counts))?;
        optional(&mut map, "stretches_wick", chief.is_some_and(|engine| engine.stretches_wick).then_some(true))?;
        optional(&mut map, "wick_period", chief.and_then(|engine| engine.wick_period.as_ref()))?;
        optional(&mut map, "engines", (engines.len() > 1).then_some(engines))?;
        optional(&mut map, "growth_law", analysis.growth_law.clone().map(law))?;
        optional(&mut map, "population_formula", analysis.population_formula.as_ref().map(formula))?;
        optional(
            &mut map,
            "corners",
            (!analysis.corners.is_empty()).then(|| Vec::from_iter(analysis.corners.iter().map(velocity))),
        )?;
        optional(&mut map, "filling", analysis.filling)?;
        optional(&mut map, "trend", analysis.trend.as_ref().map(trend))?;
        optional(&mut map, "searched", analysis.searched.as_ref().map(ruled_out))?;
        optional(&mut map, "growth_estimate", analysis.searched.as_ref().and_then(estimate))?;
        optional(&mut map, "omitted", (!analysis.omitted.is_empty()).then_some(&analysis.omitted))?;
        optional(&mut map, "expected", self.expected)?;
        optional(&mut map, "stats", self.stats.as_ref())?;
        map.end()
    }
}

fn cell_periods(counts: &[(u64, u64)]) -> Entries<Decimal<u64>, Decimal<u64>> {
    Entries(counts.iter().map(|&(period, cells)| (Decimal(period), Decimal(cells))).collect())
}

fn cost(synthesis: &Synthesis) -> Entries<&str, &Natural> {
    Entries(
        [("ships", &synthesis.ships)]
            .into_iter()
            .chain(synthesis.gliders.iter().map(|count| ("gliders", count)))
            .collect(),
    )
}

fn trend(trend: &Trend) -> Entries<&str, String> {
    Entries(vec![("kind", trend.kind.to_string()), ("checked_to", trend.checked_to.to_string())])
}

fn ruled_out(searched: &Searched) -> Entries<&str, &Natural> {
    Entries(vec![("generation", &searched.generation), ("max_period", &searched.max_period)])
}

#[derive(Clone, Debug, Serialize)]
struct Emitted {
    apgcode: String,
    count: Natural,
    displacement: Option<Displacement>,
}

fn emitted(emits: Vec<Objects>) -> Vec<Emitted> {
    let of_sort =
        |Objects { apgcode, count, motion, .. }| Emitted { apgcode, count, displacement: motion.map(displacement) };
    emits.into_iter().map(of_sort).collect()
}

#[derive(Clone, Debug, Serialize)]
struct EngineReport {
    kind: Kind,
    period: Natural,
    displacement: Displacement,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Emitted>>,
    #[serde(skip_serializing_if = "Not::not")]
    fed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    stretches_wick: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    wick_period: Option<Natural>,
}

impl From<Engine> for EngineReport {
    fn from(Engine { kind, motion, emits, is_fed, stretches_wick, wick_period }: Engine) -> Self {
        let (period, emits) = (motion.period.clone(), emits.map(emitted));
        Self { kind, period, displacement: displacement(motion), emits, fed: is_fed, stretches_wick, wick_period }
    }
}

#[derive(Clone, Debug, Serialize)]
struct Law {
    degree: Decimal<u32>,
    coefficient: Fraction,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by_phase: Vec<Fraction>,
}

fn law(GrowthLaw { degree, coefficient, by_phase }: GrowthLaw) -> Law {
    Law { degree: Decimal(degree), coefficient, by_phase }
}

#[derive(Clone, Debug, Serialize)]
struct Formula<'a> {
    from: &'a Natural,
    period: &'a Natural,
    by_remainder: Entries<&'a Natural, Vec<String>>,
}

fn formula(PopulationFormula { from, period, by_remainder }: &PopulationFormula) -> Formula<'_> {
    let by_remainder = by_remainder.iter().map(|(remainder, polynomial)| (remainder, polynomial.coefficients()));
    Formula { from, period, by_remainder: Entries(by_remainder.collect()) }
}

fn velocity(Motion { period, dx, dy }: &Motion) -> Entries<&str, String> {
    Entries(vec![("dx", dx.to_string()), ("dy", dy.to_string()), ("period", period.to_string())])
}

#[derive(Clone, Debug, Serialize)]
struct GrowthEstimate {
    kind: &'static str,
    exponent: f64,
}

fn estimate(searched: &Searched) -> Option<GrowthEstimate> {
    Some(GrowthEstimate { kind: searched.growth_kind()?, exponent: searched.growth_exponent? })
}
