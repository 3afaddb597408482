//! What some soups left. Adding findings gives the same result in any order and any grouping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::runner::Apgcode;
use crate::objects::Motion;
use crate::study::identify::Kind;

/// The sample soups that are kept for each object, and the length of the list of long-lived soups.
pub(crate) const KEPT: usize = 10;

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
    pub growing: BTreeMap<u64, (Kind, Motion)>,
    pub unresolved: BTreeSet<u64>,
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

impl Findings {
    /// Counts an object of a soup, which is no earlier than any soup so far.
    pub(super) fn count(&mut self, object: Apgcode, soup: u64) {
        let Occurrences { count, samples } = self.objects.entry(object).or_default();
        *count += 1;
        if samples.len() < KEPT && samples.last() != Some(&soup) {
            samples.push(soup);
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
        self.growing.extend(other.growing.clone());
        self.unresolved.extend(&other.unresolved);
    }
}
