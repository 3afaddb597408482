//! Runs numbered soups until each is proved, and adds up what they leave.

mod finds;
pub(crate) mod options;
mod own_patterns;
pub(crate) mod ranges;
mod supply;
mod threads;
pub(crate) mod totals;

use std::ops::Range;

use super::identify::Kind;
use crate::base::{Control, Error, Resources, Result};
use crate::objects::{Motion, common_name};
pub use finds::{Find, FindKind, FindLog};
pub use options::CensusOptions;
use ranges::{Ranges, hull};
use supply::Supply;
use totals::Findings;
pub use totals::{LargeSoup, LongLivedSoup};

/// What some numbered soups leave, each as [`identify`](crate::Universe::identify) would say.
///
/// It depends only on its options and on which soups it holds: not on threads, on the machine, or on how
/// the search was stopped, divided or merged.
///
/// ```
/// use hashlife::{Census, CensusOptions, Control, Resources};
///
/// let mut census = Census::new(CensusOptions::default())?;
/// census.search(0..3000, Resources::default(), &Control::new())?;
/// let commonest = &census.objects()[0];
/// assert_eq!((commonest.name, commonest.count), (Some("block"), 20_204));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    options: CensusOptions,
    pub(crate) done: Ranges,
    /// From the first soup that was asked for to the last.
    pub(crate) span: Range<u64>,
    pub(crate) findings: Findings,
}

/// An object that the soups of a [`Census`] left.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its name on Catagolue. That of an engine starts with `yl`, and `zz_` is for a whole soup that grows in another way.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// How many there were.
    pub count: u64,
    /// The numbers of the first ten soups that left one.
    pub samples: Vec<u64>,
}

/// A soup of a [`Census`] that is proved to grow for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowingSoup {
    /// Its number.
    pub soup: u64,
    /// A gun, a rake or a puffer.
    pub kind: Kind,
    /// The period and displacement of its chief engine.
    pub motion: Motion,
}

impl Census {
    /// The bytes of the memory limit that each thread of a search needs.
    pub const MEMORY_PER_THREAD: u64 = threads::MEMORY_PER_THREAD;

    /// A census of no soups yet. It fails if the options break a limit that they state.
    pub fn new(options: CensusOptions) -> Result<Self> {
        options.check()?;
        Ok(Self { options, done: Ranges::default(), span: 0..0, findings: Findings::default() })
    }

    /// Adds those of some soups that it lacks. After a stop it keeps what was done, and the same call goes on.
    ///
    /// Each thread needs [96 MiB](Self::MEMORY_PER_THREAD) of the memory. A rule in which over three quarters of soups explode is refused.
    pub fn search(&mut self, soups: Range<u64>, resources: Resources, control: &Control) -> Result<()> {
        self.search_in_stages(soups, resources, control, |_| Ok(()))
    }

    /// The same, with a call after each batch of soups, which is about twice a second for each thread. An error from it ends
    /// the search.
    pub fn search_in_stages(
        &mut self,
        soups: Range<u64>,
        resources: Resources,
        control: &Control,
        mut stage: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        if self.options.is_mirrored {
            return Err(Error::invalid("this census is of the mirror images of Catagolue's soups, and cannot go on"));
        }
        if self.options.has_own_patterns() {
            return Err(Error::invalid("this census is of the user's own patterns, and has no seeds to go on from"));
        }
        threads::count(resources)?;
        self.ask_for(&soups);
        let (options, wanted) = (self.options.clone(), Supply::Seeded(self.done.missing_from(&soups).into()));
        let search = threads::Search::new(&options, wanted, self.findings.last_ranked(), resources, control)?;
        if self.soups() == 0 && !soups.is_empty() {
            search.check_stability()?;
        }
        search.run(|batch, findings| {
            self.add(&[batch], findings)?;
            let missing: u64 = self.done.missing_from(&soups).iter().map(|gap| gap.end - gap.start).sum();
            control.report_fraction(1.0 - missing as f64 / (soups.end - soups.start) as f64);
            stage(self).map(|()| self.findings.last_ranked())
        })
    }

    /// Notes that some soups are wanted, so that they are among its [`gaps`](Self::gaps) until they are added. That
    /// includes any that are [`uncounted`](Self::uncounted).
    pub fn ask_for(&mut self, soups: &Range<u64>) {
        self.span = hull(self.span.clone(), soups);
        self.findings.take_uncounted(soups).into_iter().for_each(|soup| self.done.remove(soup));
    }

