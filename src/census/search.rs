//! Shares soups among threads, which hand in their findings a batch at a time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::findings::Findings;
use super::{CensusOptions, LongLivedSoup};
use crate::analysis::{Fate, INCUBATOR_MEMORY, Incubator};
use crate::control::Control;
use crate::error::{Error, Result, Stop};
use crate::resources::Resources;

/// With room for the tiles and the shapes that are known.
const MEMORY_PER_THREAD: u64 = INCUBATOR_MEMORY + (32 << 20);
/// A thread takes at most so many soups at once, and hands in what it has after so long.
const LARGEST_SHARE: u64 = 1024;
const LONGEST_BATCH: Duration = Duration::from_millis(200);
/// A rule is explosive if more than half of so many soups are.
const TRIAL_SOUPS: u64 = 32;

pub(super) struct Search<'a> {
    options: &'a CensusOptions,
    /// The soups that no thread has taken.
    waiting: Mutex<VecDeque<Range<u64>>>,
    /// It only saves work: a soup that settles sooner needs no exact lifespan.
    lifespan_to_beat: AtomicU64,
    threads: u64,
    control: &'a Control,
}

impl<'a> Search<'a> {
    pub fn new(
        options: &'a CensusOptions,
        soups: Vec<Range<u64>>,
        lifespan_to_beat: u64,
        resources: Resources,
        control: &'a Control,
    ) -> Result<Self> {
        let threads = (resources.workers() as u64).min(resources.memory() / MEMORY_PER_THREAD);
        if threads == 0 {
            return Err(Error::too_large(format!("a census needs at least {} MiB of memory", MEMORY_PER_THREAD >> 20)));
        }
        Ok(Self {
            options,
            waiting: Mutex::new(soups.into()),
            lifespan_to_beat: lifespan_to_beat.into(),
            threads,
            control,
        })
    }

    /// Refuses an explosive rule. It tries the same soups whichever are wanted, so all parts of a search agree.
    pub fn check_stability(&self) -> Result<()> {
        let (mut worker, mut tried, mut exploded) = (Worker::new(self), 0, 0);
        while tried - exploded < TRIAL_SOUPS / 2 {
            worker.lay_out(tried);
            (tried, exploded) = (tried + 1, exploded + u64::from(worker.incubator.explodes(&worker.cells)?));
            if exploded > TRIAL_SOUPS / 2 {
                return Err(Error::invalid(format!(
                    "the rule {} is explosive: {exploded} of the first {tried} soups kept spreading, so there is no ash to count",
                    self.options.rule()
                )));
            }
        }
        Ok(())
    }

    /// `collect` takes each batch, on the calling thread, and answers with the lifespan to beat.
    pub fn run(&self, mut collect: impl FnMut(Range<u64>, &Findings) -> Result<u64>) -> Result<()> {
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(self.threads as usize);
            for sender in vec![sender; self.threads as usize] {
                thread::Builder::new().spawn_scoped(scope, move || {
                    let mut worker = Worker::new(self);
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
                collect(soups, &findings).map(|lifespan| self.lifespan_to_beat.store(lifespan, Ordering::Relaxed))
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
    incubator: Incubator,
    /// What is left of the soups that it took.
    share: Range<u64>,
    /// Those of the soup in hand.
    cells: Vec<(i64, i64)>,
}

impl<'a> Worker<'a> {
    fn new(search: &'a Search<'a>) -> Self {
        let incubator = Incubator::new(search.options.rule(), search.options.max_generations(), search.control);
        Self { search, incubator, share: 0..0, cells: Vec::new() }
    }

    fn lay_out(&mut self, soup: u64) {
        self.search.options.symmetry().lay_out(&self.search.options.seed_of(soup), &mut self.cells);
    }

    fn next_batch(&mut self) -> Result<Option<(Range<u64>, Findings)>, Stop> {
        if self.share.is_empty() {
            let Some(share) = self.search.take_share() else { return Ok(None) };
            self.share = share;
        }
        let (first, started) = (self.share.start, Instant::now());
        let (mut findings, mut settled) = (Findings::default(), Vec::new());
        while let Some(soup) = self.share.next() {
            self.search.control.check()?;
            self.lay_out(soup);
            match self.incubator.fate(&self.cells)? {
                Fate::Settles { objects, by } => {
                    objects.into_iter().for_each(|object| findings.count(object, soup));
                    settled.push((by, soup));
                }
                Fate::Grows(kind, motion) => drop(findings.growing.insert(soup, (kind, motion))),
                Fate::Unresolved => drop(findings.unresolved.insert(soup)),
            }
            if started.elapsed() > LONGEST_BATCH {
                break;
            }
        }
        self.rank(settled, &mut findings)?;
        Ok(Some((first..self.share.start, findings)))
    }

    /// Finds the exact lifespans of the soups that may be among the longest-lived, given a bound on each.
    fn rank(&mut self, mut bounds: Vec<(u64, u64)>, findings: &mut Findings) -> Result<(), Stop> {
        let to_beat = self.search.lifespan_to_beat.load(Ordering::Relaxed);
        bounds.retain(|&(bound, _)| bound >= to_beat);
        bounds.sort_unstable();
        while let Some((bound, soup)) = bounds.pop().filter(|&(bound, _)| bound >= findings.lifespan_to_beat()) {
            self.lay_out(soup);
            findings
                .rank(self.incubator.lifespan(&self.cells, bound)?.map(|lifespan| LongLivedSoup { soup, lifespan }));
        }
        Ok(())
    }
}
