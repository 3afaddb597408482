//! What some soups left. Adding findings gives the same result in any order and any grouping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::objects::Motion;
use crate::study::identify::Kind;
use crate::study::runner::Apgcode;

/// The sample soups that are kept for each object, and the length of the lists of long-lived and of large soups.
pub(crate) const KEPT: usize = 10;
/// The growing soups that are listed, so that memory stays flat in a rule that has many.
const GROWING_KEPT: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Occurrences {
    pub count: u64,
    /// The first soups that left the object, in order.
    pub samples: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Findings {
    pub objects: FxHashMap<Apgcode, Occurrences>,
    /// The longest first, and of two that are equal, the earlier soup.
    pub longest_lived: Vec<LongLivedSoup>,
    /// Likewise.
    pub largest: Vec<LargeSoup>,
    /// The first of those that are proved to grow, and how many there are in all.
    pub growing: BTreeMap<u64, (Kind, Motion)>,
    pub growing_count: u64,
    pub unresolved: BTreeSet<u64>,
    /// Those of the growing and the unresolved that come from an older file, in which they added nothing.
    pub uncounted: BTreeSet<u64>,
    /// In a census of the user's own patterns, the RLE of each that is named above.
    pub patterns: BTreeMap<u64, String>,
}

/// One of the soups of a [`Census`](super::Census) that took longest to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongLivedSoup {
    /// Its number.
    pub soup: u64,
    /// The first generation at which it equals its final objects, run backwards.
    pub lifespan: u64,
}

/// One of the soups of a [`Census`](super::Census) that settled into the most cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LargeSoup {
    /// Its number.
    pub soup: u64,
    /// The cells of its final objects, each in the phase that its apgcode shows.
    pub population: u64,
}

impl Findings {
    /// Counts an object of a soup, which is no earlier than any soup so far.
    pub(super) fn count(&mut self, object: Apgcode, soup: u64) {
        let Occurrences { count, samples } = self.objects.entry(object).or_default();
        *count += 1;
        if samples.len() < KEPT && samples.last() != Some(&soup) {
            samples.push(soup);
        }
    }

    pub fn rank_by_size(&mut self, soup: LargeSoup) {
        let key = |entry: &LargeSoup| (Reverse(entry.population), entry.soup);
        if soup.population > 0
            && self.largest.get(KEPT - 1).is_none_or(|last| key(&soup) < key(last))
            && !self.largest.contains(&soup)
        {
            self.largest.insert(self.largest.partition_point(|other| key(other) < key(&soup)), soup);
            self.largest.truncate(KEPT);
        }
    }

    pub fn rank(&mut self, soups: impl IntoIterator<Item = LongLivedSoup>) {
        self.longest_lived.extend(soups);
        self.longest_lived.sort_by_key(|entry| (Reverse(entry.lifespan), entry.soup));
        self.longest_lived.truncate(KEPT);
    }

    /// The soup to beat, once the list of the longest-lived is full.
    pub(super) fn last_ranked(&self) -> Option<LongLivedSoup> {
        self.longest_lived.get(KEPT - 1).copied()
    }

    /// Whether every count would fit after adding.
    pub(super) fn has_room_for(&self, other: &Self) -> bool {
        let count = |object| self.objects.get(object).map_or(0, |ours| ours.count);
        other.objects.iter().all(|(object, theirs)| count(object).checked_add(theirs.count).is_some())
    }

    /// The soups that its lists name.
    pub(super) fn named_soups(&self) -> BTreeSet<u64> {
        let samples = self.objects.values().flat_map(|object| object.samples.iter().copied());
        let ranked =
            self.longest_lived.iter().map(|entry| entry.soup).chain(self.largest.iter().map(|entry| entry.soup));
        samples.chain(ranked).chain(self.growing.keys().chain(&self.unresolved).copied()).collect()
    }

    /// Forgets the uncounted soups of a range, and returns them.
    pub(super) fn take_uncounted(&mut self, soups: &Range<u64>) -> Vec<u64> {
        let taken = Vec::from_iter(self.uncounted.iter().copied().filter(|soup| soups.contains(soup)));
        for soup in &taken {
            self.uncounted.remove(soup);
            self.unresolved.remove(soup);
            self.growing_count -= u64::from(self.growing.remove(soup).is_some());
        }
        taken
    }

    /// Adds the findings of other soups.
    pub(super) fn add(&mut self, other: &Self) {
        for (object, theirs) in &other.objects {
            let ours = self.objects.entry(object.clone()).or_default();
            ours.count += theirs.count;
            ours.samples.extend(&theirs.samples);
            ours.samples.sort_unstable();
            ours.samples.truncate(KEPT);
        }
        self.rank(other.longest_lived.iter().copied());
        other.largest.iter().for_each(|&soup| self.rank_by_size(soup));
        self.unresolved.extend(&other.unresolved);
        self.uncounted.extend(&other.uncounted);
        self.growing.extend(other.growing.clone());
        self.growing_count = self.growing_count.saturating_add(other.growing_count);
        let mut places = 0..GROWING_KEPT;
        self.growing.retain(|soup, _| self.uncounted.contains(soup) || places.next().is_some());
        self.patterns.extend(other.patterns.clone());
        if !self.patterns.is_empty() {
            let named = self.named_soups();
            self.patterns.retain(|soup, _| named.contains(soup));
        }
    }
}
