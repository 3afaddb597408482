//! What `period` says, as text.

use super::{Summary, counted, grouped, point, rectangle};
use crate::base::{Integer, Natural};
use crate::objects::{Motion, Objects};
use crate::rule::Rule;
use crate::study::identify::{
    Analysis, Engine, Filling, Fraction, GrowthLaw, Kind, PopulationFormula, Searched, Trend, TrendKind,
};

impl Summary {
    /// What `period` says. `name` is what the user called the pattern.
    pub fn of_analysis(name: &str, rule: &Rule, analysis: &Analysis) -> Self {
        let mut text = Self::default();
        text.headline(format!("{name} {}.", verdict(analysis))).row("Rule", rule);
        analysis.motion.iter().for_each(|motion| add_motion(&mut text, motion));
        let (integer, ratio) = (|value: &Option<_>| value.as_ref().map(grouped), |ratio: f64| format!("{ratio:.2}"));
        let only_engine = analysis.engines.first().filter(|_| analysis.engines.len() == 1);
        let is_clean_emitter = !analysis.engines.is_empty() && analysis.lifespan == Some(0.into());
        text.optional("Pre-period", integer(&analysis.pre_period))
            .row("Proved", if analysis.proved { "yes" } else { "no" })
            .optional("Evidence", analysis.evidence.as_ref())
            .optional("apgcode", analysis.apgcode.as_ref())
            .optional("Known as", analysis.name)
            .optional("Mod", integer(&analysis.modulus))
            .optional("Heat", analysis.heat.map(ratio))
            .optional("Volatility", analysis.volatility.map(ratio))
            .optional("Strict volatility", analysis.strict_volatility.map(ratio))
            .optional("Stator", integer(&analysis.stator))
            .optional("Rotor", integer(&analysis.rotor))
            .optional("Temperature", analysis.temperature.map(ratio))
            .optional("Cells by period", analysis.cell_periods.as_deref().map(cell_periods))
            .optional("Symmetry", analysis.symmetry)
            .optional("Least rule", analysis.min_rule.as_ref())
            .optional("Greatest rule", analysis.max_rule.as_ref())
            .optional("Least population", integer(&analysis.min_population))
            .optional("Greatest population", integer(&analysis.max_population))
            .optional("Box of all phases", analysis.envelope.as_ref().map(rectangle))
            .optional("Lifespan", integer(&analysis.lifespan).filter(|_| !is_clean_emitter))
            .optional("Final population", integer(&analysis.final_population))
            .optional("Census", analysis.census.as_deref().map(listing))
            .optional("Synthesis", synthesis(analysis))
            .optional("Growth", analysis.growth.as_ref().map(|growth| format!("{growth} cells a generation")))
            .optional("Each period", only_engine.and_then(|engine| engine.emits.as_deref()).map(listing))
            .optional("Rate", only_engine.and_then(rate))
            .optional("Wick", only_engine.and_then(wick))
            .optional("Engines", (analysis.engines.len() > 1).then(|| lines(analysis.engines.iter().map(engine))))
            .optional("Debris", analysis.debris.as_deref().filter(|debris| !debris.is_empty()).map(listing))
            .optional("Growth law", analysis.growth_law.as_ref().map(growth_law))
            .optional("Population", analysis.population_formula.as_ref().and_then(formula))
            .optional("Corners", (!analysis.corners.is_empty()).then(|| lines(analysis.corners.iter().map(velocity))))
            .optional("Filled with", analysis.filling.map(filling))
            .optional("Checked", analysis.trend.as_ref().map(checked));
        analysis.searched.iter().for_each(|searched| add_search(&mut text, searched, analysis.trend.is_none()));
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

fn cell_periods(counts: &[(u64, u64)]) -> String {
    let entry = |&(period, cells): &(u64, u64)| format!("{} of p{period}", grouped(cells));
    lines(counts.chunks(6).map(|line| Vec::from_iter(line.iter().map(entry)).join(", ")))
}

/// A ship that only flies on is not called one.
fn synthesis(analysis: &Analysis) -> Option<String> {
    let cost =
        analysis.synthesis.as_ref().filter(|cost| cost.ships > 1.into() && analysis.pre_period != Some(0.into()));
    let cost = cost.map(|cost| counted(&cost.ships, if cost.gliders.is_some() { "glider" } else { "ship" }));
    let fault = analysis.not_rewindable.as_ref().map(|encounter| format!("not rewindable: {encounter}"));
    fault.or(cost.map(|cost| format!("{cost}, which can come from any distance")))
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
        () if analysis.lifespan.is_some() && analysis.engines.is_empty() => "becomes",
        () => "is",
    };
    let is_stretcher = analysis.engines.first().is_some_and(|engine| engine.stretches_wick);
    let others = match analysis.engines.len() {
        0 | 1 => String::new(),
        engines => format!(", with {}", counted(engines - 1, "more engine")),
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
        Kind::Gun => format!("{is} a gun of period {period}{others}"),
        Kind::Puffer if is_stretcher => format!("{is} a {speed} wickstretcher of period {period}{others}"),
        Kind::Rake | Kind::Puffer => format!("{is} a {speed} {} of period {period}{others}", analysis.kind),
        Kind::Quadratic => format!("is a breeder or a spacefiller, and grows quadratically{}", as_law(analysis)),
        _ => guess(analysis),
    }
}

fn as_law(analysis: &Analysis) -> String {
    let law = analysis.growth_law.as_ref().filter(|law| law.by_phase.is_empty());
    law.map(|law| format!(", as {law}")).unwrap_or_default()
}

/// The same for a pattern of which nothing was proved.
fn guess(analysis: &Analysis) -> String {
    let law = as_law(analysis);
    match analysis.trend.as_ref().map(|trend| trend.kind) {
        Some(TrendKind::Quadratic) => format!("seems to be a breeder or a spacefiller, and to grow quadratically{law}"),
        Some(TrendKind::Linear) => format!("seems to grow linearly{law}"),
        Some(TrendKind::Logarithmic) => "seems to grow logarithmically".to_owned(),
        Some(TrendKind::Sawtooth) => {
            "seems to be a sawtooth: it grows without bound, and keeps falling back".to_owned()
        }
        Some(TrendKind::Replicator) => {
            "seems to be a replicator: its copies multiply, and keep wiping each other out".to_owned()
        }
        None => "is unknown: the search ended before it proved anything".to_owned(),
    }
}

fn growth_law(law: &GrowthLaw) -> String {
    let by_size =
        |a: &&Fraction, b: &&Fraction| (&a.numerator.0 * &b.denominator.0).cmp(&(&b.numerator.0 * &a.denominator.0));
    let range = law.by_phase.iter().min_by(by_size).zip(law.by_phase.iter().max_by(by_size));
    let beat = range.map(|(least, greatest)| {
        format!(" where {} divides t, and the coefficient beats between {least} and {greatest}", law.by_phase.len())
    });
    format!("the population goes as {law}{}", beat.unwrap_or_default())
}

/// For the first remainder that it has.
fn formula(PopulationFormula { from, period, by_remainder }: &PopulationFormula) -> Option<String> {
    let (remainder, polynomial) = by_remainder.first()?;
    let phase = match (period.to_u64(), remainder.to_u64()) {
        (Some(1), _) => String::new(),
        (_, Some(0)) => format!(" where {} divides t", grouped(period)),
        _ => format!(" where t mod {} is {}", grouped(period), grouped(remainder)),
    };
    Some(format!("exactly {polynomial}{phase}, from t = {}", grouped(from)))
}

fn velocity(motion: &Motion) -> String {
    motion.speed().map_or("at rest".to_owned(), |speed| format!("{speed}, going {}", direction(motion)))
}

fn filling(filling: Filling) -> &'static str {
    match filling {
        Filling::Still => "things that stay in place",
        Filling::Moving => "ships",
        Filling::Mixed => "ships, and things that stay in place",
    }
}

