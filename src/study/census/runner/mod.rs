//! Proves what becomes of one small pattern after another, as [`identify`](crate::study::identify::identify) would, but
//! in microseconds, and within a budget of generations and not of time.
//!
//! A pattern runs in a [`Dish`], while a [`Fleet`] carries the ships that are clear of it. There are three
//! ways to a proof, each slower and rarer than the one before:
//!
//! 1. The dish recurs, and every ship has left it behind. Mostly it falls asleep, and otherwise its activity
//!    falls into a rhythm that proposes a period.
//! 2. It has a rhythm and does not recur, and [`examine`] proves that all the cells are [ash](crate::study::identify::ash).
//! 3. The searches of [`budgeted`] find ash or an emitter.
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

use crate::base::control::Control;
use crate::base::error::Stop;
use crate::engine::kernel::STRIDE;
use crate::objects::cell_list::{Cell, ListRule, sorted};
use crate::objects::object::Catalogue;
use crate::objects::obstacle::Obstacle;
use crate::rule::{Parity, Rule};
use crate::study::identify::analysis::{Kind, Motion};
use crate::study::identify::ash::{AshSearch, examine};
use escaped_ships::{Fleet, Look};
pub(crate) use fallback::MEMORY;
use known_islands::Shapes;
use period_check::{Growth, Pulse};
use soup_grid::{Dish, Spilled};

/// Ships are sought after so many generations.
const LIFT_INTERVAL: i64 = 5 * STRIDE as i64;
/// And the activity is noted after so many, which is a multiple of the periods of all common objects.
const PULSE_INTERVAL: i64 = 3 * LIFT_INTERVAL;
/// The dish's period may be so many times that of its activity.
const RHYTHMS_PER_PERIOD: i64 = 8;
/// HashLife takes over at this time, or with so many tiles or ships, or after so many failed examinations.
const LONGEST_STAY: i64 = 1 << 17;
const MAX_TILES: usize = 2048;
const MAX_SHIPS: usize = 512;
const MAX_EXAMINATIONS: u32 = 3;

/// A dish that falls asleep later than this gives a bound on the lifespan that is close enough as it is.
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

/// How a pattern was proved in the dish.
enum Ending {
    /// From `since` on, the dish has this period, and no ship comes back. Its envelope is traced.
    Recurs {
        since: i64,
        period: i64,
    },
    Examined(Fate),
}

/// Why a pattern left the dish with no proof.
enum Setback {
    Stopped(Stop),
    Explosive,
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
    /// The generation of the dish.
    time: i64,
}

impl Incubator {
    /// No proof is sought later than generation `budget`.
    pub fn new(rule: &Rule, budget: u64, control: &Control) -> Self {
        let lists = ListRule { control: control.muted(), ..ListRule::new(rule.law(), Parity::Even, MEMORY) };
        let (dish, budget) = (Dish::new(&lists.law), budget as i64);
        Self { rule: rule.clone(), budget, lists, dish, fleet: Fleet::default(), shapes: Shapes::default(), time: 0 }
    }

    /// `cells` are those of generation 0, each listed once.
    pub fn fate(&mut self, cells: &[(i64, i64)]) -> Result<Fate, Stop> {
        match self.run_in_dish(cells).and_then(|ending| self.harvest(ending)) {
            Ok(fate) => Ok(fate),
            Err(Setback::Stopped(stop)) => Err(stop),
            Err(Setback::Explosive) => Ok(Fate::Unresolved),
            Err(Setback::Unusual) => {
                Ok(fallback::fate(&self.rule, cells, self.budget, &self.lists.control)?.unwrap_or(Fate::Unresolved))
            }
        }
    }

    /// Whether a pattern grows so fast that it would be given up.
    pub fn explodes(&mut self, cells: &[(i64, i64)]) -> Result<bool, Stop> {
        match self.run_in_dish(cells) {
            Err(Setback::Stopped(stop)) => Err(stop),
            outcome => Ok(matches!(outcome, Err(Setback::Explosive))),
        }
    }

