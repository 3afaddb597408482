//! Proves what becomes of one small pattern after another, as [`identify`](super::identify) would, but
//! in microseconds, and within a budget of generations and not of time.
//!
//! A pattern runs in a [`Dish`], while a [`Fleet`] carries the ships that are clear of it. There are three
//! ways to a proof, each slower and rarer than the one before:
//!
//! 1. The dish falls asleep, so what is in it recurs, and every ship has left it behind.
//! 2. Its activity falls into a rhythm, and [`examine`] proves that all the cells are [ash](super::ash).
//! 3. The searches of [`budgeted`] find ash or an emitter.
//!
//! No step depends on the clock or on an earlier pattern, so neither does whether a proof is found.

mod budgeted;
mod fleet;
mod shapes;

use std::sync::Arc;

use super::ash::{AshSearch, examine};
use super::cells::{Cell, ListRule, sorted};
use super::object::Catalogue;
use super::obstacle::Obstacle;
use super::report::{Kind, Motion};
use crate::control::Control;
use crate::error::Stop;
use crate::kernel::STRIDE;
use crate::rule::{Parity, Rule};
use crate::tiles::{Dish, Spilled};
pub(crate) use budgeted::MEMORY;
use fleet::Fleet;
use shapes::Shapes;

/// Ships are sought after so many generations.
const LIFT_INTERVAL: i64 = 5 * STRIDE as i64;
/// And the activity is noted after so many, which is a multiple of the periods of all common objects.
const PULSE_INTERVAL: i64 = 3 * LIFT_INTERVAL;
/// A pattern that spreads over more tiles than this, some five million cells, is given up.
const MAX_TILES: usize = 2048;
/// HashLife takes over from the dish at this time, or with so many ships, or after so many failed examinations.
const LONGEST_STAY: i64 = 1 << 17;
const MAX_SHIPS: usize = 512;
const MAX_EXAMINATIONS: u32 = 3;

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

/// Why a pattern left the dish with no proof.
enum Setback {
    Stopped(Stop),
    Overgrown,
    /// It needs the general searches.
    Unusual,
}

impl From<Spilled> for Setback {
    fn from(_: Spilled) -> Self {
        Self::Unusual
    }
}

impl From<Obstacle> for Setback {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Stopped(stop) => Self::Stopped(stop),
            _ => Self::Unusual,
        }
    }
}

/// One thread's means to run patterns in a rule of two states on the unbounded plane.
pub(crate) struct Incubator {
    rule: Rule,
    budget: i64,
    lists: ListRule,
    dish: Dish,
    fleet: Fleet,
    shapes: Shapes,
}

impl Incubator {
    /// No proof is sought later than generation `budget`.
    pub fn new(rule: &Rule, budget: u64, control: &Control) -> Self {
        let lists = ListRule { control: control.muted(), ..ListRule::new(rule.law(), Parity::Even, MEMORY) };
        let (dish, budget) = (Dish::new(&lists.law), budget as i64);
        Self { rule: rule.clone(), budget, lists, dish, fleet: Fleet::default(), shapes: Shapes::default() }
    }

    /// `cells` are those of generation 0, each listed once.
    pub fn fate(&mut self, cells: &[(i64, i64)]) -> Result<Fate, Stop> {
        match self.run_in_dish(cells) {
            Ok(fate) => Ok(fate),
            Err(Setback::Stopped(stop)) => Err(stop),
            Err(Setback::Overgrown) => Ok(Fate::Unresolved),
            Err(Setback::Unusual) => {
                Ok(budgeted::fate(&self.rule, cells, self.budget, &self.lists.control)?.unwrap_or(Fate::Unresolved))
            }
        }
    }

    /// Whether a pattern spreads so widely that it would be given up.
    pub fn explodes(&mut self, cells: &[(i64, i64)]) -> Result<bool, Stop> {
        match self.run_in_dish(cells) {
            Err(Setback::Stopped(stop)) => Err(stop),
            outcome => Ok(matches!(outcome, Err(Setback::Overgrown))),
        }
    }

    /// The exact lifespan of a pattern that [settles](Fate::Settles) `by` some time, unless its ash is too
    /// large to trace back. That takes a hundred times as long as its fate.
    pub fn lifespan(&self, cells: &[(i64, i64)], by: u64) -> Result<Option<u64>, Stop> {
        budgeted::lifespan(&self.rule, cells, by as i64, &self.lists.control)
    }

