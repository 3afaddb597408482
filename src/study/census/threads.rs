//! Shares soups among threads, which hand in their findings a batch at a time.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::runner::{Fate, MEMORY as RUNNER_MEMORY, SoupRunner};
use super::totals::Findings;
use super::{CensusOptions, LongLivedSoup};
use crate::base::{Control, Error, Resources, Result, Stop};

/// With room for the tiles and the shapes that are known.
pub(super) const MEMORY_PER_THREAD: u64 = RUNNER_MEMORY + (32 << 20);
/// The most soups that a thread takes at once, and the time after which it hands in what it has.
const LARGEST_SHARE: u64 = 8192;
const LONGEST_BATCH: Duration = Duration::from_millis(500);
/// A rule is explosive if more than a quarter of a sample of soups explode by a fixed generation, whatever the budget.
const TRIAL_GENERATIONS: u64 = 1 << 17;
const TRIAL_SOUPS: u64 = 32;
const MOST_EXPLOSIONS: u64 = TRIAL_SOUPS / 4;

pub(super) struct Search<'a> {
    options: &'a CensusOptions,
    /// The soups that no thread has taken.
    waiting: Mutex<VecDeque<Range<u64>>>,
    /// The last of the longest-lived. It only saves work: a soup that settles sooner needs no exact lifespan.
    last_ranked: Mutex<Option<LongLivedSoup>>,
    threads: u64,
    control: &'a Control,
}

impl<'a> Search<'a> {
    pub fn new(
        options: &'a CensusOptions,
        soups: Vec<Range<u64>>,
        last_ranked: Option<LongLivedSoup>,
        resources: Resources,
        control: &'a Control,
    ) -> Result<Self> {
        let threads = (resources.workers() as u64).min(resources.memory() / MEMORY_PER_THREAD);
        if threads == 0 {
            return Err(Error::too_large(format!("a census needs at least {} MiB of memory", MEMORY_PER_THREAD >> 20)));
        }
        Ok(Self { options, waiting: Mutex::new(soups.into()), last_ranked: last_ranked.into(), threads, control })
    }

    /// Refuses an explosive rule. It tries the same soups whichever are wanted, so all parts of a search agree.
    pub fn check_stability(&self) -> Result<()> {
        let (mut worker, mut tried, mut exploded) = (Worker::new(self, TRIAL_GENERATIONS), 0, 0);
        while tried - exploded < TRIAL_SOUPS - MOST_EXPLOSIONS {
            worker.lay_out(tried);
            (tried, exploded) = (tried + 1, exploded + u64::from(worker.runner.explodes(&worker.cells)?));
            if exploded > MOST_EXPLOSIONS {
                return Err(Error::invalid(format!(
                    "the rule {} is explosive: {exploded} of the first {tried} soups grew ever faster, and leave no ash to count",
                    self.options.rule()
                )));
            }
        }
        Ok(())
    }

    /// `collect` takes each batch, on the calling thread, and answers with the last of the longest-lived.
    pub fn run(&self, mut collect: impl FnMut(Range<u64>, &Findings) -> Result<Option<LongLivedSoup>>) -> Result<()> {
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(self.threads as usize);
            for sender in vec![sender; self.threads as usize] {
                thread::Builder::new().spawn_scoped(scope, move || {
                    let mut worker = Worker::new(self, self.options.max_generations());
                    while let Some(batch) = worker.next_batch().transpose() {
                        let is_stopped = batch.is_err();
                        if sender.send(batch).is_err() || is_stopped {
                            break;
                        }
                    }
                })?;
            }
            batches.into_iter().try_for_each(|batch| {
                let (soups, findings) = batch?;
                collect(soups, &findings)
                    .map(|last| *self.last_ranked.lock().unwrap_or_else(PoisonError::into_inner) = last)
            })
        })
    }

    /// Shares shrink near the end, so that the threads finish together.
    fn take_share(&self) -> Option<Range<u64>> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let range = waiting.pop_front()?;
        let end = range.start + ((range.end - range.start) / (2 * self.threads)).clamp(1, LARGEST_SHARE);
        if end < range.end {
            waiting.push_front(end..range.end);
        }
        Some(range.start..end)
    }
}

struct Worker<'a> {
    search: &'a Search<'a>,
    runner: SoupRunner,
    /// What is left of the soups that it took.
    share: Range<u64>,
    /// Those of the soup in hand.
    cells: Vec<(i64, i64)>,
}

impl<'a> Worker<'a> {
    fn new(search: &'a Search<'a>, budget: u64) -> Self {
        let runner = SoupRunner::new(search.options.rule(), budget, search.control);
        Self { search, runner, share: 0..0, cells: Vec::new() }
    }

    fn lay_out(&mut self, soup: u64) {
        self.search.options.symmetry().lay_out(&self.search.options.seed_of(soup), &mut self.cells);
    }

    fn next_batch(&mut self) -> Result<Option<(Range<u64>, Findings)>, Stop> {
        if self.share.is_empty() {
            let Some(share) = self.search.take_share() else { return Ok(None) };
            self.share = share;
        }
        // A stop loses the batch in hand, so batches shorten as a deadline nears.
        let length = self.search.control.time_left().map_or(LONGEST_BATCH, |left| LONGEST_BATCH.min(left / 4));
        let (first, started) = (self.share.start, Instant::now());
        let (mut findings, mut settled) = (Findings::default(), Vec::new());
        while let Some(soup) = self.share.next() {
            self.search.control.check()?;
            self.lay_out(soup);
            match self.runner.fate(&self.cells)? {
                Fate::Settles { objects, by } => {
                    objects.into_iter().for_each(|object| findings.count(object, soup));
                    settled.push((by, soup));
                }
                Fate::Grows(kind, motion) => drop(findings.growing.insert(soup, (kind, motion))),
                Fate::Unresolved => drop(findings.unresolved.insert(soup)),
            }
            if started.elapsed() > length {
                break;
            }
        }
        self.rank(settled, &mut findings)?;
        Ok(Some((first..self.share.start, findings)))
    }

    /// Finds the exact lifespans of the soups that may be among the longest-lived, given a bound on each.
    fn rank(&mut self, mut bounds: Vec<(u64, u64)>, findings: &mut Findings) -> Result<(), Stop> {
        let known = *self.search.last_ranked.lock().unwrap_or_else(PoisonError::into_inner);
        let needed = |last: Option<LongLivedSoup>, soup| {
            last.map_or(0, |last| last.lifespan.saturating_add((soup > last.soup).into()))
        };
        bounds.retain(|&(bound, soup)| bound >= needed(known, soup));
        bounds.sort_unstable_by_key(|&(bound, soup)| (Reverse(bound), soup));
        for (bound, soup) in bounds {
            let least = needed(known, soup).max(needed(findings.last_ranked(), soup));
            if bound >= least {
                self.lay_out(soup);
                let lifespan = self.runner.lifespan(&self.cells, bound, least)?;
                findings.rank(lifespan.map(|lifespan| LongLivedSoup { soup, lifespan }));
            }
        }
        Ok(())
    }
}
