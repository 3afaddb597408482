//! Ships that have been removed from a soup's grid, and are moved by arithmetic alone.
//!
//! The pattern is at all times the grid and these ships together. That rests on two things. A ship is removed
//! only if its track never again comes near that of another removed ship. And a ship is put back before any stride
//! in which a cell of the grid could reach its neighbourhood at the speed of light.

use std::ops::Range;
use std::rc::Rc;

use super::island::Island;
use super::known_islands::{KnownIslands, Periodic, Placed};
use super::soup_grid::{ReachedEdge, SoupGrid};
use super::{NoProof, STRIDE};
use crate::objects::{Cell, ListRule, Track};

/// A ship with no cell near is not looked at again for this many generations.
const LONG_LOOK: i64 = 4 * STRIDE;
/// A ship is sought where a window's changes lie within a square of this side. It has few cells, and this much room.
const WIDEST_CHANGE: u32 = 8;
const MOST_CELLS: u32 = 64;
const CLEARANCE: i64 = 10;
/// So few cells have few shapes, which are soon all known.
const MOST_CELLS_OF_SMALL: u32 = 6;

/// How hard to look for ships.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Only for the smallest, such as gliders.
    Least,
    Usual,
    /// At every changed cell, with or without room, since ships that travel together leave each other none.
    Thorough,
}

struct Ship {
    /// Its time 0 is when it was removed.
    placed: Placed,
    track: Track,
    /// No stride that starts before this time can disturb it.
    safe_until: i64,
}

impl Ship {
    fn new(periodic: Rc<Periodic>, corner: Cell, time: i64) -> Self {
        let track = periodic.track.moved(corner, time);
        Self { placed: Placed { periodic, corner, time }, track, safe_until: time }
    }

    /// The columns and rows within `margin` of the ship in some generations from a time.
    fn surroundings(&self, time: i64, generations: i64, margin: i64) -> [Range<i64>; 2] {
        let Placed { periodic, corner, time: start } = &self.placed;
        let (orbit, (low, high)) = (&periodic.object.orbit, periodic.envelope);
        let laps = |time: i64| i64::from((time - start) as u32 / orbit.period() as u32);
        let [first, last] = [time, time + generations - 1].map(|time| (*corner + orbit.shift * laps(time)).axes());
        [0, 1].map(|axis| {
            first[axis].min(last[axis]) + low.axes()[axis] - margin
                ..first[axis].max(last[axis]) + high.axes()[axis] + margin + 1
        })
    }

    /// Those from which a cell could affect it in that time. The last step starts one generation short of that, and cells that
    /// are 2 apart then share a neighbourhood.
    fn light_cone(&self, time: i64, generations: i64) -> [Range<i64>; 2] {
        self.surroundings(time, generations, generations + 1)
    }

    /// How far its light cone for a stride is beyond the grid's bounds, on a side to which it goes.
    fn lead(&self, grid: &SoupGrid, time: i64) -> Option<i64> {
        let (ours, theirs) = (self.light_cone(time, STRIDE), grid.bounds());
        let lead = |axis: usize| match self.placed.periodic.object.orbit.shift.axes()[axis] {
            0 => -1,
            1.. => ours[axis].start - theirs[axis].end,
            _ => theirs[axis].start - ours[axis].end,
        };
        Some(lead(0).max(lead(1))).filter(|&lead| lead >= 0)
    }

    /// Some generations in which the grid cannot disturb it, unless the next stride could.
    fn safe_time(&self, grid: &SoupGrid, time: i64) -> Option<i64> {
        let lead = self.lead(grid, time).map(|lead| STRIDE + lead / STRIDE * STRIDE);
        let is_clear = |generations: &i64| match grid.is_asleep() {
            true => !grid.has_more_than(0, self.surroundings(time, *generations, STRIDE + 1)),
            false => !grid.has_more_than(0, self.light_cone(time, *generations)),
        };
        let looks = [if grid.is_asleep() { 4 * LONG_LOOK } else { LONG_LOOK }, STRIDE];
        lead.filter(|&lead| lead >= LONG_LOOK).or_else(|| looks.into_iter().find(is_clear))
    }
}

#[derive(Default)]
pub(super) struct EscapedShips {
    ships: Vec<Ship>,
    /// The least of theirs.
    safe_until: i64,
    /// Cells that may belong to ships, and the cells of a ship. They are kept for their memory.
    sightings: Vec<(i64, i64)>,
    cells: Vec<Cell>,
}

