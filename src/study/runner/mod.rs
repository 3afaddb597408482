//! Proves what becomes of one small pattern after another, as [`identify`](crate::Universe::identify) would, but
//! in microseconds, and within a budget of generations and not of time.
//!
//! A pattern runs in a [`SoupGrid`], while [`EscapedShips`] carries the ships that are clear of it. There are four
//! ways to a proof, each slower and rarer than the one before:
//!
//! 1. The grid recurs, and every ship has left it behind. Mostly it falls asleep, and otherwise its activity
//!    becomes periodic, which proposes a period.
//! 2. It is [`growing`] steadily, and falls into engines and objects that never meet.
//! 3. Its activity is periodic but it does not recur, and [`separate`] proves that all the cells are [ash](crate::study::identify::ash).
//! 4. The searches of [`fallback`] find ash or linear growth. On a torus they are the only way.
//!
//! The grid is *asleep* when it is the same after every stride. Its *activity* is the number of cells that are new since the last stride.
//!
//! No step depends on the clock or on an earlier pattern, so neither does whether a proof is found. The
//! one exception is a last guard in [`fallback`], against a search that would never end.

mod awake;
mod engines;
mod escaped_ships;
mod fallback;
mod growing;
mod growth_check;
mod island;
mod known_engines;
mod known_islands;
mod lifespan;
mod period_check;
mod soup_grid;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

use crate::base::{Control, Stop};
use crate::engine::kernel::{Kernel, strips};
use crate::objects::{Ash, Catalogue, Cell, ListRule, Motion, Obstacle, Separation, corners, separate, sorted};
use crate::rule::{Parity, Rule};
use crate::study::identify::analysis::Kind;
use crate::study::identify::ash::AshSearch;
use escaped_ships::{Effort, EscapedShips};
pub(crate) use fallback::MEMORY;
pub(crate) use growth_check::Trend;
use growth_check::{GrowthCheck, Sample};
use island::Island;
use known_engines::KnownEngines;
use known_islands::{KnownIslands, Periodic};
pub(crate) use lifespan::Settled;
use period_check::PeriodCheck;
use soup_grid::{ReachedEdge, SoupGrid};

const STRIDE: i64 = strips::STRIDE as i64;
/// The generations between two searches for escaping ships, and between two that include the larger ones.
const REMOVAL_INTERVAL: i64 = 80;
const LARGE_REMOVAL_INTERVAL: i64 = 480;
/// The generations between two notes of the activity. It is a multiple of the periods of all common objects.
const CHECK_INTERVAL: i64 = 120;
/// The grid's period may be this many times that of its activity.
const MAX_PERIOD_MULTIPLE: i64 = 8;
/// HashLife takes over a pattern that passes any of these limits.
const MAX_GENERATIONS: i64 = 1 << 17;
const MAX_WINDOWS: usize = 16_384;
const MAX_SHIPS: usize = 2048;
const MAX_FAILURES: u32 = 3;
/// The cells of an ordinary soup.
const ORDINARY_POPULATION: usize = 128;

pub(crate) type Apgcode = Arc<str>;

/// What becomes of a pattern.
#[derive(Debug)]
pub(crate) enum Fate {
    /// It becomes these objects, of which there may be none. Its lifespan is at most `by`.
    Settles {
        objects: Vec<Apgcode>,
        by: u64,
    },
    /// It grows for ever. `objects` are its engines and its debris, and the chief engine has this kind and motion.
    Grows {
        objects: Vec<Apgcode>,
        kind: Kind,
        motion: Motion,
    },
    /// It is judged to grow in some other way, which is not proved.
    SeemsToGrow(Trend),
    Unresolved,
}

/// How a pattern was proved in the grid.
enum Ending {
    /// From `since` on, the grid has this period, and no ship comes back. The grid has noted each cell that lives in one period.
    Recurs {
        since: i64,
        period: i64,
    },
    Separated(Ash),
    Otherwise(Fate),
}

/// Why a pattern left the grid with no proof.
enum NoProof {
    Stopped(Stop),
    /// It needs the general searches.
    NeedsFallback,
}

impl From<ReachedEdge> for NoProof {
    fn from(_: ReachedEdge) -> Self {
        Self::NeedsFallback
    }
}

