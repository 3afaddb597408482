//! What a searcher wants to hear of as it happens.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::totals::KEPT;
use super::{Census, CensusEntry};
use crate::base::digits::grouped;

/// Something that one soup has shown. It displays as a line for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// The soup's number.
    pub soup: u64,
    /// Its seed.
    pub seed: String,
    /// What it has shown.
    pub kind: FindKind,
}

/// See [`Find`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindKind {
    /// An object that the search has not met before.
    NewObject(CensusEntry),
    /// Another oscillator, ship or engine, of a period that has occurred at most ten times.
    RarePeriod(CensusEntry),
    /// The longest lifespan so far.
    Lifespan(u64),
    /// The largest final population so far.
    Population(u64),
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |entry: &CensusEntry| match entry.name {
            Some(name) => format!("{} ({name})", entry.apgcode),
            None => entry.apgcode.clone(),
        };
        match &self.kind {
            FindKind::NewObject(entry) => write!(f, "{} leaves a new object: {}", self.seed, named(entry)),
            FindKind::RarePeriod(entry) => write!(f, "{} leaves a rare period: {}", self.seed, named(entry)),
            FindKind::Lifespan(time) => write!(f, "{} lives longest so far: {} generations", self.seed, grouped(time)),
            FindKind::Population(cells) => write!(f, "{} ends largest so far: {} cells", self.seed, grouped(cells)),
        }
    }
}

/// Remembers what a growing [`Census`] has shown, to tell what is new.
///
/// ```
/// use hashlife::{Census, Control, FindLog, Resources};
///
/// let mut census = Census::new(Default::default())?;
/// census.search(0..1200, Resources::default(), &Control::new())?;
/// let mut log = FindLog::new(&census);
/// census.search(0..1220, Resources::default(), &Control::new())?;
/// let finds = log.new_finds(&census);
/// assert!(finds.iter().any(|find| find.seed == "k_1211" && find.to_string().contains("pulsar")));
/// assert!(log.new_finds(&census).is_empty());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FindLog {
    /// Each object, with the soups that have been told of for it.
    told: FxHashMap<String, FxHashSet<u64>>,
    lifespan: u64,
    population: u64,
}

/// Such as `xp8`. A still life has none, and nor has growth that is only judged.
fn period_of(apgcode: &str) -> Option<&str> {
    apgcode.split('_').next().filter(|prefix| !prefix.starts_with("xs") && *prefix != "zz")
}

impl FindLog {
    /// One for which nothing that a census holds already is new.
    pub fn new(census: &Census) -> Self {
        let mut log = Self::default();
        log.new_finds(census);
        log
    }

    /// What the census has gained since the last call, in the order of its soups.
    pub fn new_finds(&mut self, census: &Census) -> Vec<Find> {
        let (objects, mut finds, mut by_period) = (census.objects(), Vec::new(), FxHashMap::<_, u64>::default());
        for entry in &objects {
            let count = by_period.entry(period_of(&entry.apgcode)).or_default();
            *count = count.saturating_add(entry.count);
        }
        for entry in &objects {
            let is_rare = period_of(&entry.apgcode).is_some_and(|period| by_period[&Some(period)] <= KEPT as u64);
            let told = self.told.entry(entry.apgcode.clone()).or_default();
            for &soup in &entry.samples {
                if told.is_empty() {
                    told.insert(soup);
                    finds.push((soup, FindKind::NewObject(entry.clone())));
                } else if is_rare && told.insert(soup) {
                    finds.push((soup, FindKind::RarePeriod(entry.clone())));
                }
            }
        }
        if let Some(best) = census.longest_lived().first().filter(|best| best.lifespan > self.lifespan) {
            self.lifespan = best.lifespan;
            finds.push((best.soup, FindKind::Lifespan(best.lifespan)));
        }
        if let Some(best) = census.largest().first().filter(|best| best.population > self.population) {
            self.population = best.population;
            finds.push((best.soup, FindKind::Population(best.population)));
        }
        finds.sort_by_key(|&(soup, _)| soup);
        finds.into_iter().map(|(soup, kind)| Find { soup, seed: census.options().seed_of(soup), kind }).collect()
    }
}
