//! A census as text for people.

use std::collections::BTreeMap;
use std::ops::Range;

use hashlife::report::{CensusReport, counted, grouped};
use hashlife::{Census, CensusEntry};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::Outcome;
use crate::text::Text;

/// A list is cut after so many items, and a row of the table after so many soups. JSON has them all.
const LONGEST_LIST: usize = 10;
const SAMPLES: usize = 3;

pub fn print(census: &Census, rarest_first: bool, stream: Stream, context: &Context) -> Outcome<()> {
    let mut objects = census.objects();
    summary(census, &objects).print(&CensusReport::new(census), stream, context)?;
    if context.options.json || objects.is_empty() {
        return Ok(());
    }
    if rarest_first {
        objects.sort_by_key(|entry| entry.count);
    }
    stream.print(format!("\n{}", table(census, &objects)))
}

fn total(objects: &[CensusEntry]) -> u128 {
    objects.iter().map(|entry| u128::from(entry.count)).sum()
}

fn summary(census: &Census, objects: &[CensusEntry]) -> Text {
    let (options, mut text) = (census.options(), Text::default());
    let (soups, kinds) = (counted(census.soups(), "soup"), counted(objects.len(), "kind"));
    let uncounted = [(census.growing().len(), "growing"), (census.unresolved().len(), "unresolved")];
    let uncounted =
        uncounted.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{} {state}", grouped(count)));
    let apart = Some(Vec::from_iter(uncounted).join(" and ")).filter(|list| !list.is_empty());
    let apart = apart.map(|list| format!(", apart from {list},")).unwrap_or_default();
    text.headline(match total(objects) {
        0 => format!("{soups}{apart} left no objects."),
        total => format!("{soups}{apart} left {} of {kinds}.", counted(total, "object")),
    });
    text.row("Rule", options.rule()).row("Symmetry", options.symmetry());
    text.row("Soups", or_none(seeds(census, census.ranges()), "\n"));
    text.optional("Missing", Some(seeds(census, &census.gaps()).join("\n")).filter(|gaps| !gaps.is_empty()));
    let lifespans = census.longest_lived().iter();
    let lifespans =
        lifespans.map(|entry| format!("{}: {}", options.seed_of(entry.soup), counted(entry.lifespan, "generation")));
    text.row("Longest-lived", or_none(lifespans.collect(), "\n")).row("Growing", or_none(growing(census), "\n"));
    let unresolved = shortened(census.unresolved().into_iter().map(|soup| options.seed_of(soup)), LONGEST_LIST);
    text.row("Unresolved", or_none(unresolved, ", "));
    text
}

/// A line for each sort of engine.
fn growing(census: &Census) -> Vec<String> {
    let mut engines = BTreeMap::<_, Vec<u64>>::new();
    for entry in census.growing() {
        engines
            .entry((entry.motion.speed(), entry.motion.period, entry.kind.to_string()))
            .or_default()
            .push(entry.soup);
    }
    let line = |((speed, period, kind), soups): ((Option<String>, _, _), Vec<u64>)| {
        let speed = speed.map(|speed| format!(" at {speed}")).unwrap_or_default();
        let seeds = shortened(soups.into_iter().map(|soup| census.options().seed_of(soup)), SAMPLES);
        format!("{kind} of period {}{speed}: {}", grouped(period), seeds.join(", "))
    };
    shortened(engines.into_iter().map(line), LONGEST_LIST)
}

/// The first few of some ranges of soups, by their seeds.
pub fn seeds(census: &Census, ranges: &[Range<u64>]) -> Vec<String> {
    shortened(ranges.iter().map(|range| census.options().seeds_of(range)), LONGEST_LIST)
}

fn shortened(items: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let rest = (items.len() > most).then(|| format!("and {} more", grouped(items.len() - most)));
    items.take(most).chain(rest).collect()
}

fn or_none(items: Vec<String>, separator: &str) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(separator) }
}

/// The apgcode comes last, since a few are very long.
fn table(census: &Census, objects: &[CensusEntry]) -> String {
    let total = total(objects) as f64;
    let row = |entry: &CensusEntry| {
        let frequency = match total / entry.count as f64 {
            common @ ..100.0 => format!("1 in {common:.1}"),
            rare => format!("1 in {}", grouped(rare.round())),
        };
        let soups = Vec::from_iter(entry.samples.iter().take(SAMPLES).map(|&soup| census.options().seed_of(soup)));
        [
            grouped(entry.count),
            frequency,
            entry.name.unwrap_or_default().to_owned(),
            soups.join(" "),
            entry.apgcode.clone(),
        ]
    };
    let has_names = objects.iter().any(|entry| entry.name.is_some());
    let header =
        ["Count", "Frequency", if has_names { "Name" } else { "" }, "First soups", "Apgcode"].map(str::to_owned);
    let rows = Vec::from_iter([header].into_iter().chain(objects.iter().map(row)));
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let c = if has_names { c + 2 } else { 0 };
    let line = |[count, frequency, name, soups, apgcode]: &[String; 5]| {
        format!("  {count:>a$}  {frequency:b$}  {name:c$}{soups:d$}  {apgcode}")
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
