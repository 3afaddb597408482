//! The report of `period`.

use std::path::Path;

use hashlife::{Analysis, Kind, Motion, Natural, Objects, Rule, Searched};
use serde_json::{Map, Value, json};

use crate::digits::{counted, grouped};
use crate::report::Report;

pub fn report(name: &Path, rule: &Rule, analysis: &Analysis) -> Report {
    let mut report = Report::about(name);
    report.headline(format!("{} {}.", name.display(), verdict(analysis)));
    report.text("rule", "Rule", rule).key("kind", analysis.kind.to_string());
    if let Some(motion) = &analysis.motion {
        report.integer("period", "Period", &motion.period).key("displacement", displacement(motion));
        if let (Some(speed), Some(unreduced)) = (motion.speed(), motion.unreduced_speed()) {
            report.row(
                "Displacement",
                format!("({}, {}), {}", grouped(&motion.dx), grouped(&motion.dy), direction(motion)),
            );
            let also = unreduced
                .split(' ')
                .next()
                .filter(|_| unreduced != speed)
                .map(|over_period| format!(" ({over_period})"));
            report.row("Speed", format!("{speed}{}", also.unwrap_or_default())).key("speed", speed);
        }
    }
    let integers = |report: &mut Report, fields: &[(&str, &'static str, &Option<Natural>)]| {
        for (key, label, value) in fields {
            if let Some(value) = value {
                report.integer(key, label, value);
            }
        }
    };
    integers(&mut report, &[("pre_period", "Pre-period", &analysis.pre_period)]);
    report.key("proved", analysis.proved).row("Proved", if analysis.proved { "yes" } else { "no" });
    for (key, label, text) in [
        ("evidence", "Evidence", analysis.evidence.as_deref()),
        ("apgcode", "apgcode", analysis.apgcode.as_deref()),
        ("name", "Known as", analysis.name),
    ] {
        if let Some(text) = text {
            report.text(key, label, text);
        }
    }
    integers(&mut report, &[("mod", "Mod", &analysis.modulus)]);
    for (key, label, ratio) in [
        ("heat", "Heat", analysis.heat),
        ("volatility", "Volatility", analysis.volatility),
        ("strict_volatility", "Strict volatility", analysis.strict_volatility),
    ] {
        if let Some(ratio) = ratio {
            report.key(key, ratio).row(label, format!("{ratio:.2}"));
        }
    }
    integers(
        &mut report,
        &[
            ("min_population", "Least population", &analysis.min_population),
            ("max_population", "Greatest population", &analysis.max_population),
        ],
    );
    if let Some(envelope) = &analysis.envelope {
        report.rectangle("envelope", "Box of all phases", Some(envelope));
    }
    integers(
        &mut report,
        &[
            ("lifespan", "Lifespan", &analysis.lifespan),
            ("final_population", "Final population", &analysis.final_population),
        ],
    );
    if let Some(census) = &analysis.census {
        let counts = census.iter().map(|objects| (objects.apgcode.clone(), objects.count.to_string().into()));
        report.key("census", Map::from_iter(counts)).row("Census", listing(census));
    }
    if let Some(growth) = &analysis.growth {
        report.key("growth", growth.to_string()).row("Growth", format!("{growth} cells a generation"));
    }
    if let Some(emits) = &analysis.emits {
        let entry = |objects: &Objects| json!({"apgcode": objects.apgcode, "count": objects.count.to_string(), "displacement": objects.motion.as_ref().map(displacement)});
        report.key("emits", Value::from_iter(emits.iter().map(entry))).row("Each period", listing(emits));
    }
    analysis.searched.iter().for_each(|searched| add_search(&mut report, searched));
    if !analysis.omitted.is_empty() {
        report.key("omitted", analysis.omitted.clone());
        report.row("Left out", format!("{} (too costly, or undefined here)", analysis.omitted.join(", ")));
    }
    report
}

/// The answer, as the rest of a sentence about the pattern.
fn verdict(analysis: &Analysis) -> String {
    let after = analysis
        .lifespan
        .as_ref()
        .map(|lifespan| format!(" after {}", counted(lifespan, "generation")))
        .unwrap_or_default();
    let period = analysis.motion.as_ref().map(|motion| grouped(&motion.period)).unwrap_or_default();
    let speed = analysis.motion.as_ref().and_then(Motion::speed).unwrap_or_default();
    let is = match () {
        () if !analysis.proved => "seems to be",
        () if analysis.lifespan.is_some() => "becomes",
        () => "is",
    };
    match analysis.kind {
        Kind::StillLife => format!("{is} a still life{after}"),
        Kind::Oscillator => format!("{is} an oscillator of period {period}{after}"),
        Kind::Spaceship => format!("{is} a {speed} spaceship of period {period}{after}"),
        Kind::Dies if analysis.lifespan == Some(0.into()) => "has no live cells".to_owned(),
        Kind::Dies => format!("dies{after}"),
        Kind::Stabilizes => {
            let cells = analysis.final_population.as_ref().map(|cells| format!(", with {}", counted(cells, "cell")));
            format!("stabilizes{after}{}", cells.unwrap_or_default())
        }
        Kind::Gun => format!("{is} a gun of period {period}"),
        Kind::Rake | Kind::Puffer => format!("{is} a {speed} {} of period {period}", analysis.kind),
        _ => "is unknown: the search ended before it proved anything".to_owned(),
    }
}

fn displacement(motion: &Motion) -> Value {
    json!({"dx": motion.dx.to_string(), "dy": motion.dy.to_string()})
}

/// A point of the compass, with north up. Empty for what stays in place.
fn direction(motion: &Motion) -> String {
    let word =
        |distance: &hashlife::Integer, words: [&'static str; 3]| words[(distance.cmp(&0.into()) as isize + 1) as usize];
    let words = [word(&motion.dy, ["north", "", "south"]), word(&motion.dx, ["west", "", "east"])];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn listing(all: &[Objects]) -> String {
    let width = all.iter().map(|objects| grouped(&objects.count).len()).max().unwrap_or(0);
    let line = |objects: &Objects| {
        let name = objects.name.map_or(objects.apgcode.clone(), |name| format!("{name} ({})", objects.apgcode));
        let heading = objects.motion.as_ref().map(direction).filter(|heading| !heading.is_empty());
        format!(
            "{:>width$} x {name}{}",
            grouped(&objects.count),
            heading.map(|heading| format!(", going {heading}")).unwrap_or_default()
        )
    };
    if all.is_empty() { "nothing".to_owned() } else { all.iter().map(line).collect::<Vec<_>>().join("\n") }
}

fn add_search(report: &mut Report, searched: &Searched) {
    let Searched { generation, max_period, .. } = searched;
    report.key("searched", json!({"generation": generation.to_string(), "max_period": max_period.to_string()}));
    report.row(
        "Ruled out",
        format!("every period up to {}, through generation {}", grouped(max_period), grouped(generation)),
    );
    if let Some(exponent) = searched.growth_exponent {
        let growth = match exponent {
            ..0.1 => "none",
            0.9..1.1 => "linear",
            1.85..2.15 => "quadratic",
            _ => "irregular",
        };
        report.key("growth_estimate", json!({"kind": growth, "exponent": exponent}));
        report.row("Growth", format!("{growth}, by an estimate (the population goes as t^{exponent:.2})"));
    }
    report.row(
        "To go further",
        if searched.short_of_memory { "raise --memory" } else { "raise --timeout, or start later with --after" },
    );
}