fn checked(trend: &Trend) -> String {
    format!("on exact populations up to generation 2^{}, which is no proof", trend.checked_to.0.bits() - 1)
}

pub(super) fn lines(lines: impl Iterator<Item = String>) -> String {
    Vec::from_iter(lines).join("\n")
}

fn name_of(objects: &Objects) -> &str {
    objects.name.unwrap_or(&objects.apgcode)
}

pub(super) fn going(motion: Option<&Motion>) -> String {
    let heading = motion.map(direction).filter(|heading| !heading.is_empty());
    heading.map(|heading| format!(", going {heading}")).unwrap_or_default()
}

/// A gun's ships as people quote them, which may come many to a period.
fn rate(engine: &Engine) -> Option<String> {
    let emits = engine.emits.as_ref().filter(|_| engine.kind == Kind::Gun)?;
    let of_sort = |objects: &Objects| {
        let Fraction { numerator, denominator } = Fraction::of(objects.count.0.clone(), engine.motion.period.0.clone());
        let ships = if numerator == Natural::from(1) { "one".to_owned() } else { format!("{} x", grouped(numerator)) };
        let heading = going(objects.motion.as_ref().filter(|_| emits.len() > 1));
        let name = if emits.len() > 1 { name_of(objects) } else { objects.name.unwrap_or("ship") };
        format!("{ships} {name} every {}{heading}", counted(denominator, "generation"))
    };
    Some(lines(emits.iter().map(of_sort)))
}