    /// The exact lifespan of a pattern that [settles](Fate::Settles) `by` some time, which takes a hundred times
    /// as long as its fate. There is none if it is plainly less than `least`, or the ash is too large to trace back.
    pub fn lifespan(&mut self, cells: &[(i64, i64)], by: u64, least: u64) -> Result<Option<u64>, Stop> {
        let earlier = least.checked_sub(1).map(|time| time as i64 / STRIDE as i64 * STRIDE as i64);
        match earlier.map(|time| self.is_ash_at(cells, time)) {
            Some(Ok(true)) => Ok(None),
            Some(Err(Setback::Stopped(stop))) => Err(stop),
            _ => fallback::lifespan(&self.rule, cells, by as i64, &self.lists.control),
        }
    }

    /// Whether a pattern is seen to equal its final objects, run backwards, after a whole number of strides.
    fn is_ash_at(&mut self, cells: &[(i64, i64)], time: i64) -> Result<bool, Setback> {
        let Ending::Recurs { since, period } = self.run_in_dish(cells)? else { return Ok(false) };
        if since <= time || (period == STRIDE as i64 && since > LONGEST_SHORT_LIFE) {
            return Ok(since <= time);
        }
        (0..(time - self.time).rem_euclid(period)).step_by(STRIDE).try_for_each(|_| self.stride())?;
        let ash = self.cells(time);
        self.sow(cells)?;
        (0..time).step_by(STRIDE).try_for_each(|_| self.stride())?;
        Ok(self.cells(time) == ash)
    }

    fn run_in_dish(&mut self, cells: &[(i64, i64)]) -> Result<Ending, Setback> {
        self.sow(cells)?;
        let (mut pulse, mut growth, mut next_pulse) = (Pulse::default(), Growth::default(), PULSE_INTERVAL);
        while self.time < LONGEST_STAY.min(self.budget) {
            self.fleet.land_if_crowded(&mut self.dish, self.time)?;
            self.stride()?;
            let since = self.time;
            if self.dish.is_asleep() && self.see_ships_off()? {
                self.dish.start_tracing();
                return Ok(Ending::Recurs { since, period: STRIDE as i64 });
            }
            // Seeing ships off may have taken it past the time.
            if self.time >= next_pulse {
                self.check_limits(&pulse, &mut growth)?;
                if let Some(ending) = self.follow_rhythm(&mut pulse)? {
                    return Ok(ending);
                }
                next_pulse = (self.time / PULSE_INTERVAL + 1) * PULSE_INTERVAL;
            }
            if self.time % LIFT_INTERVAL == 0 {
                self.lift_ships(Look::Quick)?;
            }
        }
        Err(Setback::Unusual)
    }

    /// Starts afresh, with some cells in the middle of a tile.
    fn sow(&mut self, cells: &[(i64, i64)]) -> Result<(), Spilled> {
        self.dish.clear();
        self.fleet.clear();
        self.time = 0;
        let (sum_x, sum_y) = cells.iter().fold((0, 0), |sum, cell| (sum.0 + cell.0, sum.1 + cell.1));
        let [dx, dy] = [sum_x, sum_y].map(|sum| Dish::CENTRE - sum / cells.len().max(1) as i64);
        self.dish.toggle(cells.iter().map(|&(x, y)| (x + dx, y + dy)))
    }

    fn stride(&mut self) -> Result<(), Setback> {
        self.dish.stride()?;
        self.count_stride()
    }

    fn count_stride(&mut self) -> Result<(), Setback> {
        self.time += STRIDE as i64;
        if self.time % PULSE_INTERVAL == 0 { self.lists.control.check().map_err(Setback::Stopped) } else { Ok(()) }
    }

    fn lift_ships(&mut self, look: Look) -> Result<(), Setback> {
        self.fleet.lift_ships(&mut self.dish, &mut self.shapes, &self.lists, self.time, look)
    }

