//! The report of `circuit`.

use serde::Serialize;

use super::json_values::{Decimal, Displacement, displacement};
use super::objects::{Placed, object_lines, placed};
use super::period_text::{going, lines};
use super::{SCHEMA, Summary, counted, grouped, rectangle};
use crate::base::{Integer, Natural, Rect};
use crate::rule::Rule;
use crate::study::circuit::{Datasheet, Signal, Spacings};

/// The most objects that the text lists as lost, or as gained.
const MOST_LISTED: usize = 20;

/// The report of `circuit`. [`Datasheet`] has its values.
#[derive(Clone, Debug, Serialize)]
pub struct CircuitReport {
    schema: u32,
    pattern: String,
    rule: Rule,
    restored: bool,
    #[serde(flatten)]
    changes: Option<Changes>,
    inputs: Vec<SignalReport>,
    outputs: Vec<SignalReport>,
    #[serde(flatten)]
    repeat: Repeat,
}

#[derive(Clone, Debug, Serialize)]
struct Changes {
    lost: Vec<Placed>,
    gained: Vec<Placed>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Repeat {
    Proved { period: Decimal<u64>, repeat_time: Decimal<u64>, overclocks: Vec<Decimal<u64>> },
    Lacking { no_repeat_time: String },
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum SignalReport {
    Ship {
        apgcode: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'static str>,
        period: Natural,
        displacement: Displacement,
        lane: Integer,
        timing: Integer,
        #[serde(skip_serializing_if = "Option::is_none")]
        changes_colour: Option<bool>,
    },
    Cells {
        bounding_box: Rect,
        timing: Decimal<u64>,
    },
}

fn signals(signals: &[Signal]) -> Vec<SignalReport> {
    let of = |signal| match signal {
        Signal::Ship { apgcode, name, motion, lane, timing, changes_colour } => {
            let (period, displacement) = (motion.period.clone(), displacement(motion));
            SignalReport::Ship { apgcode, name, period, displacement, lane, timing, changes_colour }
        }
        Signal::Cells { bounds, time } => SignalReport::Cells { bounding_box: bounds, timing: Decimal(time) },
    };
    signals.iter().cloned().map(of).collect()
}

impl CircuitReport {
    /// `name` is what the user called the pattern.
    pub fn new(name: impl Into<String>, rule: &Rule, sheet: &Datasheet) -> Self {
        Self {
            schema: SCHEMA,
            pattern: name.into(),
            rule: rule.clone(),
            restored: sheet.is_restored(),
            changes: (!sheet.is_restored())
                .then(|| Changes { lost: placed(&sheet.lost), gained: placed(&sheet.gained) }),
            inputs: signals(&sheet.inputs),
            outputs: signals(&sheet.outputs),
            repeat: match &sheet.spacings {
                Ok(Spacings { period, repeat_time, overclocks }) => Repeat::Proved {
                    period: Decimal(*period),
                    repeat_time: Decimal(*repeat_time),
                    overclocks: overclocks.iter().copied().map(Decimal).collect(),
                },
                Err(reason) => Repeat::Lacking { no_repeat_time: reason.to_string() },
            },
        }
    }
}

fn signal_lines(signals: &[Signal]) -> String {
    let line = |signal: &Signal| match signal {
        Signal::Ship { apgcode, name, motion, lane, timing, changes_colour } => {
            let colour =
                changes_colour.map_or("", |changes| if changes { ", colour-changing" } else { ", colour-preserving" });
            let (name, heading) = (name.unwrap_or(apgcode), going(Some(motion)));
            format!("{name}{heading}, lane {}, timing {}{colour}", grouped(lane), grouped(timing))
        }
        Signal::Cells { bounds, time } => format!("a signal in {}, at time {}", rectangle(bounds), grouped(time)),
    };
    if signals.is_empty() { "none".to_owned() } else { lines(signals.iter().map(line)) }
}

/// With each run of three or more as its ends.
fn overclocks(Spacings { period, overclocks, .. }: &Spacings) -> String {
    let run = |run: &[u64]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => Vec::from_iter(run.iter().map(u64::to_string)).join(", "),
    };
    let runs = Vec::from_iter(overclocks.chunk_by(|a, b| b - a == *period).map(run));
    if runs.is_empty() { "none".to_owned() } else { runs.join(", ") }
}

impl Summary {
    /// What `circuit` says. `name` is what the user called the pattern.
    pub fn of_circuit(name: &str, rule: &Rule, sheet: &Datasheet) -> Self {
        let mut text = Self::default();
        text.headline(match &sheet.spacings {
            Ok(spacings) => format!("{name} is restored, and has a repeat time of {}.", grouped(spacings.repeat_time)),
            Err(reason) if sheet.is_restored() => format!("{name} is restored, but has no repeat time: {reason}."),
            Err(_) => format!("{name} is not restored."),
        });
        text.row("Rule", rule).row("Input", signal_lines(&sheet.inputs)).row("Output", signal_lines(&sheet.outputs));
        text.optional("Lost", object_lines(&sheet.lost, MOST_LISTED))
            .optional("Gained", object_lines(&sheet.gained, MOST_LISTED));
        if let Ok(spacings) = &sheet.spacings {
            let multiples = format!("multiples of {}", counted(spacings.period, "generation"));
            text.optional("Spacings", (spacings.period > 1).then_some(multiples))
                .row("Overclocks", overclocks(spacings));
        }
        text
    }
}