    /// Adds another part of the same search. If one holds all the soups of the other, it stands for both. It fails, and
    /// changes nothing, if their options differ or they share only some soups.
    ///
    /// ```
    /// use hashlife::{Census, Control, Resources};
    ///
    /// let of = |soups| {
    ///     let mut census = Census::new(Default::default())?;
    ///     census.search(soups, Resources::default(), &Control::new()).map(|()| census)
    /// };
    /// let mut census = of(0..10)?;
    /// census.merge(&of(20..30)?)?;
    /// assert_eq!(census.gaps(), [10..20]);
    /// census.merge(&of(10..20)?)?;
    /// assert_eq!(census, of(0..30)?);
    /// assert!(census.merge(&of(29..31)?).is_err());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.options.check_same(&other.options)?;
        let holds = |whole: &Self, part: &Self| part.ranges().iter().all(|range| whole.missing_from(range).is_empty());
        if let Some(shared) = other.ranges().iter().find_map(|range| self.done.within(range).next()) {
            // The numbers of the user's patterns do not say that they are the same ones.
            let may_be_same = !self.options.has_own_patterns() || self.findings == other.findings;
            let is_older = holds(self, other) && other.findings.uncounted.len() > self.findings.uncounted.len();
            if may_be_same && holds(other, self) && !is_older {
                self.done = other.done.clone();
                let replaced = std::mem::replace(&mut self.findings, other.findings.clone());
                replaced.largest.into_iter().for_each(|soup| self.findings.rank_by_size(soup));
            }
            if may_be_same && holds(self, other) {
                // The part that stands for both may be from before they were listed.
                other.findings.largest.iter().for_each(|&soup| self.findings.rank_by_size(soup));
                self.span = hull(self.span.clone(), &other.span);
                return Ok(());
            }
            return Err(Error::invalid(format!(
                "it overlaps the others: {} would count twice",
                self.options.seeds_of(&shared)
            )));
        }
        self.add(other.ranges(), &other.findings)?;
        self.span = hull(self.span.clone(), &other.span);
        Ok(())
    }

    fn add(&mut self, soups: &[Range<u64>], findings: &Findings) -> Result<()> {
        if !self.findings.has_room_for(findings) {
            return Err(Error::too_large("a census counts fewer than 2^64 of each object"));
        }
        self.findings.add(findings);
        soups.iter().for_each(|range| self.done.insert(range.clone()));
        Ok(())
    }

    /// Its rule, seed, symmetry and budget.
    pub fn options(&self) -> &CensusOptions {
        &self.options
    }

    /// How many soups it holds, the growing and the unresolved included.
    pub fn soups(&self) -> u64 {
        self.done.count()
    }

    /// The numbers of those soups, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        self.done.as_slice()
    }

    /// The soups that it lacks, from the first that any of its searches asked for to the last.
    pub fn gaps(&self) -> Vec<Range<u64>> {
        self.missing_from(&self.span)
    }

    /// Those of some soups that it lacks, in order.
    pub fn missing_from(&self, soups: &Range<u64>) -> Vec<Range<u64>> {
        self.done.missing_from(soups)
    }

    /// What the soups left: the commonest first, and then by apgcode.
    pub fn objects(&self) -> Vec<CensusEntry> {
        let mut entries = Vec::from_iter(self.findings.objects.iter().map(|(apgcode, found)| CensusEntry {
            apgcode: apgcode.to_string(),
            name: common_name(self.options.rule(), apgcode),
            count: found.count,
            samples: found.samples.clone(),
        }));
        entries.sort_by(|a, b| (b.count, &a.apgcode).cmp(&(a.count, &b.apgcode)));
        entries
    }

    /// The ten soups that took longest to settle, the longest first.
    pub fn longest_lived(&self) -> &[LongLivedSoup] {
        &self.findings.longest_lived
    }

    /// The ten soups that settled into the most cells, the largest first.
    pub fn largest(&self) -> &[LargeSoup] {
        &self.findings.largest
    }

    /// How many soups are proved to grow for ever. Each adds its engines and its debris to the objects.
    pub fn growing_soups(&self) -> u64 {
        self.findings.growing_count
    }

    /// The first 10,000 of those, in order.
    pub fn growing(&self) -> Vec<GrowingSoup> {
        let growing = self.findings.growing.clone().into_iter();
        growing.map(|(soup, (kind, motion))| GrowingSoup { soup, kind, motion }).collect()
    }

    /// The numbers of the soups of which nothing was proved within the budget, in order. They add no objects.
    pub fn unresolved(&self) -> Vec<u64> {
        self.findings.unresolved.iter().copied().collect()
    }

    /// The numbers of the growing and unresolved soups of a file of version 1 or 2, where they added nothing. A search that
    /// includes them runs them again.
    pub fn uncounted(&self) -> Vec<u64> {
        self.findings.uncounted.iter().copied().collect()
    }
}
