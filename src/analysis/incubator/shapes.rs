//! What each island is when it runs alone, worked out once for each shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Apgcode;
use crate::analysis::cells::{Cell, ListRule};
use crate::analysis::object::{Catalogue, Object};
use crate::analysis::obstacle::Result;
use crate::analysis::split::split;
use crate::analysis::statistics::corners;
use crate::tiles::Island;

/// The longest period that an island is tried for.
const MAX_PERIOD: i64 = 32;
/// All is forgotten once the shapes hold about so many cells and rows.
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
pub(super) struct Shapes {
    known: FxHashMap<Box<[u64]>, Option<Rc<Periodic>>>,
    weight: usize,
}

impl Shapes {
    pub fn recognise(&mut self, lists: &ListRule, island: &Island) -> Result<Option<Rc<Periodic>>> {
        if let Some(known) = self.known.get(island.shape()) {
            return Ok(known.clone());
        }
        if self.weight > CAPACITY {
            *self = Self::default();
        }
        let found = study(lists, island)?.map(Rc::new);
        self.weight += OVERHEAD + island.shape().len() + found.as_ref().map_or(0, |found| found.object.orbit.weight());
        self.known.insert(island.shape().into(), found.clone());
        Ok(found)
    }
}

fn study(lists: &ListRule, island: &Island) -> Result<Option<Periodic>> {
    let (cells, catalogue) = (Vec::from_iter(island.cells().map(Cell::new)), &mut Catalogue::default());
    let Some(object) = catalogue.recognise(lists, &cells, MAX_PERIOD)? else { return Ok(None) };
    let parts = split(lists, catalogue, &object)?;
    let apgcodes = parts.iter().map(|part| Ok(part.orbit.apgcode(lists)?.into())).collect::<Result<_>>()?;
    let (low, high) = corners(object.orbit.phases.iter().flatten());
    Ok(Some(Periodic { envelope: (low + object.origin, high + object.origin), object, apgcodes }))
}