impl From<Obstacle> for NoProof {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Stopped(stop) => Self::Stopped(stop),
            _ => Self::NeedsFallback,
        }
    }
}

/// The shift that takes some cells to the middle of the grid.
fn centring(cells: &[Cell]) -> Cell {
    let (low, high) = corners(cells);
    SoupGrid::CENTRE - Cell::new((low.x.midpoint(high.x), low.y.midpoint(high.y)))
}

/// One thread's means to run patterns in a rule that [has objects](Rule::has_objects), on the plane or on a torus.
pub(crate) struct SoupRunner {
    rule: Rule,
    budget: i64,
    /// How many copies of each cell a pattern's symmetry makes.
    copies: usize,
    lists: ListRule,
    grid: SoupGrid,
    escaped: EscapedShips,
    islands: KnownIslands,
    engines: KnownEngines,
    island: Island,
    /// The generation of the grid.
    time: i64,
}

impl SoupRunner {
    /// No attempt at a proof starts later than generation `budget`.
    pub fn new(rule: &Rule, budget: u64, copies: usize, control: &Control) -> Self {
        let lists = ListRule { control: control.muted(), ..ListRule::new(rule, Parity::Even, MEMORY) };
        Self {
            rule: rule.clone(),
            budget: budget as i64,
            copies,
            grid: SoupGrid::new(Kernel::new(&lists.compiled), &lists.compiled),
            lists,
            escaped: EscapedShips::default(),
            islands: KnownIslands::default(),
            engines: KnownEngines::default(),
            island: Island::new(),
            time: 0,
        }
    }

    /// `cells` are those of generation 0, each listed once.
    pub fn fate(&mut self, cells: &[Cell]) -> Result<Fate, Stop> {
        match self.run_in_grid(cells).and_then(|ending| self.count_objects(ending)) {
            Ok(fate) => Ok(fate),
            Err(NoProof::Stopped(stop)) => Err(stop),
            Err(NoProof::NeedsFallback) => {
                Ok(fallback::fate(&self.rule, cells, self.budget, &self.lists.control)?.unwrap_or(Fate::Unresolved))
            }
        }
    }

    /// The same for a pattern that may be engineered to look like anything, which is judged only if no proof is found.
    pub fn fate_if_engineered(&mut self, cells: &[Cell]) -> Result<Fate, Stop> {
        let fate = self.fate(cells)?;
        if !matches!(fate, Fate::SeemsToGrow(_)) {
            return Ok(fate);
        }
        let searched = fallback::fate(&self.rule, cells, self.budget, &self.lists.control)?;
        Ok(searched.filter(|searched| !matches!(searched, Fate::SeemsToGrow(_))).unwrap_or(fate))
    }

    /// Whether a pattern is soon seen to grow ever faster.
    pub fn explodes(&mut self, cells: &[Cell]) -> Result<bool, Stop> {
        match self.run_in_grid(cells) {
            Err(NoProof::Stopped(stop)) => Err(stop),
            outcome => {
                Ok(matches!(outcome, Ok(Ending::Otherwise(Fate::SeemsToGrow(Trend::Explosive | Trend::Quadratic)))))
            }
        }
    }

    fn run_in_grid(&mut self, cells: &[Cell]) -> Result<Ending, NoProof> {
        if self.rule.grid().is_some() || self.rule.larger().is_some() {
            return Err(NoProof::NeedsFallback);
        }
        self.load(cells)?;
        let mut growth = GrowthCheck::new(self.copies.max(cells.len() / ORDINARY_POPULATION));
        match self.run_to_ending(&mut growth) {
            Err(NoProof::NeedsFallback) if self.time < self.budget => {
                let trend = growth.trend(self.grid.busy_windows(), true).ok_or(NoProof::NeedsFallback)?;
                // A long-lived soup whose ships have reached the edge can swing and rise as a replicator does.
                let is_upheld = trend != Trend::Replicator
                    || fallback::goes_on_growing(&self.rule, cells, self.time, &self.lists.control)
                        .map_err(NoProof::Stopped)?;
                is_upheld.then_some(Ending::Otherwise(Fate::SeemsToGrow(trend))).ok_or(NoProof::NeedsFallback)
            }
            outcome => outcome,
        }
    }