    /// Puts back the ships that the coming stride could disturb, and tells whether there were any.
    fn is_disturbed(&mut self) -> Result<bool, Spilled> {
        let ships = self.fleet.len();
        self.fleet.land_if_crowded(&mut self.dish, self.time)?;
        Ok(self.fleet.len() < ships)
    }

    /// Runs a dish that recurs until its ships have left it, or else until one comes back.
    fn see_ships_off(&mut self) -> Result<bool, Setback> {
        while !self.fleet.has_left(&self.dish, self.time) {
            if self.is_disturbed()? {
                return Ok(false);
            }
            self.stride()?;
        }
        Ok(true)
    }

    fn check_limits(&self, pulse: &Pulse, growth: &mut Growth) -> Result<(), Setback> {
        if growth.is_due(self.time) {
            growth.add(self.time, self.dish.population() as i64);
        }
        let is_small = self.dish.tiles() <= MAX_TILES && self.fleet.len() <= MAX_SHIPS && !growth.is_too_large();
        match is_small && pulse.failures < MAX_EXAMINATIONS {
            _ if growth.is_explosive() => Err(Setback::Explosive),
            true => Ok(()),
            false => Err(Setback::Unusual),
        }
    }

    /// Takes the pulse, and if it has a rhythm, seeks a proof.
    fn follow_rhythm(&mut self, pulse: &mut Pulse) -> Result<Option<Ending>, Setback> {
        let Some(pulses) = pulse.rhythm_with(self.dish.activity(), self.time) else { return Ok(None) };
        let (since, ships) = (self.time, self.fleet.len());
        self.lift_ships(Look::Thorough)?;
        if self.fleet.len() > ships {
            return Ok(None);
        }
        self.dish.mark();
        self.dish.start_tracing();
        while self.time < since + pulses as i64 * PULSE_INTERVAL * RHYTHMS_PER_PERIOD {
            if self.is_disturbed()? {
                return Ok(None);
            }
            self.dish.traced_stride()?;
            self.count_stride()?;
            if self.dish.is_as_marked() {
                let ending = Ending::Recurs { since, period: self.time - since };
                return Ok(self.see_ships_off()?.then_some(ending));
            }
        }
        let examined = self.examine()?.inspect_err(|&wait| pulse.wait_until(self.time + wait.max(self.time)));
        Ok(examined.ok().map(Ending::Examined))
    }

    fn harvest(&mut self, ending: Ending) -> Result<Fate, Setback> {
        let (since, period) = match ending {
            Ending::Recurs { since, period } => (since, period),
            Ending::Examined(fate) => return Ok(fate),
        };
        let (mut objects, mut obstacle) = (Vec::from_iter(self.fleet.apgcodes().cloned()), None);
        let is_counted = self.dish.for_each_part(|part| {
            let known = self.shapes.part(&self.lists, part, period).map_err(|error| obstacle = Some(error)).ok()?;
            objects.extend_from_slice(&known.apgcodes);
            Some(())
        });
        match (is_counted, obstacle) {
            (_, Some(obstacle)) => Err(obstacle.into()),
            (Some(()), None) => Ok(Fate::Settles { objects, by: since as u64 }),
            (None, None) => self.examine()?.map_err(|_| Setback::Unusual),
        }
    }

    /// Those of the dish as it is, and of the fleet at some time.
    fn cells(&self, time: i64) -> Vec<Cell> {
        let mut cells = Vec::from_iter(self.fleet.cells(time));
        self.dish.for_each_cell(|cell| cells.push(Cell::new(cell)));
        sorted(cells)
    }

    /// Tries to prove that the cells are ash. If they are not yet, it may tell how long to wait.
    fn examine(&self) -> Result<Result<Fate, i64>, Setback> {
        let catalogue = &mut Catalogue::default();
        Ok(match examine(&self.lists, catalogue, self.cells(self.time), self.time, AshSearch::FIRST_WINDOW)? {
            Ok(ash) => Ok(fallback::settled(&self.lists, catalogue, &ash)?),
            Err(wait) => Err(wait),
        })
    }
}
