//! What each island is when it runs alone, worked out once for each shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Apgcode;
use super::island::Island;
use crate::objects::{Catalogue, Cell, ListRule, Object, Obstacle, Result, corners, split};

/// The longest period of a ship that is recognised.
const MAX_SHIP_PERIOD: i64 = 32;
/// All is forgotten once the shapes hold about this many cells and rows.
const CAPACITY: usize = 1 << 19;
/// What an entry's own allocations count for.
const OVERHEAD: usize = 16;

/// An island that recurs. Its cells are measured from the island's corner.
pub(super) struct Periodic {
    pub object: Object,
    /// The corners of the box around all the phases of its first period.
    pub envelope: (Cell, Cell),
    /// The objects that it splits into.
    pub apgcodes: Vec<Apgcode>,
}

#[derive(Default)]
pub(super) struct KnownIslands {
    known: FxHashMap<Box<[u64]>, Option<Rc<Periodic>>>,
    weight: usize,
}

impl KnownIslands {
    /// The ship that an island is, if it is one.
    pub fn ship(&mut self, lists: &ListRule, island: &Island) -> Result<Option<Rc<Periodic>>> {
        let found = match self.known.get(island.shape()) {
            Some(known) => known.clone(),
            None => self.learn(lists, island, MAX_SHIP_PERIOD)?,
        };
        Ok(found.filter(|found| found.object.orbit.shift != Cell::default()))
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
        let found = study(lists, island, max_period)?.map(Rc::new);
        self.weight += OVERHEAD + island.shape().len() + found.as_ref().map_or(0, |found| found.object.orbit.weight());
        self.known.insert(island.shape().into(), found.clone());
        Ok(found)
    }
}

fn study(lists: &ListRule, island: &Island, max_period: i64) -> Result<Option<Periodic>> {
    let (cells, catalogue) = (Vec::from_iter(island.cells().map(Cell::new)), &mut Catalogue::default());
    let Some(object) = catalogue.recognise(lists, &cells, max_period)? else { return Ok(None) };
    let parts = split(lists, catalogue, &object)?;
    let apgcodes = parts.iter().map(|part| Ok(part.orbit.apgcode(lists)?.into())).collect::<Result<_>>()?;
    let (low, high) = corners(object.orbit.phases.iter().flatten());
    Ok(Some(Periodic { envelope: (low + object.origin, high + object.origin), object, apgcodes }))
}
