//! What `period` says, as text.

use super::{Summary, counted, grouped, point, rectangle};
use crate::{Analysis, Integer, Kind, Motion, Objects, Rule, Searched};

impl Summary {
    /// What `period` says. `name` is what the user called the pattern.
    pub fn of_analysis(name: &str, rule: &Rule, analysis: &Analysis) -> Self {
        let mut text = Self::default();
        text.headline(format!("{name} {}.", verdict(analysis))).row("Rule", rule);
        analysis.motion.iter().for_each(|motion| add_motion(&mut text, motion));
        let (integer, ratio) = (|value: &Option<_>| value.as_ref().map(grouped), |ratio: f64| format!("{ratio:.2}"));
        text.optional("Pre-period", integer(&analysis.pre_period))
            .row("Proved", if analysis.proved { "yes" } else { "no" })
            .optional("Evidence", analysis.evidence.as_ref())
            .optional("apgcode", analysis.apgcode.as_ref())
            .optional("Known as", analysis.name)
            .optional("Mod", integer(&analysis.modulus))
            .optional("Heat", analysis.heat.map(ratio))
            .optional("Volatility", analysis.volatility.map(ratio))
            .optional("Strict volatility", analysis.strict_volatility.map(ratio))
            .optional("Least population", integer(&analysis.min_population))
            .optional("Greatest population", integer(&analysis.max_population))
            .optional("Box of all phases", analysis.envelope.as_ref().map(rectangle))
            .optional("Lifespan", integer(&analysis.lifespan))
            .optional("Final population", integer(&analysis.final_population))
            .optional("Census", analysis.census.as_deref().map(listing))
            .optional("Growth", analysis.growth.as_ref().map(|growth| format!("{growth} cells a generation")))
            .optional("Each period", analysis.emits.as_deref().map(listing));
        analysis.searched.iter().for_each(|searched| add_search(&mut text, searched));
        if !analysis.omitted.is_empty() {
            text.row("Left out", format!("{} (too costly, or undefined here)", analysis.omitted.join(", ")));
        }
        text
    }
}

fn add_motion(text: &mut Summary, motion: &Motion) {
    text.row("Period", grouped(&motion.period));
    let Some((speed, unreduced)) = motion.speed().zip(motion.unreduced_speed()) else { return };
    text.row("Displacement", format!("{}, {}", point(&motion.dx, &motion.dy), direction(motion)));
    let over_period = unreduced.split(' ').next().filter(|_| unreduced != speed);
    text.row("Speed", over_period.map_or(speed.clone(), |over_period| format!("{speed} ({over_period})")));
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

/// A point of the compass, with north up. Empty for what stays in place.
fn direction(motion: &Motion) -> String {
    let word = |distance: &Integer, words: [&'static str; 3]| words[(distance.cmp(&0.into()) as isize + 1) as usize];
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

fn add_search(text: &mut Summary, searched: &Searched) {
    let Searched { generation, max_period, .. } = searched;
    text.row(
        "Ruled out",
        format!("every period up to {}, through generation {}", grouped(max_period), grouped(generation)),
    );
    if let Some((growth, exponent)) = searched.growth_kind().zip(searched.growth_exponent) {
        text.row("Growth", format!("{growth}, by an estimate (the population goes as t^{exponent:.2})"));
    }
}
