//! Ships that have been lifted out of a dish, and are moved by arithmetic alone.
//!
//! The pattern is at all times the dish and the fleet together. That rests on two things. A ship is lifted
//! only if its track never again comes near that of another in the fleet. And before each stride, a ship
//! is put back if the dish has a cell that could reach its neighbourhood in that time at the speed of light.

use std::ops::Range;
use std::rc::Rc;

use super::known_islands::{Periodic, Shapes};
use super::soup_grid::{Dish, Spilled};
use super::{Apgcode, Setback};
use crate::engine::kernel::STRIDE;
use crate::objects::cell_list::{Cell, ListRule};
use crate::objects::object::Object;
use crate::objects::track::Track;

/// A stride's last step starts 7 generations in, and cells that are 2 apart then share a neighbourhood.
const REACH: i64 = STRIDE as i64 - 1 + 2;
/// A ship is sought where a tile stirs within so many columns. It has few cells, and room for a stride.
const WIDEST_STIR: u32 = 8;
const MOST_CELLS: usize = 64;
const ELBOW_ROOM: i64 = REACH + STRIDE as i64 / 2;

/// How hard to look for ships.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Quick,
    /// At everything that stirs, with or without room, since ships that travel together leave each other none.
    Thorough,
}

struct Ship {
    design: Rc<Periodic>,
    /// Where its island's corner was when it was lifted, and when that was.
    corner: Cell,
    lifted: i64,
    track: Track,
    /// Whether it is known to have left the fleet's `bounds`.
    is_gone: bool,
}

impl Ship {
    fn new(design: Rc<Periodic>, corner: Cell, lifted: i64) -> Self {
        let track = Object { origin: design.object.origin + corner, ..design.object.clone() }.track(lifted);
        Self { design, corner, lifted, track, is_gone: false }
    }

    fn cells(&self, time: i64) -> impl Iterator<Item = Cell> + Clone {
        self.design.object.at(time - self.lifted).map(|cell| cell + self.corner)
    }

    /// The columns and rows from which a cell could affect the ship in the stride that starts at a time.
    fn surroundings(&self, time: i64) -> [Range<i64>; 2] {
        let (orbit, (low, high)) = (&self.design.object.orbit, self.design.envelope);
        let [first, last] = [time, time + STRIDE as i64 - 1]
            .map(|time| (self.corner + orbit.shift * ((time - self.lifted) / orbit.period())).axes());
        [0, 1].map(|axis| {
            first[axis].min(last[axis]) + low.axes()[axis] - REACH
                ..first[axis].max(last[axis]) + high.axes()[axis] + REACH + 1
        })
    }

    /// Whether its surroundings are beyond some columns and rows, on a side to which it goes.
    fn is_beyond(&self, bounds: &[Range<i64>; 2], surroundings: &[Range<i64>; 2]) -> bool {
        let axes = surroundings.iter().zip(bounds).zip(self.design.object.orbit.shift.axes());
        axes.into_iter().any(|((ours, theirs), shift)| {
            (shift > 0 && ours.start >= theirs.end) || (shift < 0 && ours.end <= theirs.start)
        })
    }
}

#[derive(Default)]
pub(super) struct Fleet {
    ships: Vec<Ship>,
    /// Those of the dish, when it was last looked at.
    bounds: [Range<i64>; 2],
    /// Cells that may belong to ships. It is kept for its memory.
    sightings: Vec<(i64, i64)>,
}

impl Fleet {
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
        self.ships.iter().flat_map(|ship| &ship.design.apgcodes)
    }

    /// Takes ships out of a dish that has just made a stride. Missing one costs only time.
    pub fn lift_ships(
        &mut self,
        dish: &mut Dish,
        shapes: &mut Shapes,
        lists: &ListRule,
        time: i64,
        look: Look,
    ) -> Result<(), Setback> {
        match look {
            Look::Quick => dish.list_small_stirs(WIDEST_STIR, &mut self.sightings),
            Look::Thorough => dish.list_stirs(&mut self.sightings),
        }
        for sighting in self.sightings.drain(..) {
            let Some(island) = dish.island(sighting) else { continue };
            let room = island.bounds().map(|span| span.start - ELBOW_ROOM..span.end + ELBOW_ROOM);
            if island.population() > MOST_CELLS
                || (look == Look::Quick && dish.has_more_than(island.population(), room))
            {
                continue;
            }
            let Some(design) = shapes.ship(lists, &island)? else { continue };
            let ship = Ship::new(design, Cell::new(island.corner()), time);
            let may_meet =
                |other: &Ship| ship.track.meeting(&other.track).is_some_and(|times| *times.end() >= time.into());
            if !self.ships.iter().any(may_meet) {
                dish.toggle(ship.cells(time).map(|cell| (cell.x, cell.y)))?;
                self.ships.push(ship);
            }
        }
        Ok(())
    }

    /// Puts back each ship that the next stride could disturb, and each that those could.
    pub fn land_if_crowded(&mut self, dish: &mut Dish, time: i64) -> Result<(), Spilled> {
        let mut rank = 0;
        while rank < self.ships.len() {
            if self.bounds != *dish.bounds() {
                self.bounds.clone_from(dish.bounds());
                self.ships.iter_mut().for_each(|ship| ship.is_gone = false);
            }
            let ship = &mut self.ships[rank];
            rank += 1;
            if !ship.is_gone {
                let surroundings = ship.surroundings(time);
                ship.is_gone = ship.is_beyond(&self.bounds, &surroundings);
                if dish.has_more_than(0, surroundings) {
                    dish.toggle(self.ships.swap_remove(rank - 1).cells(time).map(|cell| (cell.x, cell.y)))?;
                    rank = 0;
                }
            }
        }
        Ok(())
    }

    /// Whether no ship would ever be put back in a dish that kept within its bounds.
    pub fn has_left(&self, dish: &Dish, time: i64) -> bool {
        let is_known = self.bounds == *dish.bounds();
        self.ships
            .iter()
            .all(|ship| (is_known && ship.is_gone) || ship.is_beyond(dish.bounds(), &ship.surroundings(time)))
    }
}
