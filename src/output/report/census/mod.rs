//! The report on a census, which is also its file.

#[cfg(all(feature = "report", feature = "save"))]
pub(crate) mod file;
mod haul;
mod merge;
mod read;
pub(crate) mod text;

use std::io::{BufWriter, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::SCHEMA;
use super::json_values::{Decimal, Entries};
use crate::base::{Integer, Natural, Result};
use crate::study::census::{Census, GrowingSoup, LargeSoup, LongLivedSoup};
pub use merge::CensusParts;

/// It rises if an older reader would misread the file. Every version stays readable.
const VERSION: u32 = 3;

/// The report of `census`. `docs/census.md` describes its keys, and [`Census`] has their values.
#[derive(Clone, Debug, Serialize)]
pub struct CensusReport(Document);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "a JSON object")]
struct Document {
    schema: u32,
    #[serde(deserialize_with = "read::known_version")]
    version: u32,
    rule: String,
    /// What a rule from a file does, in MAP notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_table: Option<String>,
    seed: String,
    symmetry: String,
    /// Present if the soups are the mirror images of Catagolue's. In version 1 they always are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mirrored: bool,
    max_gens: Decimal<u64>,
    complete: bool,
    soups: Decimal<u64>,
    ranges: Vec<Soups>,
    gaps: Vec<Soups>,
    census: Entries<String, Decimal<u64>>,
    samples: Entries<String, Vec<String>>,
    longest_lived: Vec<LongLived>,
    #[serde(default)]
    largest: Vec<Large>,
    /// Before version 3, `growing` lists them all.
    growing_soups: Option<Decimal<u64>>,
    growing: Vec<Growing>,
    unresolved: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    uncounted: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patterns: Option<Entries<String, String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Soups {
    first: Decimal<u64>,
    soups: Decimal<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct LongLived {
    seed: String,
    lifespan: Decimal<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Large {
    seed: String,
    population: Decimal<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Growing {
    seed: String,
    kind: String,
    period: Decimal<Natural>,
    displacement: Shift,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Shift {
    dx: Decimal<Integer>,
    dy: Decimal<Integer>,
}

impl CensusReport {
    /// The report on all that a census holds.
    pub fn new(census: &Census) -> Self {
        let (options, objects, gaps) = (census.options(), census.objects(), census.gaps());
        let seeds = |soups: &[u64]| Vec::from_iter(soups.iter().map(|&soup| options.seed_of(soup)));
        let soups = |range: &Range<u64>| Soups { first: Decimal(range.start), soups: Decimal(range.end - range.start) };
        let long_lived =
            |&LongLivedSoup { soup, lifespan }| LongLived { seed: options.seed_of(soup), lifespan: Decimal(lifespan) };
        let large =
            |&LargeSoup { soup, population }| Large { seed: options.seed_of(soup), population: Decimal(population) };
        let patterns = census.findings.patterns.iter().map(|(&soup, rle)| (options.seed_of(soup), rle.clone()));
        let growing = |GrowingSoup { soup, kind, motion }| Growing {
            seed: options.seed_of(soup),
            kind: kind.to_string(),
            period: Decimal(motion.period),
            displacement: Shift { dx: Decimal(motion.dx), dy: Decimal(motion.dy) },
        };
        Self(Document {
            schema: SCHEMA,
            version: VERSION,
            rule: options.rule().to_string(),
            rule_table: options.rule().is_from_file().then(|| options.rule().as_map()),
            seed: options.seed().to_owned(),
            symmetry: options.symmetry_name(),
            mirrored: options.is_mirrored,
            max_gens: Decimal(options.max_generations()),
            complete: gaps.is_empty(),
            soups: Decimal(census.soups()),
            ranges: census.ranges().iter().map(soups).collect(),
            gaps: gaps.iter().map(soups).collect(),
            census: Entries(objects.iter().map(|entry| (entry.apgcode.clone(), Decimal(entry.count))).collect()),
            samples: Entries(objects.iter().map(|entry| (entry.apgcode.clone(), seeds(&entry.samples))).collect()),
            longest_lived: census.longest_lived().iter().map(long_lived).collect(),
            largest: census.largest().iter().map(large).collect(),
            growing_soups: Some(Decimal(census.growing_soups())),
            growing: census.growing().into_iter().map(growing).collect(),
            unresolved: seeds(&census.unresolved()),
            uncounted: seeds(&census.uncounted()),
            patterns: options.has_own_patterns().then(|| Entries(patterns.collect())),
        })
    }
}

impl Census {
    /// Writes its [`CensusReport`] as one line of JSON, which every later release can [read](Self::read).
    pub fn write(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        serde_json::to_writer(&mut out, &CensusReport::new(self)).map_err(std::io::Error::from)?;
        writeln!(out)?;
        Ok(out.flush()?)
    }
}
