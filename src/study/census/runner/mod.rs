//! Proves what becomes of one small pattern after another, as [`identify`](crate::Universe::identify) would, but
//! in microseconds, and within a budget of generations and not of time.
//!
//! A pattern runs in a [`SoupGrid`], while [`EscapedShips`] carries the ships that are clear of it. There are three
//! ways to a proof, each slower and rarer than the one before:
//!
//! 1. The grid recurs, and every ship has left it behind. Mostly it falls asleep, and otherwise its activity
//!    becomes periodic, which proposes a period.
//! 2. Its activity is periodic but it does not recur, and [`separate`] proves that all the cells are [ash](crate::study::identify::ash).
//! 3. The searches of [`fallback`] find ash or an emitter.
//!
//! The grid is *asleep* when it has period 1 or 2. Its *activity* is the number of cells that changed in the last stride.
//!
//! No step depends on the clock or on an earlier pattern, so neither does whether a proof is found.

mod escaped_ships;
mod fallback;
mod grid_cells;
mod island;
mod known_islands;
mod period_check;
mod soup_grid;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::base::{Control, Stop};
use crate::engine::kernel::STRIDE;
use crate::objects::{Ash, Catalogue, Cell, ListRule, Motion, Obstacle, Separation, separate, sorted};
use crate::rule::{Parity, Rule};
use crate::study::identify::analysis::Kind;
use crate::study::identify::ash::AshSearch;
use escaped_ships::{Effort, EscapedShips};
pub(crate) use fallback::MEMORY;
use known_islands::KnownIslands;
use period_check::{Growth, PeriodCheck};
use soup_grid::{ReachedEdge, SoupGrid};

/// The generations between two searches for escaping ships.
const REMOVAL_INTERVAL: i64 = 5 * STRIDE as i64;
/// The generations between two notes of the activity. It is a multiple of the periods of all common objects.
const CHECK_INTERVAL: i64 = 3 * REMOVAL_INTERVAL;
/// The grid's period may be this many times that of its activity.
const MAX_PERIOD_MULTIPLE: i64 = 8;
/// HashLife takes over a pattern that passes any of these limits.
const MAX_GENERATIONS: i64 = 1 << 17;
const MAX_TILES: usize = 2048;
const MAX_SHIPS: usize = 512;
const MAX_FAILED_SEPARATIONS: u32 = 3;

/// A soup that falls asleep later than this is not run again to narrow the bound on its lifespan.
const LONGEST_SHORT_LIFE: i64 = 1024;

pub(crate) type Apgcode = Arc<str>;

/// What becomes of a pattern.
#[derive(Debug)]
pub(crate) enum Fate {
    /// It becomes these objects, of which there may be none. Its lifespan is at most `by`.
    Settles {
        objects: Vec<Apgcode>,
        by: u64,
    },
    /// It grows for ever, by an engine of this kind and motion.
    Grows(Kind, Motion),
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
}

/// Why a pattern left the grid with no proof.
enum NoProof {
    Stopped(Stop),
    Explosive,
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

/// One thread's means to run patterns in a rule of two states on the unbounded plane.
pub(crate) struct SoupRunner {
    rule: Rule,
    budget: i64,
    lists: ListRule,
    grid: SoupGrid,
    escaped: EscapedShips,
    islands: KnownIslands,
    /// The generation of the grid.
    time: i64,
}

impl SoupRunner {
    /// No attempt at a proof starts later than generation `budget`.
    pub fn new(rule: &Rule, budget: u64, control: &Control) -> Self {
        let lists = ListRule { control: control.muted(), ..ListRule::new(rule.compiled(), Parity::Even, MEMORY) };
        let (grid, budget) = (SoupGrid::new(&lists.compiled), budget as i64);
        Self {
            rule: rule.clone(),
            budget,
            lists,
            grid,
            escaped: EscapedShips::default(),
            islands: KnownIslands::default(),
            time: 0,
        }
    }

