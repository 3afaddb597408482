//! The report of `collide`.

use serde::Serialize;

use super::json_values::Decimal;
use super::period_text::lines;
use super::{PeriodReport, SCHEMA, Summary, counted, grouped};
use crate::base::{Natural, Result};
use crate::objects::Objects;
use crate::pattern::format::Format;
use crate::rule::Rule;
use crate::study::collide::Collision;
use crate::study::identify::{Analysis, Kind};

/// The report of `collide`. Each of its collisions has the keys of a [`PeriodReport`] too.
#[derive(Clone, Debug, Serialize)]
pub struct CollisionsReport {
    schema: u32,
    rule: Rule,
    count: Decimal<usize>,
    collisions: Vec<Entry>,
    /// The file to which the best was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Entry {
    rle: String,
    ships: Decimal<usize>,
    contact: Decimal<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<Natural>,
    #[serde(flatten)]
    report: PeriodReport,
}

fn rle(collision: &Collision) -> Result<String> {
    let mut text = Vec::new();
    collision.pattern.write(&mut text, Format::Rle)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

impl CollisionsReport {
    /// That of some collisions in a rule.
    pub fn new(rule: &Rule, collisions: &[Collision]) -> Result<Self> {
        let entry = |(collision, number): (&Collision, usize)| {
            Ok(Entry {
                rle: rle(collision)?,
                ships: Decimal(collision.ships),
                contact: Decimal(collision.contact),
                duration: collision.duration(),
                report: PeriodReport::new(format!("collision {number}"), rule, &collision.analysis),
            })
        };
        let entries = collisions.iter().zip(1..).map(entry).collect::<Result<_>>()?;
        Ok(Self {
            schema: SCHEMA,
            rule: rule.clone(),
            count: Decimal(collisions.len()),
            collisions: entries,
            output: None,
        })
    }
}

/// What a collision leaves, in a few words.
fn outcome(analysis: &Analysis) -> String {
    const MOST_KINDS: usize = 3;
    let of_kind = |objects: &Objects| match objects.name.unwrap_or(&objects.apgcode) {
        name if objects.count == 1.into() => name.to_owned(),
        name => format!("{} x {name}", grouped(&objects.count)),
    };
    match (analysis.name, analysis.census.as_deref()) {
        _ if analysis.kind == Kind::Dies => "nothing".to_owned(),
        (Some(name), _) => name.to_owned(),
        (_, Some(census)) if census.len() <= MOST_KINDS => Vec::from_iter(census.iter().map(of_kind)).join(", "),
        (_, Some(census)) => counted(Natural(census.iter().map(|objects| &objects.count.0).sum()), "object"),
        (_, None) => analysis.apgcode.clone().unwrap_or_else(|| analysis.kind.to_string()),
    }
}

impl Summary {
    /// What `collide` says under its headline, with a line for each of the first `limit`: how long it takes, what it leaves, and its cells.
    pub fn of_collisions(rule: &Rule, collisions: &[Collision], limit: usize) -> Result<Self> {
        let columns = |collision: &Collision| {
            let runs = rle(collision)?.lines().skip_while(|line| !line.starts_with('x')).skip(1).collect::<String>();
            let runs = runs.split_inclusive('!').next().unwrap_or_default().to_owned();
            Ok([collision.duration().map_or("?".to_owned(), grouped), outcome(&collision.analysis), runs])
        };
        let heading = ["Takes", "Leaves", "RLE"].map(str::to_owned);
        let rows =
            [Ok(heading)].into_iter().chain(collisions.iter().take(limit).map(columns)).collect::<Result<Vec<_>>>()?;
        let [first, second] =
            [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        let listed = rows.iter().map(|[takes, leaves, runs]| format!("{takes:>first$}  {leaves:second$}  {runs}"));
        let unlisted = (collisions.len() > limit).then(|| format!("and {} more", grouped(collisions.len() - limit)));
        let mut text = Self::default();
        text.row("Rule", rule).optional("Collisions", (rows.len() > 1).then(|| lines(listed.chain(unlisted))));
        Ok(text)
    }
}