    fn run_to_ending(&mut self, growth: &mut GrowthCheck) -> Result<Ending, NoProof> {
        let (mut check, mut next_check) = (PeriodCheck::default(), CHECK_INTERVAL);
        while self.time < MAX_GENERATIONS.min(self.budget) {
            self.step()?;
            let since = self.time;
            if self.grid.is_asleep() && self.run_until_ships_leave()? {
                self.grid.start_tracing();
                return Ok(Ending::Recurs { since, period: STRIDE });
            }
            // Waiting for ships to leave may have gone past the time of the check.
            if self.time >= next_check {
                if let Some(fate) = self.check_growth(growth)? {
                    return Ok(Ending::Otherwise(fate));
                }
                if let Some(ending) = self.check_period(&mut check, growth)? {
                    return Ok(ending);
                }
                let is_small = self.grid.busy_windows() <= MAX_WINDOWS && self.escaped.len() <= MAX_SHIPS;
                if !is_small || check.failures.max(growth.failures) >= MAX_FAILURES {
                    break;
                }
                next_check = (self.time / CHECK_INTERVAL + 1) * CHECK_INTERVAL;
            }
        }
        Err(NoProof::NeedsFallback)
    }

    /// Starts afresh, with some cells in the middle.
    fn load(&mut self, cells: &[Cell]) -> Result<(), ReachedEdge> {
        self.grid.clear();
        self.escaped.clear();
        self.time = 0;
        self.grid.toggle(cells, centring(cells))
    }

    /// One stride of the whole pattern, with ships taken out and put back as is due.
    #[inline]
    fn step(&mut self) -> Result<(), NoProof> {
        if self.time % REMOVAL_INTERVAL == 0 {
            self.remove_ships(if self.time % LARGE_REMOVAL_INTERVAL == 0 { Effort::Usual } else { Effort::Least })?;
        }
        self.put_back_disturbed_ships()?;
        self.stride()
    }

    fn stride(&mut self) -> Result<(), NoProof> {
        self.grid.stride()?;
        self.count_stride()
    }

    fn count_stride(&mut self) -> Result<(), NoProof> {
        self.time += STRIDE;
        if self.time % CHECK_INTERVAL == 0 { self.lists.control.check().map_err(NoProof::Stopped) } else { Ok(()) }
    }

    fn remove_ships(&mut self, effort: Effort) -> Result<(), NoProof> {
        self.escaped.remove_ships(&mut self.grid, (&mut self.islands, &mut self.island), &self.lists, self.time, effort)
    }

    /// Puts back the ships that the coming stride could disturb, and tells whether there were any.
    fn put_back_disturbed_ships(&mut self) -> Result<bool, ReachedEdge> {
        self.escaped.put_back_if_disturbed(&mut self.grid, self.time)
    }

    /// Runs a grid that recurs until its ships have left it, or else until one comes back.
    fn run_until_ships_leave(&mut self) -> Result<bool, NoProof> {
        while !self.escaped.has_left(&self.grid, self.time) {
            if self.put_back_disturbed_ships()? {
                return Ok(false);
            }
            match self.grid.is_asleep() {
                true => self.time = self.escaped.safe_until(),
                false => self.stride()?,
            }
        }
        Ok(true)
    }

    fn sample(&self, growth: &mut GrowthCheck) {
        let population = (self.grid.population() + self.escaped.population(self.time)) as i64;
        let span = self.grid.bounds().iter().map(|bounds| bounds.end - bounds.start).sum();
        growth.add(Sample { time: self.time, population, activity: self.grid.activity(), span });
    }

    /// Notes the population, and judges or proves how that grows.
    fn check_growth(&mut self, growth: &mut GrowthCheck) -> Result<Option<Fate>, NoProof> {
        if !growth.wants_sample(self.time, self.grid.busy_windows()) {
            return Ok(None);
        }
        self.sample(growth);
        let Some(lag) = growth.steady_lag() else {
            return Ok(growth.trend(self.grid.busy_windows(), false).map(Fate::SeemsToGrow));
        };
        if !growth.seeks_proof {
            return Err(NoProof::NeedsFallback);
        }
        growth.failures += 1;
        let fate = self.prove_growth(lag, growth.failures - 1)?;
        growth.not_before = self.time + self.time / 2;
        Ok(fate)
    }