    fn run_in_dish(&mut self, cells: &[(i64, i64)]) -> Result<Fate, Setback> {
        self.sow(cells)?;
        let (mut pulse, mut time) = (Pulse::default(), 0);
        loop {
            // Once the dish is asleep, its ships have a bounded way to go.
            let mut later = time;
            while self.dish.is_asleep() {
                if self.fleet.has_left(&self.dish, later) {
                    return self.harvest(later, time);
                }
                self.fleet.land_if_crowded(&mut self.dish, later)?;
                later += if self.dish.is_asleep() { STRIDE as i64 } else { 0 };
            }
            time = later;
            self.fleet.land_if_crowded(&mut self.dish, time)?;
            self.dish.stride()?;
            time += STRIDE as i64;
            if time % PULSE_INTERVAL == 0 {
                self.check_limits(time, &pulse)?;
                if pulse.is_rhythmic_with(self.dish.activity(), time) {
                    match self.examine(time)? {
                        Ok(fate) => return Ok(fate),
                        Err(wait) => pulse.wait_until(time + wait.max(time)),
                    }
                }
            }
            if time % LIFT_INTERVAL == 0 {
                self.fleet.lift_ships(&mut self.dish, &mut self.shapes, &self.lists, time)?;
            }
        }
    }

    /// Starts afresh, with some cells in the middle of a tile.
    fn sow(&mut self, cells: &[(i64, i64)]) -> Result<(), Spilled> {
        self.dish.clear();
        self.fleet.clear();
        let (sum_x, sum_y) = cells.iter().fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
        let [dx, dy] = [sum_x, sum_y].map(|sum| Dish::CENTRE - sum / cells.len().max(1) as i64);
        self.dish.toggle(cells.iter().map(|&(x, y)| (x + dx, y + dy)))
    }

    fn check_limits(&self, time: i64, pulse: &Pulse) -> Result<(), Setback> {
        self.lists.control.check().map_err(Setback::Stopped)?;
        if self.dish.tiles() > MAX_TILES {
            return Err(Setback::Overgrown);
        }
        let is_usual =
            time <= LONGEST_STAY.min(self.budget) && self.fleet.len() <= MAX_SHIPS && pulse.failures < MAX_EXAMINATIONS;
        if is_usual { Ok(()) } else { Err(Setback::Unusual) }
    }

    /// Counts a dish that has been asleep `since` some time, and the ships that have left it by `time`.
    fn harvest(&mut self, time: i64, since: i64) -> Result<Fate, Setback> {
        let (mut objects, mut obstacle) = (Vec::from_iter(self.fleet.apgcodes().cloned()), None);
        let is_counted = self.dish.for_each_part(|part| {
            let known = self.shapes.recognise(&self.lists, part).map_err(|error| obstacle = Some(error)).ok()??;
            objects.extend_from_slice(&known.apgcodes);
            Some(())
        });
        match (is_counted, obstacle) {
            (_, Some(obstacle)) => Err(obstacle.into()),
            (Some(()), None) => Ok(Fate::Settles { objects, by: since as u64 }),
            (None, None) => self.examine(time)?.map_err(|_| Setback::Unusual),
        }
    }

    /// Tries to prove that the cells are ash. If they are not yet, it may tell how long to wait.
    fn examine(&mut self, time: i64) -> Result<Result<Fate, i64>, Setback> {
        let mut cells = Vec::from_iter(self.fleet.cells(time));
        self.dish.for_each_cell(|cell| cells.push(Cell::new(cell)));
        if cells.len() > self.lists.max_cells {
            return Err(Setback::Overgrown);
        }
        let catalogue = &mut Catalogue::default();
        Ok(match examine(&self.lists, catalogue, sorted(cells), time, AshSearch::FIRST_WINDOW)? {
            Ok(ash) => Ok(budgeted::settled(&self.lists, catalogue, &ash)?),
            Err(wait) => Err(wait),
        })
    }
}

/// Watches how many cells change in a stride. Oscillators and ships of any period give that a rhythm.
#[derive(Default)]
struct Pulse {
    activities: Vec<usize>,
    /// The examinations that a rhythm led to in vain.
    failures: u32,
    not_before: i64,
}

impl Pulse {
    /// Adds the latest activity, and tells whether the last few are one sequence three times over.
    fn is_rhythmic_with(&mut self, activity: usize, time: i64) -> bool {
        self.activities.push(activity);
        let latest_first = || self.activities.iter().rev();
        let repeats = |lag: usize| latest_first().zip(latest_first().skip(lag)).take(2 * lag).all(|(a, b)| a == b);
        time >= self.not_before && (1..=self.activities.len() / 3).any(repeats)
    }

    fn wait_until(&mut self, time: i64) {
        (self.failures, self.not_before) = (self.failures + 1, time);
    }
}
