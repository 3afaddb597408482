//! Proposes which cells are the engine, which its output, and which left over from its start.
//!
//! The engine is taken to be all that keeps its place in the moving frame. That includes the streams
//! of earlier output, so what one period adds appears at their far ends.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::objects::{Cell, ListRule, Object, Result, shifted, sorted, velocity};
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// A state in clusters.
pub(super) struct Scene {
    /// The state `window` generations earlier, from which the clusters were traced.
    before: State,
    window: i64,
    pub time: i64,
    /// The clusters that are periodic on their own.
    pub objects: Vec<Object>,
    /// The cells of all the others.
    pub core: Vec<Cell>,
}

/// The claim that `engine` becomes its own shift plus `batch`, while `debris` goes its own way.
#[derive(Clone)]
pub(crate) struct Parts {
    pub time: i64,
    pub period: i64,
    pub shift: Cell,
    pub engine: Vec<Cell>,
    /// Its time 0 is one period on.
    pub batch: Vec<Object>,
    pub debris: Vec<Object>,
}

impl Scene {
    pub fn new(subject: &mut Subject<'_>, before: &State, window: i64) -> Result<Self> {
        let cells = subject.cells(before)?;
        let (objects, core) = subject.catalogue.divide(&subject.lists, cells, window, 2 * window)?;
        Ok(Self { before: before.clone(), window, time: subject.time(before) + window, objects, core: sorted(core) })
    }

    /// The scene an even number of generations later.
    pub fn later(&self, subject: &mut Subject<'_>, generations: i64) -> Result<Self> {
        let before = subject.advance(&self.before, generations.unsigned_abs())?;
        Self::new(subject, &before, self.window)
    }

    pub fn state(&self, subject: &mut Subject<'_>) -> Result<State> {
        subject.advance_to(&self.before, self.time)
    }

    /// All the cells, some generations later.
    pub fn cells_after(&self, subject: &mut Subject<'_>, generations: i64) -> Result<Vec<Cell>> {
        let state = subject.advance_to(&self.before, self.time + generations)?;
        subject.cells(&state)
    }

    pub fn divide(&self, subject: &mut Subject<'_>, period: i64) -> Result<Option<Parts>> {
        let next = self.cells_after(subject, period)?;
        let next_set: FxHashSet<Cell> = next.iter().copied().collect();
        let mut later = None;
        for shift in self.shifts(&subject.lists, period, &next, &next_set) {
            subject.lists.control.check()?;
            let (engine, debris) = self.engine_and_debris(period, shift, &next_set);
            let mut added = next_set.clone();
            let expected = shifted(&engine, shift).chain(debris.iter().flat_map(|object| object.at(period)));
            if !{ expected }.all(|cell| added.remove(&cell)) || added.is_empty() {
                continue;
            }
            if later.is_none() {
                later = Some(self.later(subject, period)?);
            }
            let new = later
                .iter()
                .flat_map(|scene| &scene.objects)
                .filter(|object| object.at(0).all(|cell| added.contains(&cell)));
            let batch: Vec<Object> =
                new.filter(|object| object.velocity() != velocity(shift, period)).cloned().collect();
            if batch.iter().map(|object| object.at(0).count()).sum::<usize>() == added.len() {
                return Ok(Some(Parts { time: self.time, period, shift, engine, batch, debris }));
            }
        }
        Ok(None)
    }

    /// The shifts that the engine may have made, the shortest first.
    fn shifts(&self, lists: &ListRule, period: i64, next: &[Cell], next_set: &FxHashSet<Cell>) -> Vec<Cell> {
        let length = |shift: &Cell| shift.x.abs().max(shift.y.abs());
        let is_possible = |shift: &Cell| length(shift) <= lists.compiled.radius * period && lists.allows_shift(*shift);
        let mut shifts = match self.core.first() {
            Some(&anchor) => {
                let within_reach = next.iter().map(|&cell| cell.offset_from(anchor)).filter(is_possible);
                within_reach.filter(|&shift| shifted(&self.core, shift).all(|cell| next_set.contains(&cell))).collect()
            }
            // An engine may be all still lifes and spaceships, between two of its reactions.
            None => {
                let velocities = self.objects.iter().map(Object::velocity).filter(|(_, time)| period % time == 0);
                sorted(velocities.map(|(shift, time)| shift * (period / time)))
            }
        };
        shifts.sort_by_key(length);
        shifts
    }

    fn engine_and_debris(&self, period: i64, shift: Cell, next: &FxHashSet<Cell>) -> (Vec<Cell>, Vec<Object>) {
        let can_be_debris = |&place: &usize| self.objects[place].velocity() != velocity(shift, period);
        let targets = |place: usize| self.objects[place].at(0).map(move |cell| cell + shift);
        let candidates = (0..self.objects.len()).filter(can_be_debris);
        let aimed_at: FxHashMap<Cell, usize> =
            candidates.clone().flat_map(|place| targets(place).map(move |cell| (cell, place))).collect();
        // An object is debris if nothing takes its place in the moving frame, or only debris does.
        let mut unplaced: Vec<usize> =
            candidates.filter(|&place| !targets(place).all(|cell| next.contains(&cell))).collect();
        let mut is_debris = vec![false; self.objects.len()];
        while let Some(place) = unplaced.pop() {
            if !std::mem::replace(&mut is_debris[place], true) {
                unplaced.extend(self.objects[place].at(period).filter_map(|cell| aimed_at.get(&cell)));
            }
        }
        let where_debris_is = |wanted: bool| {
            self.objects.iter().zip(&is_debris).filter(move |&(_, &is)| is == wanted).map(|(object, _)| object)
        };
        let engine = sorted(self.core.iter().copied().chain(where_debris_is(false).flat_map(|object| object.at(0))));
        (engine, where_debris_is(true).cloned().collect())
    }
}