    /// Notes the activity, and seeks a proof if that has become periodic. That of a puffer is too, so it waits
    /// while the pattern grows.
    fn check_period(&mut self, check: &mut PeriodCheck, growth: &mut GrowthCheck) -> Result<Option<Ending>, NoProof> {
        let checks = check.period_with(self.grid.activity(), self.time);
        let Some(checks) = checks.filter(|&checks| !growth.has_risen_for(checks)) else { return Ok(None) };
        let (since, ships) = (self.time, self.escaped.len());
        self.remove_ships(Effort::Thorough)?;
        // Ships that fly close together come straight back, and the activity is then still that of the grid.
        self.put_back_disturbed_ships()?;
        if self.escaped.len() != ships {
            return Ok(None);
        }
        self.grid.mark();
        self.grid.start_tracing();
        let (lag, population, mut bounds) =
            (checks as i64 * CHECK_INTERVAL, self.grid.population(), self.grid.bounds());
        while self.time < since + lag * MAX_PERIOD_MULTIPLE {
            if self.put_back_disturbed_ships()? {
                return Ok(None);
            }
            self.grid.traced_stride()?;
            self.count_stride()?;
            if self.grid.is_as_marked() {
                let ending = Ending::Recurs { since, period: self.time - since };
                return Ok(self.run_until_ships_leave()?.then_some(ending));
            }
            if self.time % CHECK_INTERVAL == 0 && growth.wants_sample(self.time, 0) {
                self.sample(growth);
            }
            // What goes on spreading will not recur.
            if (self.time - since) % lag == 0 && std::mem::replace(&mut bounds, self.grid.bounds()) != bounds {
                if self.grid.population() > population {
                    check.not_before = self.time + self.time / 2;
                    return Ok(None);
                }
                if self.time > since + lag {
                    break;
                }
            }
        }
        let wait = match self.separate()? {
            Separation::Ash(ash) => return Ok(Some(Ending::Separated(ash))),
            Separation::NotPeriodic => 0,
            Separation::MeetWithin(generations) => generations,
        };
        check.wait_until(self.time + wait.max(self.time));
        Ok(None)
    }

    fn count_objects(&mut self, ending: Ending) -> Result<Fate, NoProof> {
        let (since, period) = match ending {
            Ending::Recurs { since, period } => (since, period),
            Ending::Separated(ash) => return Ok(fallback::settled(&self.lists, &mut Catalogue::default(), &ash)?),
            Ending::Otherwise(fate) => return Ok(fate),
        };
        let mut objects = Vec::with_capacity(64);
        objects.extend(self.escaped.placed().flat_map(|ship| ship.periodic.apgcodes()).cloned());
        match self.for_each_part(period, |periodic, _| objects.extend(periodic.apgcodes().cloned()))? {
            Some(()) => Ok(Fate::Settles { objects, by: since as u64 }),
            None => match self.separate()? {
                Separation::Ash(ash) => self.count_objects(Ending::Separated(ash)),
                _ => Err(NoProof::NeedsFallback),
            },
        }
    }

    /// Visits each part of a grid that has been traced for its period, with its corner, unless one is too large.
    fn for_each_part(
        &mut self,
        period: i64,
        mut visit: impl FnMut(Rc<Periodic>, Cell),
    ) -> Result<Option<()>, Obstacle> {
        let mut outcome = Ok(());
        let is_whole = self.grid.for_each_part(&mut self.island, |island| {
            outcome = self.islands.part(&self.lists, island, period).map(|periodic| visit(periodic, island.corner()));
            outcome.ok()
        });
        outcome.map(|()| is_whole)
    }

    /// The cells of the grid as it is, and of the escaped ships at some time.
    fn cells(&self, time: i64) -> Vec<Cell> {
        sorted(self.escaped.cells(time).chain(self.grid.cells()))
    }

    fn separate(&self) -> Result<Separation, Obstacle> {
        separate(&self.lists, &mut Catalogue::default(), self.cells(self.time), self.time, AshSearch::FIRST_WINDOW)
    }
}
