//! A census as text for people.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use crate::output::report::{Summary, counted, grouped};
use crate::study::census::{Census, CensusEntry};
use crate::study::runner::Trend;

/// The most items in a list, and the most soups in a row of the table. JSON has them all.
const LONGEST_LIST: usize = 10;
const SAMPLES: usize = 3;

pub(super) fn total(objects: &[CensusEntry]) -> u128 {
    objects.iter().map(|entry| u128::from(entry.count)).sum()
}

impl Summary {
    /// What `census` says above its [table](ObjectTable).
    pub fn of_census(census: &Census) -> Self {
        let (options, objects, mut text) = (census.options(), &census.objects(), Self::default());
        let noun = if options.has_own_patterns() { "pattern" } else { "soup" };
        let (soups, kinds) = (counted(census.soups(), noun), counted(objects.len(), "kind"));
        let (uncounted, mut unresolved) = (census.uncounted(), census.unresolved());
        unresolved.retain(|soup| uncounted.binary_search(soup).is_err());
        let left_out = [(uncounted.len(), "uncounted"), (unresolved.len(), "unresolved")];
        let left_out =
            left_out.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{} {state}", grouped(count)));
        let apart = Some(Vec::from_iter(left_out).join(" and ")).filter(|list| !list.is_empty());
        let apart = apart.map(|list| format!(", apart from {list},")).unwrap_or_default();
        text.headline(match total(objects) {
            0 => format!("{soups}{apart} left no objects."),
            total => format!("{soups}{apart} left {} of {kinds}.", counted(total, "object")),
        });
        text.row("Rule", options.rule())
            .optional("Symmetry", (!options.has_own_patterns()).then(|| options.symmetry()));
        text.optional("Layout", options.is_mirrored.then_some("the mirror images of Catagolue's soups"));
        text.row(
            if options.has_own_patterns() { "Patterns" } else { "Soups" },
            or_none(listed_seeds(census, census.ranges()), "\n"),
        );
        text.optional("Missing", Some(listed_seeds(census, &census.gaps()).join("\n")).filter(|gaps| !gaps.is_empty()));
        let lifespans = census.longest_lived().iter();
        let lifespans = lifespans
            .map(|entry| format!("{}: {}", options.seed_of(entry.soup), counted(entry.lifespan, "generation")));
        text.row("Longest-lived", or_none(lifespans.collect(), "\n"));
        let largest = census.largest().iter().take(SAMPLES);
        let largest =
            largest.map(|entry| format!("{}: {}", options.seed_of(entry.soup), counted(entry.population, "cell")));
        text.row("Largest", or_none(largest.collect(), "\n")).row("Growing", or_none(growing(census), "\n"));
        let judged = objects.iter().filter(|entry| Trend::is_named_by(&entry.apgcode));
        let judged = Some(judged.map(|entry| u128::from(entry.count)).sum::<u128>()).filter(|&count| count > 0);
        text.optional(
            "Not proved",
            judged.map(|count| format!("{} seemed to replicate or explode: see zz_ below", counted(count, noun))),
        );
        let advice = "an older version ran these, and added nothing for them; resume the search to count them";
        text.optional("Uncounted", (!uncounted.is_empty()).then_some(advice));
        let unresolved = shortened(census.unresolved().into_iter().map(|soup| options.seed_of(soup)), LONGEST_LIST);
        text.row("Unresolved", or_none(unresolved, ", "));
        text
    }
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
    let (listed, all) = (census.findings.growing.len() as u64, census.growing_soups());
    let unlisted = (all > listed).then(|| format!("those are the first {} of {}", grouped(listed), grouped(all)));
    shortened(engines.into_iter().map(line), LONGEST_LIST).into_iter().chain(unlisted).collect()
}

/// The first few of some ranges of soups, by their seeds.
pub fn listed_seeds(census: &Census, ranges: &[Range<u64>]) -> Vec<String> {
    shortened(ranges.iter().map(|range| census.options().seeds_of(range)), LONGEST_LIST)
}

fn shortened(items: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let rest = (items.len() > most).then(|| format!("and {} more", grouped(items.len() - most)));
    items.take(most).chain(rest).collect()
}

fn or_none(items: Vec<String>, separator: &str) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(separator) }
}

/// The objects of a census, as `census` prints them. Its words and columns may change between releases.
///
/// ```
/// use hashlife::report::ObjectTable;
/// use hashlife::{Census, Control};
///
/// let mut census = Census::new(Default::default())?;
/// census.search(0..100, Default::default(), &Control::new())?;
/// let table = ObjectTable::new(&census, census.objects());
/// assert_eq!(table.rows()[0][0], "Count");
/// assert!(table.to_string().contains("xs4_33"));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectTable(Vec<Vec<String>>);

impl ObjectTable {
    /// `objects` are all of the census's, in any order.
    pub fn new(census: &Census, objects: Vec<CensusEntry>) -> Self {
        let (total, has_names) = (total(&objects) as f64, objects.iter().any(|entry| entry.name.is_some()));
        // The apgcode comes last, since a few are very long.
        let cells = |count: String, frequency: String, name: &str, soups: String, apgcode: String| {
            let name = has_names.then(|| name.to_owned());
            Vec::from_iter([count, frequency].into_iter().chain(name).chain([soups, apgcode]))
        };
        let row = |entry: CensusEntry| {
            let frequency = match total / entry.count as f64 {
                common @ ..100.0 => format!("1 in {common:.1}"),
                rare => format!("1 in {}", grouped(rare.round())),
            };
            let soups = Vec::from_iter(entry.samples.iter().take(SAMPLES).map(|&soup| census.options().seed_of(soup)));
            cells(grouped(entry.count), frequency, entry.name.unwrap_or_default(), soups.join(" "), entry.apgcode)
        };
        let header = cells("Count".into(), "Frequency".into(), "Name", "First soups".into(), "Apgcode".into());
        Self([header].into_iter().chain(objects.into_iter().map(row)).collect())
    }

    /// The headings, and then a row for each object.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.0
    }
}

impl fmt::Display for ObjectTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.0[0].len()).map(widest));
        let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
            (0, width) => format!("  {text:>width$}"),
            _ if column + 1 == widths.len() => format!("  {text}"),
            (_, width) => format!("  {text:width$}"),
        };
        let lines = self.0.iter().map(|row| String::from_iter(row.iter().enumerate().map(cell)));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}
