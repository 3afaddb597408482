//! What each island is when it runs alone, worked out once for each shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Apgcode;
use super::island::Island;
use crate::objects::{Catalogue, Cell, ListRule, Object, Obstacle, Result, Track, corners, split};

/// The longest period of a ship that is recognised.
const MAX_SHIP_PERIOD: i64 = 32;
/// All is forgotten once the shapes hold about this many cells and rows.
pub(super) const CAPACITY: usize = 1 << 18;
/// What an entry's own allocations count for.
const OVERHEAD: usize = 16;

/// Some cells that recur.
pub(super) struct Periodic {
    pub object: Object,
    pub track: Track,
    /// The corners of the box around all the phases of its first period.
    pub envelope: (Cell, Cell),
    /// The objects that it splits into.
    pub parts: Vec<(Object, Apgcode)>,
}

/// The finest objects that have been met, with their codes. There are far fewer of them than of the islands that they make up.
#[derive(Default)]
pub(super) struct KnownObjects {
    catalogue: Catalogue,
    apgcodes: FxHashMap<Vec<Cell>, Apgcode>,
}

impl KnownObjects {
    pub fn split(&mut self, lists: &ListRule, object: &Object) -> Result<Vec<(Object, Apgcode)>> {
        let parts = split(lists, &mut self.catalogue, object)?;
        let named = |part: Object| {
            if !self.apgcodes.contains_key(&part.orbit.phases[0]) {
                self.apgcodes.insert(part.orbit.phases[0].clone(), part.orbit.apgcode(lists)?.into());
            }
            let apgcode = self.apgcodes[&part.orbit.phases[0]].clone();
            Ok((part, apgcode))
        };
        parts.into_iter().map(named).collect()
    }
}

impl Periodic {
    /// That of some sorted cells, if they have a period of at most `max_period`.
    pub fn of(lists: &ListRule, known: &mut KnownObjects, cells: &[Cell], max_period: i64) -> Result<Option<Rc<Self>>> {
        let Some(object) = Catalogue::default().recognise(lists, cells, max_period)? else { return Ok(None) };
        let ((low, high), parts) = (corners(object.orbit.phases.iter().flatten()), known.split(lists, &object)?);
        let envelope = (low + object.origin, high + object.origin);
        Ok(Some(Rc::new(Self { envelope, track: object.track(0), object, parts })))
    }

    pub fn apgcodes(&self) -> impl Iterator<Item = &Apgcode> {
        self.parts.iter().map(|(_, apgcode)| apgcode)
    }

    pub fn weight(&self) -> usize {
        OVERHEAD + 2 * self.object.orbit.weight()
    }
}

/// Such cells, measured from a corner and from a time.
#[derive(Clone)]
pub(super) struct Placed {
    pub periodic: Rc<Periodic>,
    pub corner: Cell,
    pub time: i64,
}

impl Placed {
    /// Its finest objects, measured from the grid's own corner and from time 0.
    pub fn parts(&self) -> impl Iterator<Item = (Object, &Apgcode)> {
        let place = |object: &Object| object.mapped(|cell| cell + self.corner, self.time);
        self.periodic.parts.iter().map(move |(object, apgcode)| (place(object), apgcode))
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.periodic.object.at(time - self.time).map(|cell| cell + self.corner)
    }
}

#[derive(Default)]
pub(super) struct KnownIslands {
    known: FxHashMap<Box<[u64]>, Option<Rc<Periodic>>>,
    objects: KnownObjects,
    weight: usize,
}

impl KnownIslands {
    /// The ship that an island is, if it is one.
    pub fn ship(&mut self, lists: &ListRule, island: &Island) -> Result<Option<Rc<Periodic>>> {
        let found = match self.known.get(island.shape()) {
            Some(known) => known.clone(),
            None => self.learn(lists, island, MAX_SHIP_PERIOD)?,
        };
        Ok(found.filter(|found| found.object.is_moving()))
    }

    /// An island that is known to recur in place after some time.
    pub fn part(&mut self, lists: &ListRule, island: &Island, period: i64) -> Result<Rc<Periodic>> {
        match self.known.get(island.shape()) {
            Some(Some(known)) => Ok(known.clone()),
            _ => self.learn(lists, island, period)?.ok_or(Obstacle::Unproved),
        }
    }

    fn learn(&mut self, lists: &ListRule, island: &Island, max_period: i64) -> Result<Option<Rc<Periodic>>> {
        if self.weight > CAPACITY {
            *self = Self::default();
        }
        let found = Periodic::of(lists, &mut self.objects, &Vec::from_iter(island.cells()), max_period)?;
        self.weight += OVERHEAD + island.shape().len() + found.as_ref().map_or(0, |found| found.weight());
        self.known.insert(island.shape().into(), found.clone());
        Ok(found)
    }
}
