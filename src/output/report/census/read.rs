//! Reads a census back, and checks that it agrees with itself.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Deserializer, de};
use serde_json::error::Category;

use super::{Document, Growing, Large, LongLived, Soups, VERSION};
use crate::base::{Error, Result, Transform, quote};
use crate::objects::Motion;
use crate::rule::Rule;
use crate::study::census::options::OWN_PATTERNS;
use crate::study::census::ranges::hull;
use crate::study::census::totals::{Findings, KEPT, Occurrences};
use crate::study::census::{Census, CensusOptions, LargeSoup, LongLivedSoup};
use crate::study::identify::Kind;

pub(super) fn known_version<'de, D: Deserializer<'de>>(source: D) -> Result<u32, D::Error> {
    match u32::deserialize(source)? {
        version @ 1..=VERSION => Ok(version),
        version => Err(de::Error::custom(format!("it has version {version}, which needs a later hashlife"))),
    }
}

pub(super) fn unreadable(error: serde_json::Error) -> Error {
    let cause = match error.classify() {
        Category::Io => return unwrapped(error.into()),
        Category::Eof => "the file ends in the middle of a census".to_owned(),
        Category::Syntax | Category::Data => {
            const LONGEST: usize = 160;
            let message =
                error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
            let shown = String::from_iter(message.chars().filter(|letter| !letter.is_control()).take(LONGEST));
            format!("this cannot be read as a census, at column {}: {shown}", error.column())
        }
    };
    Error::invalid(cause).at_line(error.line() as u64)
}

fn damaged(cause: String) -> Error {
    Error::invalid(format!("the census is damaged: {cause}"))
}

pub(super) fn census(mut document: Document) -> Result<Census> {
    let mut options = options(&document)?;
    options.is_mirrored = document.mirrored || document.version == 1;
    // Where the rule has that mirror, such soups leave the same objects, and only their engines go the other way.
    if options.is_mirrored && options.rule().has_symmetry(Transform::FlipX) {
        options.is_mirrored = false;
        document.growing.iter_mut().map(|soup| &mut soup.displacement.dx.0.0).for_each(|dx| *dx = -&*dx);
    }
    let mut census = Census::new(options)?;
    let (done, gaps) = (ranges(&document.ranges)?, ranges(&document.gaps)?);
    if !done.is_sorted_by(|earlier, later| earlier.end <= later.start) {
        return Err(damaged("its `ranges` overlap, or are out of order".to_owned()));
    }
    census.span = done.iter().chain(&gaps).fold(0..0, hull);
    done.into_iter().for_each(|range| census.done.insert(range));
    if (census.soups(), gaps.is_empty(), census.gaps()) != (document.soups.0, document.complete, gaps) {
        return Err(damaged("its `soups`, `complete` and `gaps` do not all agree with its `ranges`".to_owned()));
    }
    census.findings = findings(document, &census)?;
    Ok(census)
}

fn options(document: &Document) -> Result<CensusOptions> {
    let rule = match &document.rule_table {
        Some(table) if !document.rule.contains(char::is_control) => {
            table.parse::<Rule>()?.named_as_file(&document.rule)
        }
        _ => document.rule.parse()?,
    };
    let options = CensusOptions::default().with_rule(rule).with_seed(&document.seed);
    let options = options.with_max_generations(document.max_gens.0);
    Ok(if document.symmetry == OWN_PATTERNS {
        options.with_own_patterns()
    } else {
        options.with_symmetry(document.symmetry.parse()?)
    })
}

fn ranges(listed: &[Soups]) -> Result<Vec<Range<u64>>> {
    let range = |Soups { first, soups }: &Soups| Some(first.0..first.0.checked_add(soups.0)?);
    listed.iter().map(range).collect::<Option<_>>().ok_or_else(|| damaged("a range goes past 2^64".to_owned()))
}

fn findings(document: Document, census: &Census) -> Result<Findings> {
    let (mut findings, mut samples) = (Findings::default(), BTreeMap::from_iter(document.samples.0));
    for (apgcode, count) in document.census.0 {
        let is_apgcode = apgcode.starts_with(['x', 'y', 'z'])
            && apgcode.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let samples = samples.remove(&apgcode).unwrap_or_default();
        let samples = samples.iter().map(|seed| number(seed, census)).collect::<Result<Vec<_>>>()?;
        let possible = 1..=count.0.min(KEPT as u64);
        if !is_apgcode || !possible.contains(&(samples.len() as u64)) || !samples.is_sorted_by(|a, b| a < b) {
            return Err(damaged(format!("{} is not an object that is listed once, with its samples", quote(apgcode))));
        }
        findings.objects.insert(apgcode.into(), Occurrences { count: count.0, samples });
    }
    if let Some(apgcode) = samples.keys().next() {
        return Err(damaged(format!("{} has samples, but no count", quote(apgcode))));
    }
    for LongLived { seed, lifespan } in document.longest_lived {
        findings.rank([LongLivedSoup { soup: number(&seed, census)?, lifespan: lifespan.0 }]);
    }
    for Large { seed, population } in document.largest {
        findings.rank_by_size(LargeSoup { soup: number(&seed, census)?, population: population.0 });
    }
    for growing in document.growing {
        findings.growing.insert(number(&growing.seed, census)?, engine(growing)?);
    }
    findings.unresolved = document.unresolved.iter().map(|seed| number(seed, census)).collect::<Result<_>>()?;
    findings.growing_count = document.growing_soups.map_or(findings.growing.len() as u64, |count| count.0);
    let listed = findings.growing.keys().chain(&findings.unresolved).copied();
    findings.uncounted = match document.version {
        ..3 => listed.collect(),
        _ => document.uncounted.iter().map(|seed| number(seed, census)).collect::<Result<_>>()?,
    };
    let is_listed = |soup| findings.growing.contains_key(soup) || findings.unresolved.contains(soup);
    if !(findings.growing.len() as u64..=census.soups()).contains(&findings.growing_count)
        || !findings.uncounted.iter().all(is_listed)
    {
        return Err(damaged("its `growing_soups` or `uncounted` do not agree with its lists".to_owned()));
    }
    for (seed, rle) in document.patterns.into_iter().flat_map(|patterns| patterns.0) {
        findings.patterns.insert(number(&seed, census)?, rle);
    }
    Ok(findings)
}

fn engine(Growing { seed, kind, period, displacement }: Growing) -> Result<(Kind, Motion)> {
    let kind = [Kind::Gun, Kind::Rake, Kind::Puffer].into_iter().find(|known| known.to_string() == kind);
    let kind = kind.filter(|_| period.0 != 0.into());
    let kind = kind.ok_or_else(|| damaged(format!("{} is no gun, rake or puffer with a period", quote(seed))))?;
    Ok((kind, Motion { period: period.0, dx: displacement.dx.0, dy: displacement.dy.0 }))
}

/// The number of one of the census's own soups.
fn number(seed: &str, census: &Census) -> Result<u64> {
    let number = seed.strip_prefix(census.options().seed()).and_then(|digits| digits.parse::<u64>().ok());
    let is_own = |&soup: &u64| census.done.within(&(soup..soup.saturating_add(1))).next().is_some();
    number.filter(is_own).ok_or_else(|| damaged(format!("{} is not one of its soups", quote(seed))))
}

/// The stop that ended a read, if one did.
pub(super) fn unwrapped(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::Io)
}