fn wick(engine: &Engine) -> Option<String> {
    let own = |period: &Natural| format!("period {}", grouped(period));
    engine.stretches_wick.then(|| engine.wick_period.as_ref().map_or("no short period in place".to_owned(), own))
}

fn engine(engine: &Engine) -> String {
    let Engine { kind, motion, .. } = engine;
    let speed = motion.speed().map(|speed| format!("{speed} ")).unwrap_or_default();
    let noun = if engine.stretches_wick { "wickstretcher".to_owned() } else { kind.to_string() };
    let of_sort = |objects: &Objects| {
        format!("{} x {}{}", grouped(&objects.count), name_of(objects), going(objects.motion.as_ref()))
    };
    let wick = wick(engine).map(|wick| format!("a wick of {wick}"));
    let made = engine.emits.iter().flatten().map(of_sort).chain(wick).map(|made| format!("\n  {made}"));
    let (period, fed) = (grouped(&motion.period), if engine.is_fed { ", fed by another" } else { "" });
    format!("a {speed}{noun} of period {period}{}{fed}{}", going(Some(motion)), String::from_iter(made))
}

/// A point of the compass, with north up. Empty for what stays in place.
fn direction(motion: &Motion) -> String {
    let word = |distance: &Integer, words: [&'static str; 3]| words[(distance.cmp(&0.into()) as isize + 1) as usize];
    let words = [word(&motion.dy, ["north", "", "south"]), word(&motion.dx, ["west", "", "east"])];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub(super) fn listing(all: &[Objects]) -> String {
    let width = all.iter().map(|objects| grouped(&objects.count).len()).max().unwrap_or(0);
    let line = |objects: &Objects| {
        let name = objects.name.map_or(objects.apgcode.clone(), |name| format!("{name} ({})", objects.apgcode));
        format!("{:>width$} x {name}{}", grouped(&objects.count), going(objects.motion.as_ref()))
    };
    if all.is_empty() { "nothing".to_owned() } else { all.iter().map(line).collect::<Vec<_>>().join("\n") }
}

fn add_search(text: &mut Summary, searched: &Searched, needs_estimate: bool) {
    let Searched { generation, max_period, .. } = searched;
    text.row(
        "Ruled out",
        format!(
            "that the whole pattern recurs with a period up to {}, through generation {}",
            grouped(max_period),
            grouped(generation)
        ),
    );
    if let Some((growth, exponent)) = searched.growth_kind().zip(searched.growth_exponent).filter(|_| needs_estimate) {
        text.row("Growth", format!("{growth}, by an estimate (the population goes as t^{exponent:.2})"));
    }
}
