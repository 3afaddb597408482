//! Shares soups among threads, which hand in their findings a batch at a time.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::supply::{Share, Supply};
use super::totals::Findings;
use super::{CensusOptions, LargeSoup, LongLivedSoup};
use crate::base::{Control, Error, Resources, Result, Stop};
use crate::objects::Cell;
use crate::pattern::Pattern;
use crate::pattern::format::{Format, apgcode};
use crate::study::runner::{Fate, MEMORY as RUNNER_MEMORY, SoupRunner};

/// With room for the grid and the shapes that are known.
pub(super) const MEMORY_PER_THREAD: u64 = RUNNER_MEMORY + (32 << 20);
/// The time after which a thread hands in what it has.
const LONGEST_BATCH: Duration = Duration::from_millis(500);
/// A rule is explosive if more than three quarters of a sample of soups explode by a fixed generation, whatever the budget.
const TRIAL_GENERATIONS: u64 = 1 << 17;
const TRIAL_SOUPS: u64 = 32;
const MOST_EXPLOSIONS: u64 = TRIAL_SOUPS * 3 / 4;

/// How many threads some resources allow.
pub(super) fn count(resources: Resources) -> Result<u64> {
    match (resources.workers() as u64).min(resources.memory() / MEMORY_PER_THREAD) {
        0 => Err(Error::too_large(format!("a census needs at least {} MiB of memory", MEMORY_PER_THREAD >> 20))),
        threads => Ok(threads),
    }
}

pub(super) struct Search<'a> {
    options: &'a CensusOptions,
    supply: Mutex<Supply>,
    /// The last of the longest-lived. It only saves work: a soup that settles sooner needs no exact lifespan.
    last_ranked: Mutex<Option<LongLivedSoup>>,
    threads: u64,
    control: &'a Control,
}

impl<'a> Search<'a> {
    pub fn new(
        options: &'a CensusOptions,
        supply: Supply,
        last_ranked: Option<LongLivedSoup>,
        resources: Resources,
        control: &'a Control,
    ) -> Result<Self> {
        let threads = count(resources)?;
        Ok(Self { options, supply: supply.into(), last_ranked: last_ranked.into(), threads, control })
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
}

struct Worker<'a> {
    search: &'a Search<'a>,
    runner: SoupRunner,
    share: Share,
    /// The first soup of that which is still to be run.
    next: u64,
    /// Those of the soup in hand.
    cells: Vec<Cell>,
}

impl<'a> Worker<'a> {
    fn new(search: &'a Search<'a>, budget: u64) -> Self {
        let runner = SoupRunner::new(search.options.rule(), budget, search.options.symmetry().order(), search.control);
        Self { search, runner, share: Share::default(), next: 0, cells: Vec::new() }
    }

    fn lay_out(&mut self, soup: u64) {
        let options = self.search.options;
        self.cells.clear();
        match options.has_own_patterns() {
            true => self.cells.extend(&self.share.patterns[(soup - self.share.soups.start) as usize]),
            false => options.symmetry().lay_out(&options.seed_of(soup), |x, y| self.cells.push(Cell::new((x, y)))),
        }
    }

    fn next_batch(&mut self) -> Result<Option<(Range<u64>, Findings)>> {
        if self.next == self.share.soups.end {
            let mut supply = self.search.supply.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(share) = supply.take_share(self.search.threads) else { return Ok(None) };
            (self.next, self.share) = (share.soups.start, share);
        }
        // A stop loses the batch in hand, so batches shorten as a deadline nears.
        let length = self.search.control.time_left().map_or(LONGEST_BATCH, |left| LONGEST_BATCH.min(left / 4));
        let (first, started) = (self.next, Instant::now());
        let (mut findings, mut settled) = (Findings::default(), Vec::new());
        while self.next < self.share.soups.end && (self.next == first || started.elapsed() <= length) {
            let soup = self.next;
            self.search.control.check()?;
            self.lay_out(soup);
            let fate =
                if self.search.options.has_own_patterns() { SoupRunner::fate_if_engineered } else { SoupRunner::fate };
            let objects = match fate(&mut self.runner, &self.cells)? {
                Fate::Settles { objects, by } => {
                    settled.push((by, soup));
                    let population = objects.iter().map(|object| apgcode::population(object)).sum();
                    findings.rank_by_size(LargeSoup { soup, population });
                    objects
                }
                Fate::Grows { objects, kind, motion } => {
                    findings.growing.insert(soup, (kind, motion));
                    findings.growing_count += 1;
                    objects
                }
                Fate::SeemsToGrow(trend) => vec![trend.apgcode().into()],
                Fate::Unresolved => {
                    findings.unresolved.insert(soup);
                    Vec::new()
                }
            };
            objects.into_iter().for_each(|object| findings.count(object, soup));
            self.next += 1;
        }
        self.rank(settled, &mut findings)?;
        if self.search.options.has_own_patterns() {
            for soup in findings.named_soups() {
                findings.patterns.insert(soup, self.as_rle(soup)?);
            }
        }
        Ok(Some((first..self.next, findings)))
    }

    fn as_rle(&mut self, soup: u64) -> Result<String> {
        self.lay_out(soup);
        let (cells, mut text) = (self.cells.iter().map(|cell| (cell.x, cell.y, cell.age + 1)), Vec::new());
        let resources = Resources::default().with_memory(RUNNER_MEMORY);
        Pattern::from_states(cells, self.search.options.rule().clone(), resources)?.write(&mut text, Format::Rle)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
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
