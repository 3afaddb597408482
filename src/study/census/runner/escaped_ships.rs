//! Ships that have been removed from a soup's grid, and are moved by arithmetic alone.
//!
//! The pattern is at all times the grid and these ships together. That rests on two things. A ship is removed
//! only if its track never again comes near that of another removed ship. And before each stride, a ship
//! is put back if the grid has a cell that could reach its neighbourhood in that time at the speed of light.

use std::ops::Range;
use std::rc::Rc;

use super::known_islands::{KnownIslands, Periodic};
use super::soup_grid::{ReachedEdge, SoupGrid};
use super::{Apgcode, NoProof};
use crate::engine::kernel::STRIDE;
use crate::objects::{Cell, ListRule, Object, Track};

/// The grid's kernel is for rules of radius 1. A stride's last step starts 7 generations in, and cells that are 2 apart then share a neighbourhood.
const REACH: i64 = STRIDE as i64 - 1 + 2;
/// A ship is sought where a tile's changed cells lie within this many columns. It has few cells, and room for a stride.
const WIDEST_CHANGE: u32 = 8;
const MOST_CELLS: usize = 64;
const CLEARANCE: i64 = REACH + STRIDE as i64 / 2;

/// How hard to look for ships.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    /// At every changed cell, with or without room, since ships that travel together leave each other none.
    Thorough,
}

struct Ship {
    periodic: Rc<Periodic>,
    /// Where its island's corner was when it was removed, and when that was.
    corner: Cell,
    removed_at: i64,
    track: Track,
    /// Whether it is known to have left [`EscapedShips::bounds`].
    is_gone: bool,
}

impl Ship {
    fn new(periodic: Rc<Periodic>, corner: Cell, removed_at: i64) -> Self {
        let track = Object { origin: periodic.object.origin + corner, ..periodic.object.clone() }.track(removed_at);
        Self { periodic, corner, removed_at, track, is_gone: false }
    }

    fn cells(&self, time: i64) -> impl Iterator<Item = Cell> + Clone {
        self.periodic.object.at(time - self.removed_at).map(|cell| cell + self.corner)
    }

    /// The columns and rows from which a cell could affect the ship in the stride that starts at a time.
    fn surroundings(&self, time: i64) -> [Range<i64>; 2] {
        let (orbit, (low, high)) = (&self.periodic.object.orbit, self.periodic.envelope);
        let [first, last] = [time, time + STRIDE as i64 - 1]
            .map(|time| (self.corner + orbit.shift * ((time - self.removed_at) / orbit.period())).axes());
        [0, 1].map(|axis| {
            first[axis].min(last[axis]) + low.axes()[axis] - REACH
                ..first[axis].max(last[axis]) + high.axes()[axis] + REACH + 1
        })
    }

    /// Whether its surroundings are beyond some columns and rows, on a side to which it goes.
    fn is_beyond(&self, bounds: &[Range<i64>; 2], surroundings: &[Range<i64>; 2]) -> bool {
        let axes = surroundings.iter().zip(bounds).zip(self.periodic.object.orbit.shift.axes());
        axes.into_iter().any(|((ours, theirs), shift)| {
            (shift > 0 && ours.start >= theirs.end) || (shift < 0 && ours.end <= theirs.start)
        })
    }
}

#[derive(Default)]
pub(super) struct EscapedShips {
    ships: Vec<Ship>,
    /// Those of the grid, when it was last looked at.
    bounds: [Range<i64>; 2],
    /// Cells that may belong to ships. It is kept for its memory.
    sightings: Vec<(i64, i64)>,
}

impl EscapedShips {
    pub fn clear(&mut self) {
        self.ships.clear();
    }

    pub fn len(&self) -> usize {
        self.ships.len()
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.ships.iter().flat_map(move |ship| ship.cells(time))
    }

    pub fn apgcodes(&self) -> impl Iterator<Item = &Apgcode> {
        self.ships.iter().flat_map(|ship| &ship.periodic.apgcodes)
    }

    /// Takes ships out of a grid that has just made a stride. Missing one costs only time.
    pub fn remove_ships(
        &mut self,
        grid: &mut SoupGrid,
        islands: &mut KnownIslands,
        lists: &ListRule,
        time: i64,
        effort: Effort,
    ) -> Result<(), NoProof> {
        match effort {
            Effort::Quick => grid.list_small_changes(WIDEST_CHANGE, &mut self.sightings),
            Effort::Thorough => grid.list_changes(&mut self.sightings),
        }
        for sighting in self.sightings.drain(..) {
            let Some(island) = grid.island(sighting) else { continue };
            let room = island.bounds().map(|span| span.start - CLEARANCE..span.end + CLEARANCE);
            if island.population() > MOST_CELLS
                || (effort == Effort::Quick && grid.has_more_than(island.population(), room))
            {
                continue;
            }
            let Some(periodic) = islands.ship(lists, &island)? else { continue };
            let ship = Ship::new(periodic, Cell::new(island.corner()), time);
            let may_meet = |other: &Ship| {
                ship.track.meeting(&other.track, lists.compiled.radius).is_some_and(|times| *times.end() >= time.into())
            };
            if !self.ships.iter().any(may_meet) {
                grid.toggle(ship.cells(time).map(|cell| (cell.x, cell.y)))?;
                self.ships.push(ship);
            }
        }
        Ok(())
    }

    /// Puts back each ship that the next stride could disturb, and each that those could.
    pub fn put_back_if_disturbed(&mut self, grid: &mut SoupGrid, time: i64) -> Result<(), ReachedEdge> {
        let mut rank = 0;
        while rank < self.ships.len() {
            if self.bounds != *grid.bounds() {
                self.bounds.clone_from(grid.bounds());
                self.ships.iter_mut().for_each(|ship| ship.is_gone = false);
            }
            let ship = &mut self.ships[rank];
            rank += 1;
            if !ship.is_gone {
                let surroundings = ship.surroundings(time);
                ship.is_gone = ship.is_beyond(&self.bounds, &surroundings);
                if grid.has_more_than(0, surroundings) {
                    grid.toggle(self.ships.swap_remove(rank - 1).cells(time).map(|cell| (cell.x, cell.y)))?;
                    rank = 0;
                }
            }
        }
        Ok(())
    }

    /// Whether no ship would ever be put back in a grid that kept within its bounds.
    pub fn has_left(&self, grid: &SoupGrid, time: i64) -> bool {
        let is_known = self.bounds == *grid.bounds();
        self.ships
            .iter()
            .all(|ship| (is_known && ship.is_gone) || ship.is_beyond(grid.bounds(), &ship.surroundings(time)))
    }
}