    /// `cells` are those of generation 0, each listed once.
    pub fn fate(&mut self, cells: &[(i64, i64)]) -> Result<Fate, Stop> {
        match self.run_in_grid(cells).and_then(|ending| self.count_objects(ending)) {
            Ok(fate) => Ok(fate),
            Err(NoProof::Stopped(stop)) => Err(stop),
            Err(NoProof::Explosive) => Ok(Fate::Unresolved),
            Err(NoProof::NeedsFallback) => {
                Ok(fallback::fate(&self.rule, cells, self.budget, &self.lists.control)?.unwrap_or(Fate::Unresolved))
            }
        }
    }

    /// Whether a pattern grows so fast that it would be given up.
    pub fn explodes(&mut self, cells: &[(i64, i64)]) -> Result<bool, Stop> {
        match self.run_in_grid(cells) {
            Err(NoProof::Stopped(stop)) => Err(stop),
            outcome => Ok(matches!(outcome, Err(NoProof::Explosive))),
        }
    }

    /// The exact lifespan of a pattern that [settles](Fate::Settles) `by` some time, which takes a hundred times
    /// as long as its fate. There is none if it is plainly less than `least`, or the ash is too large to trace back.
    pub fn lifespan(&mut self, cells: &[(i64, i64)], by: u64, least: u64) -> Result<Option<u64>, Stop> {
        let earlier = least.checked_sub(1).map(|time| time as i64 / STRIDE as i64 * STRIDE as i64);
        match earlier.map(|time| self.is_ash_at(cells, time)) {
            Some(Ok(true)) => Ok(None),
            Some(Err(NoProof::Stopped(stop))) => Err(stop),
            _ => fallback::lifespan(&self.rule, cells, by as i64, &self.lists.control),
        }
    }

    /// Whether a pattern is seen to equal its final objects, run backwards, after a whole number of strides.
    fn is_ash_at(&mut self, cells: &[(i64, i64)], time: i64) -> Result<bool, NoProof> {
        let Ending::Recurs { since, period } = self.run_in_grid(cells)? else { return Ok(false) };
        if since <= time || (period == STRIDE as i64 && since > LONGEST_SHORT_LIFE) {
            return Ok(since <= time);
        }
        (0..(time - self.time).rem_euclid(period)).step_by(STRIDE).try_for_each(|_| self.stride())?;
        let ash = self.cells(time);
        self.load(cells)?;
        (0..time).step_by(STRIDE).try_for_each(|_| self.stride())?;
        Ok(self.cells(time) == ash)
    }

    fn run_in_grid(&mut self, cells: &[(i64, i64)]) -> Result<Ending, NoProof> {
        self.load(cells)?;
        let (mut check, mut growth, mut next_check) = (PeriodCheck::default(), Growth::default(), CHECK_INTERVAL);
        while self.time < MAX_GENERATIONS.min(self.budget) {
            self.escaped.put_back_if_disturbed(&mut self.grid, self.time)?;
            self.stride()?;
            let since = self.time;
            if self.grid.is_asleep() && self.run_until_ships_leave()? {
                self.grid.start_tracing();
                return Ok(Ending::Recurs { since, period: STRIDE as i64 });
            }
            // Waiting for ships to leave may have gone past the time of the check.
            if self.time >= next_check {
                self.check_limits(&check, &mut growth)?;
                if let Some(ending) = self.check_period(&mut check)? {
                    return Ok(ending);
                }
                next_check = (self.time / CHECK_INTERVAL + 1) * CHECK_INTERVAL;
            }
            if self.time % REMOVAL_INTERVAL == 0 {
                self.remove_ships(Effort::Quick)?;
            }
        }
        Err(NoProof::NeedsFallback)
    }

    /// Starts afresh, with some cells in the middle of a tile.
    fn load(&mut self, cells: &[(i64, i64)]) -> Result<(), ReachedEdge> {
        self.grid.clear();
        self.escaped.clear();
        self.time = 0;
        let (sum_x, sum_y) = cells.iter().fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
        let [dx, dy] = [sum_x, sum_y].map(|sum| SoupGrid::CENTRE - sum / cells.len().max(1) as i64);
        self.grid.toggle(cells.iter().map(|&(x, y)| (x + dx, y + dy)))
    }

