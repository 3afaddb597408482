//! The report on what a pattern is.

use std::ops::Not;

use serde::Serialize;

use super::SCHEMA;
use super::json_values::{Decimal, Displacement, Entries};
use crate::base::{Natural, Rect};
use crate::objects::{Motion, Objects};
use crate::pattern::universe::Stats;
use crate::rule::Rule;
use crate::study::identify::{Analysis, Engine, Fraction, Kind, TrendKind};

/// The report of `period`. `docs/identify.md` describes its keys, and [`Analysis`] has their values.
#[derive(Clone, Debug, Serialize)]
pub struct PeriodReport {
    schema: u32,
    pattern: String,
    rule: Rule,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<Displacement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pre_period: Option<Natural>,
    proved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "mod")]
    modulus: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strict_volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_population: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_population: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    envelope: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<Natural>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Entries<String, Natural>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<Fraction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Vec<Emitted>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    debris: Option<Entries<String, Natural>>,
    #[serde(skip_serializing_if = "Not::not")]
    stretches_wick: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    wick_period: Option<Natural>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    engines: Vec<EngineReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_law: Option<Law>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<TrendReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    searched: Option<RuledOut>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_estimate: Option<GrowthEstimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    omitted: Vec<&'static str>,
    /// Whether a period that was claimed is the true one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<bool>,
    /// The engine's work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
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

#[derive(Clone, Debug, Serialize)]
struct TrendReport {
    kind: TrendKind,
    checked_to: Natural,
}

#[derive(Clone, Debug, Serialize)]
struct RuledOut {
    generation: Natural,
    max_period: Natural,
}

#[derive(Clone, Debug, Serialize)]
struct GrowthEstimate {
    kind: &'static str,
    exponent: f64,
}

fn displacement(Motion { dx, dy, .. }: Motion) -> Displacement {
    Displacement { dx, dy }
}

impl PeriodReport {
    /// `name` is what the user called the pattern.
    pub fn new(name: impl Into<String>, rule: &Rule, analysis: &Analysis) -> Self {
        let analysis = analysis.clone();
        let counted = |objects: Objects| (objects.apgcode, objects.count);
        let several = Some(analysis.engines.clone()).filter(|engines| engines.len() > 1).into_iter().flatten();
        let estimate =
            analysis.searched.as_ref().and_then(|searched| searched.growth_kind().zip(searched.growth_exponent));
        Self {
            schema: SCHEMA,
            pattern: name.into(),
            rule: rule.clone(),
            kind: analysis.kind,
            period: analysis.motion.as_ref().map(|motion| motion.period.clone()),
            speed: analysis.motion.as_ref().and_then(Motion::speed),
            displacement: analysis.motion.map(displacement),
            pre_period: analysis.pre_period,
            proved: analysis.proved,
            evidence: analysis.evidence,
            apgcode: analysis.apgcode,
            name: analysis.name,
            modulus: analysis.modulus,
            heat: analysis.heat,
            volatility: analysis.volatility,
            strict_volatility: analysis.strict_volatility,
            min_population: analysis.min_population,
            max_population: analysis.max_population,
            envelope: analysis.envelope,
            lifespan: analysis.lifespan,
            final_population: analysis.final_population,
            growth: analysis.growth,
            omitted: analysis.omitted,
            census: analysis.census.map(|census| Entries(census.into_iter().map(counted).collect())),
            debris: analysis.debris.map(|debris| Entries(debris.into_iter().map(counted).collect())),
            emits: analysis.emits.map(emitted),
            stretches_wick: analysis.engines.first().is_some_and(|engine| engine.stretches_wick),
            wick_period: analysis.engines.first().and_then(|engine| engine.wick_period.clone()),
            engines: several.map(EngineReport::from).collect(),
            growth_law: analysis.growth_law.map(|law| Law {
                degree: Decimal(law.degree),
                coefficient: law.coefficient,
                by_phase: law.by_phase,
            }),
            trend: analysis.trend.map(|trend| TrendReport { kind: trend.kind, checked_to: trend.checked_to }),
            searched: analysis
                .searched
                .map(|searched| RuledOut { generation: searched.generation, max_period: searched.max_period }),
            growth_estimate: estimate.map(|(kind, exponent)| GrowthEstimate { kind, exponent }),
            expected: None,
            stats: None,
        }
    }
}
