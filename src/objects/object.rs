//! Periodic objects, each proved by running it alone until it equals a translate of itself.

use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::cell_list::{Cell, shifted, sorted};
use super::list_rule::ListRule;
use super::obstacle::Result;
use super::statistics::corners;
use super::track_meetings::{Track, velocity};
use crate::base::Symmetry;
use crate::rule::table::{neighbour_bit, transform};

/// All the phases of a periodic pattern.
#[derive(Debug)]
pub(crate) struct Orbit {
    pub phases: Vec<Vec<Cell>>,
    /// How far it moves in one period.
    pub shift: Cell,
}

impl Orbit {
    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    /// Whether it runs as its phases say under some rule.
    pub fn runs_under(&self, lists: &ListRule) -> Result<bool> {
        let again = Vec::from_iter(shifted(&self.phases[0], self.shift));
        let mut steps = self.phases.iter().zip(self.phases[1..].iter().chain([&again])).zip(0..);
        steps.try_fold(true, |all, ((phase, next), time)| Ok(all && lists.step(phase, time)? == *next))
    }

    /// Whether it is Life's glider, in whatever rule.
    pub fn is_glider(&self) -> bool {
        /// Two phases in a row, as neighbourhoods. The other two are their reflections.
        const PHASES: [usize; 2] = [0b010_001_111, 0b101_011_010];
        let is_phase = |cells: &Vec<Cell>| {
            let (low, high) = corners(cells);
            let bits = || cells.iter().map(|cell| neighbour_bit(cell.x - low.x - 1, cell.y - low.y - 1)).sum();
            high.offset_from(low) == Cell::new((2, 2))
                && cells.iter().all(|cell| cell.age == 0)
                && Symmetry::all().any(|symmetry| PHASES.contains(&transform(bits(), symmetry)))
        };
        self.period() == 4 && self.shift.axes().map(i64::abs) == [1, 1] && self.phases.iter().all(is_phase)
    }

    /// The sum of the populations of all phases.
    pub fn weight(&self) -> usize {
        self.phases.iter().map(Vec::len).sum()
    }
}

/// An orbit at a place, in phase 0 at time 0.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub orbit: Rc<Orbit>,
    pub origin: Cell,
}

impl Object {
    /// Its cells at any time, before or after 0.
    pub fn at(&self, time: i64) -> impl Iterator<Item = Cell> + Clone {
        let (laps, phase) = time.div_mod_floor(&self.orbit.period());
        shifted(&self.orbit.phases[phase as usize], self.origin + self.orbit.shift * laps)
    }

    pub fn population(&self, time: i64) -> usize {
        self.orbit.phases[time.rem_euclid(self.orbit.period()) as usize].len()
    }

    /// The same, turned or displaced by `map`, and running some generations late.
    pub fn mapped(&self, map: impl Fn(Cell) -> Cell, delay: i64) -> Self {
        let phases = (0..self.orbit.period()).map(|time| sorted(self.at(time - delay).map(&map))).collect();
        let shift = map(self.orbit.shift) - map(Cell::default());
        Self { orbit: Rc::new(Orbit { phases, shift }), origin: Cell::default() }
    }

    pub fn delayed(&self, generations: i64) -> Self {
        self.mapped(|cell| cell, generations)
    }

    pub fn shifted(&self, by: Cell) -> Self {
        Self { orbit: self.orbit.clone(), origin: self.origin + by }
    }

    pub fn is_moving(&self) -> bool {
        self.orbit.shift != Cell::default()
    }

    pub fn velocity(&self) -> (Cell, i64) {
        velocity(self.orbit.shift, self.orbit.period())
    }

    /// Its track, if its time 0 is at `start`.
    pub fn track(&self, start: i64) -> Track {
        let mut track = Track::new(self.orbit.shift, self.orbit.period());
        for time in 0..self.orbit.period() {
            self.at(time).for_each(|cell| track.include(cell, start + time));
        }
        track
    }
}

/// The cells of some objects together, at a time.
pub(crate) fn cells_at<'a>(objects: impl IntoIterator<Item = &'a Object>, time: i64) -> Vec<Cell> {
    sorted(objects.into_iter().flat_map(|object| object.at(time)))
}

/// Recognises objects, and remembers the shapes that it has met.
#[derive(Default)]
pub(crate) struct Catalogue {
    /// A shape's orbit, or the longest period that it was tried for.
    shapes: FxHashMap<Vec<Cell>, Result<Rc<Orbit>, i64>>,
    cells_held: usize,
}

impl Catalogue {
    /// The object that some sorted cells are, if they have a period of at most `limit`.
    pub fn recognise(&mut self, lists: &ListRule, cells: &[Cell], limit: i64) -> Result<Option<Object>> {
        let Some(origin) = cells.first().map(|&first| lists.allowed_part(first)) else { return Ok(None) };
        let shape: Vec<Cell> = cells.iter().map(|&cell| cell - origin).collect();
        let orbit = match self.shapes.get(&shape) {
            Some(Ok(orbit)) => Some(orbit.clone()),
            Some(&Err(tried)) if tried >= limit => None,
            _ => {
                let orbit = find_orbit(lists, shape.clone(), limit)?.map(Rc::new);
                self.cells_held += shape.len() + orbit.as_ref().map_or(0, |orbit| orbit.weight());
                if self.cells_held > lists.max_cells {
                    *self = Self::default();
                }
                self.shapes.insert(shape, orbit.clone().ok_or(limit));
                orbit
            }
        };
        Ok(orbit.map(|orbit| Object { orbit, origin }))
    }
}

fn find_orbit(lists: &ListRule, cells: Vec<Cell>, limit: i64) -> Result<Option<Orbit>> {
    let (mut weight, mut phases) = (cells.len(), vec![cells]);
    for period in 1..=limit {
        let next = lists.step(&phases[period as usize - 1], period - 1)?;
        if let Some(shift) = lists.recurrence(&phases[0], &next, period) {
            return Ok(Some(Orbit { phases, shift }));
        }
        weight += next.len();
        if next.is_empty() || weight > lists.max_cells {
            break;
        }
        phases.push(next);
    }
    Ok(None)
}