    fn stride(&mut self) -> Result<(), NoProof> {
        self.grid.stride()?;
        self.count_stride()
    }

    fn count_stride(&mut self) -> Result<(), NoProof> {
        self.time += STRIDE as i64;
        if self.time % CHECK_INTERVAL == 0 { self.lists.control.check().map_err(NoProof::Stopped) } else { Ok(()) }
    }

    fn remove_ships(&mut self, effort: Effort) -> Result<(), NoProof> {
        self.escaped.remove_ships(&mut self.grid, &mut self.islands, &self.lists, self.time, effort)
    }

    /// Puts back the ships that the coming stride could disturb, and tells whether there were any.
    fn put_back_disturbed_ships(&mut self) -> Result<bool, ReachedEdge> {
        let ships = self.escaped.len();
        self.escaped.put_back_if_disturbed(&mut self.grid, self.time)?;
        Ok(self.escaped.len() < ships)
    }

    /// Runs a grid that recurs until its ships have left it, or else until one comes back.
    fn run_until_ships_leave(&mut self) -> Result<bool, NoProof> {
        while !self.escaped.has_left(&self.grid, self.time) {
            if self.put_back_disturbed_ships()? {
                return Ok(false);
            }
            self.stride()?;
        }
        Ok(true)
    }

    fn check_limits(&self, check: &PeriodCheck, growth: &mut Growth) -> Result<(), NoProof> {
        if growth.is_due(self.time) {
            growth.add(self.time, self.grid.population() as i64);
        }
        let is_small = self.grid.tiles() <= MAX_TILES && self.escaped.len() <= MAX_SHIPS && !growth.is_too_large();
        if growth.is_explosive() {
            return Err(NoProof::Explosive);
        }
        if is_small && check.failures < MAX_FAILED_SEPARATIONS { Ok(()) } else { Err(NoProof::NeedsFallback) }
    }

    /// Notes the activity, and seeks a proof if that has become periodic.
    fn check_period(&mut self, check: &mut PeriodCheck) -> Result<Option<Ending>, NoProof> {
        let Some(checks) = check.period_with(self.grid.activity(), self.time) else { return Ok(None) };
        let (since, ships) = (self.time, self.escaped.len());
        self.remove_ships(Effort::Thorough)?;
        if self.escaped.len() > ships {
            return Ok(None);
        }
        self.grid.mark();
        self.grid.start_tracing();
        while self.time < since + checks as i64 * CHECK_INTERVAL * MAX_PERIOD_MULTIPLE {
            if self.put_back_disturbed_ships()? {
                return Ok(None);
            }
            self.grid.traced_stride()?;
            self.count_stride()?;
            if self.grid.is_as_marked() {
                let ending = Ending::Recurs { since, period: self.time - since };
                return Ok(self.run_until_ships_leave()?.then_some(ending));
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
        };
        let (mut objects, mut obstacle) = (Vec::from_iter(self.escaped.apgcodes().cloned()), None);
        let is_counted = self.grid.for_each_part(|part| {
            let known = self.islands.part(&self.lists, part, period).map_err(|error| obstacle = Some(error)).ok()?;
            objects.extend_from_slice(&known.apgcodes);
            Some(())
        });
        match (is_counted, obstacle) {
            (_, Some(obstacle)) => Err(obstacle.into()),
            (Some(()), None) => Ok(Fate::Settles { objects, by: since as u64 }),
            (None, None) => match self.separate()? {
                Separation::Ash(ash) => self.count_objects(Ending::Separated(ash)),
                _ => Err(NoProof::NeedsFallback),
            },
        }
    }

    /// The cells of the grid as it is, and of the escaped ships at some time.
    fn cells(&self, time: i64) -> Vec<Cell> {
        let mut cells = Vec::from_iter(self.escaped.cells(time));
        self.grid.for_each_cell(|cell| cells.push(Cell::new(cell)));
        sorted(cells)
    }

    fn separate(&self) -> Result<Separation, Obstacle> {
        separate(&self.lists, &mut Catalogue::default(), self.cells(self.time), self.time, AshSearch::FIRST_WINDOW)
    }
}
