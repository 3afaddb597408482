//! Counts and locates the copies of an object.

use num_bigint::BigUint;

use crate::base::{Error, Integer, Natural, Offset, Result, Transform};
use crate::objects::Shape;
use crate::pattern::{Pattern, other_background};
use crate::rule::grid::Topology;
use crate::tree::first_cells;

/// The most copies that are listed.
const MAX_LISTED: usize = 1_000_000;

/// What [`Pattern::find`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The number of copies.
    pub count: Natural,
    /// The first of them, in the reading order of their positions.
    pub first: Vec<Sighting>,
    /// The object's period, if it has one and all its phases were sought.
    pub period: Option<u64>,
}

/// One copy of an object. Where several phases or transforms give the same cells, these are the first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// The left edge of its bounding box.
    pub x: Integer,
    /// The top edge.
    pub y: Integer,
    /// How the object is turned.
    pub transform: Transform,
    /// The generations by which it is advanced before that.
    pub phase: u64,
}

impl Pattern {
    /// Counts the copies of `object`, and lists the first `limit`, which is at most a million.
    ///
    /// A copy is the object in any of the eight orientations and, if it is periodic, in any phase, with every
    /// cell next to it dead. Equal sets of cells count once. A copy may cross the joined edges of a grid. The
    /// object must have the same rule, on any grid or none, and a period of at most 100,000. The search times out
    /// if the object cannot be [identified](crate::Universe::identify).
    ///
    /// ```
    /// use hashlife::{Pattern, Universe};
    ///
    /// let mut gun = Universe::new(Pattern::builtin("gun").unwrap());
    /// gun.advance(&"2^40".parse()?)?;
    /// let gliders = gun.pattern().find(&Pattern::builtin("glider").unwrap(), 10)?;
    /// assert_eq!((gliders.count, gliders.first.len()), (36_650_387_593.into(), 10));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn find(&self, object: &Self, limit: usize) -> Result<Found> {
        self.find_in_phases(object, self.period_of(object)?, limit)
    }

    /// The same for the object's cells as they are, in any orientation. It need not be identified.
    pub fn find_one_phase(&self, object: &Self, limit: usize) -> Result<Found> {
        self.find_in_phases(object, None, limit)
    }

    /// The first half of [`find`](Self::find): the period of an object under this pattern's rule, or `None` if it is
    /// proved to have none.
    pub fn period_of(&self, object: &Self) -> Result<Option<u64>> {
        let period = self.as_studied()?.sought(object)?.period()?;
        if period.is_none() && object.background() != self.background() { Err(other_background()) } else { Ok(period) }
    }

    /// The second half, for an object with that period. With `None`, only its present phase is sought.
    pub fn find_in_phases(&self, object: &Self, period: Option<u64>, limit: usize) -> Result<Found> {
        if limit > MAX_LISTED {
            return Err(Error::too_large(format!("at most {MAX_LISTED} copies are listed")));
        }
        let pattern = self.as_studied()?;
        let object = pattern.sought(object)?;
        let adopted = |phase: Result<(u64, Self)>| {
            let (phase, cells) = phase?;
            Ok((phase, pattern.adopt(&cells)?))
        };
        let background = if period.is_some() { self.background() } else { object.background() };
        let phases = object.phases(period.unwrap_or(1), background)?.map(adopted).collect::<Result<Vec<_>>>()?;
        let joined = pattern.rule().grid().filter(|grid| grid.topology != Topology::Plane);
        pattern.edit(|store| {
            let (mut count, mut shapes, mut corners) = (BigUint::ZERO, Vec::new(), Vec::new());
            for shape in Shape::all(store, pattern.rule(), &phases)? {
                let places = match &joined {
                    Some(grid) => shape.places_on(grid, store, &pattern.state.tree),
                    None => shape.places(store, &pattern.state.tree),
                }?;
                count += places.population(store);
                shapes.push((shape.transform, shape.phase));
                corners.push(places);
            }
            let sighting = |(Offset { x, y }, shape): (Offset, usize)| {
                let (transform, phase) = shapes[shape];
                Sighting { x: Integer(x), y: Integer(y), transform, phase }
            };
            let first = first_cells(store, &corners, limit)?.into_iter().map(sighting).collect();
            Ok(Found { count: Natural(count), first, period })
        })
    }

    /// The cells to look for, which have no marks unless this pattern has. It refuses a search that cannot be made.
    fn sought(&self, object: &Self) -> Result<Self> {
        let object = if self.rule().suffix().is_some() { object.clone() } else { object.live_cells()?.as_studied()? };
        let (ours, theirs) = (self.rule().unbounded(), object.rule().unbounded());
        if !ours.extends(&theirs) {
            ours.check_same(&theirs)?;
        }
        if object.state.tree.is_empty() {
            return Err(Error::invalid("the object has no live cells"));
        }
        Ok(Self { control: self.control.clone(), ..object.copied_under(ours)? })
    }
}