impl EscapedShips {
    pub fn clear(&mut self) {
        self.ships.clear();
        self.safe_until = i64::MAX;
    }

    pub fn len(&self) -> usize {
        self.ships.len()
    }

    /// The next time at which a ship may have to be put back.
    pub fn safe_until(&self) -> i64 {
        self.safe_until
    }

    pub fn placed(&self) -> impl Iterator<Item = &Placed> {
        self.ships.iter().map(|ship| &ship.placed)
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.placed().flat_map(move |ship| ship.cells(time))
    }

    pub fn may_have(&self, cell: Cell, time: i64) -> bool {
        let covers = |[columns, rows]: [Range<i64>; 2]| columns.contains(&cell.x) && rows.contains(&cell.y);
        self.ships.iter().any(|ship| covers(ship.surroundings(time, 1, 0)))
    }

    pub fn population(&self, time: i64) -> usize {
        self.placed().map(|ship| ship.periodic.object.population(time - ship.time)).sum()
    }

    /// Takes ships out of a grid that has just made a stride. Missing one costs only time.
    pub fn remove_ships(
        &mut self,
        grid: &mut SoupGrid,
        (islands, island): (&mut KnownIslands, &mut Island),
        lists: &ListRule,
        time: i64,
        effort: Effort,
    ) -> Result<(), NoProof> {
        self.sightings.clear();
        match effort {
            Effort::Least | Effort::Usual => grid.list_small_changes(WIDEST_CHANGE, &mut self.sightings),
            Effort::Thorough => grid.list_changes(&mut self.sightings),
        }
        for rank in 0..self.sightings.len() {
            let (x, y) = self.sightings[rank];
            let around = [x, y].map(|middle| middle - CLEARANCE..middle + CLEARANCE + 1);
            if (effort == Effort::Least && grid.has_more_than(MOST_CELLS_OF_SMALL, around))
                || grid.find_island((x, y), island).is_none()
                || island.population() > MOST_CELLS
            {
                continue;
            }
            let room = island.bounds().map(|span| span.start - CLEARANCE..span.end + CLEARANCE);
            if effort == Effort::Usual && grid.has_more_than(island.population(), room) {
                continue;
            }
            let Some(periodic) = islands.ship(lists, island)? else { continue };
            let ship = Ship::new(periodic, island.corner(), time);
            let may_meet = |other: &Ship| {
                ship.track.meeting(&other.track, lists.compiled.radius).is_some_and(|times| *times.end() >= time.into())
            };
            if !self.ships.iter().any(may_meet) {
                self.toggle(&ship, grid, time)?;
                self.ships.push(ship);
            }
        }
        Ok(())
    }

    fn toggle(&mut self, ship: &Ship, grid: &mut SoupGrid, time: i64) -> Result<(), ReachedEdge> {
        self.safe_until = time;
        self.cells.clear();
        self.cells.extend(ship.placed.cells(time));
        grid.toggle(&self.cells, Cell::default())
    }

    /// Puts back each ship that the next stride could disturb, and each that those could. Tells whether there were any.
    #[inline]
    pub fn put_back_if_disturbed(&mut self, grid: &mut SoupGrid, time: i64) -> Result<bool, ReachedEdge> {
        if time < self.safe_until { Ok(false) } else { self.look_at_each(grid, time) }
    }

    fn look_at_each(&mut self, grid: &mut SoupGrid, time: i64) -> Result<bool, ReachedEdge> {
        let (mut rank, before) = (0, self.ships.len());
        while let Some(ship) = self.ships.get_mut(rank) {
            rank += 1;
            if ship.safe_until > time {
                continue;
            }
            if let Some(generations) = ship.safe_time(grid, time) {
                ship.safe_until = time + generations;
            } else {
                let ship = self.ships.swap_remove(rank - 1);
                self.toggle(&ship, grid, time)?;
                self.ships.iter_mut().for_each(|ship| ship.safe_until = time);
                rank = 0;
            }
        }
        self.safe_until = self.ships.iter().map(|ship| ship.safe_until).min().unwrap_or(i64::MAX);
        Ok(self.ships.len() < before)
    }

    /// Whether no ship would ever be put back in a grid that kept within its bounds.
    pub fn has_left(&self, grid: &SoupGrid, time: i64) -> bool {
        self.ships.iter().all(|ship| ship.lead(grid, time).is_some())
    }
}
