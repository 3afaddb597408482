//! What an engine does when it runs alone, proved once for each shape in any orientation.

use rustc_hash::FxHashMap;

use super::known_islands::{CAPACITY, KnownObjects};
use super::{Apgcode, fallback};
use crate::base::Stop;
use crate::objects::{Cell, ListRule, Motion, Object, Orientation, Result, Stream, Track, corners, sorted};
use crate::rule::Rule;
use crate::study::identify::Kind;
use crate::study::identify::emitter::{Emitter, prove_alone};
use crate::study::identify::subject::Subject;

/// Some cells that are proved to become an engine, its output and some debris. All times count from those cells' own.
#[derive(Clone)]
pub(super) struct LoneEngine {
    pub kind: Kind,
    /// Its least period, and its shift in that.
    motion: (i64, Cell),
    /// Its own code, and those of any objects that keep pace with it and are no part of it.
    pub apgcodes: Vec<Apgcode>,
    /// From this time on, every cell lies within `track` or is one of these objects.
    pub start: i64,
    pub track: Track,
    pub debris: Vec<(Object, Apgcode)>,
    /// The first batch of output, which is born a period of the `stream` after the start.
    pub batch: Vec<Object>,
    pub stream: Stream,
}

impl LoneEngine {
    fn of(subject: &mut Subject<'_>, emitter: &Emitter) -> Result<Self> {
        let (lists, parts) = (&subject.lists.clone(), &emitter.parts);
        let split = |objects: &[Object], delay: i64| -> Result<Vec<_>> {
            let each =
                objects.iter().map(|object| KnownObjects::default().split(lists, &object.mapped(|cell| cell, delay)));
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        };
        let (mut track, mut cells) = (Track::new(parts.shift, parts.period), parts.engine.clone());
        for time in parts.time..parts.time + parts.period {
            cells.iter().for_each(|&cell| track.include(cell, time));
            cells = lists.step(&cells, time)?;
        }
        let (apgcode, bystanders) = emitter.apgcode_and_bystanders(subject)?;
        let bystanders = split(&bystanders, 0)?.into_iter().map(|(_, apgcode)| apgcode);
        Ok(Self {
            kind: emitter.kind(),
            motion: (emitter.period, emitter.shift),
            apgcodes: bystanders.chain([apgcode.into()]).collect(),
            start: parts.time,
            track,
            debris: split(&parts.debris, parts.time)?,
            batch: split(&parts.batch, parts.time + parts.period)?.into_iter().map(|(object, _)| object).collect(),
            stream: Stream { shift: parts.shift, period: parts.period },
        })
    }

    pub fn motion(&self) -> Motion {
        Motion::of_cells(self.motion.0, self.motion.1)
    }

    /// The same, displaced and then turned.
    fn placed(&self, offset: Cell, orientation: Orientation) -> Self {
        let place = |object: &Object| object.mapped(|cell| orientation.apply(cell + offset), 0);
        Self {
            motion: (self.motion.0, orientation.apply(self.motion.1)),
            apgcodes: self.apgcodes.clone(),
            track: self.track.moved(offset, 0).turned(orientation),
            debris: self.debris.iter().map(|(object, apgcode)| (place(object), apgcode.clone())).collect(),
            batch: self.batch.iter().map(place).collect(),
            stream: Stream { shift: orientation.apply(self.stream.shift), ..self.stream },
            ..*self
        }
    }

    fn weight(&self) -> usize {
        self.debris.iter().map(|(object, _)| object).chain(&self.batch).map(|object| object.orbit.weight()).sum()
    }
}

/// Some cells measured from the corner of their box, and that corner.
fn from_corner(cells: Vec<Cell>) -> (Vec<Cell>, Cell) {
    let (corner, _) = corners(&cells);
    (sorted(cells.into_iter().map(|cell| cell - corner)), corner)
}

#[derive(Default)]
pub(super) struct KnownEngines {
    known: FxHashMap<Vec<Cell>, LoneEngine>,
    weight: usize,
}

impl KnownEngines {
    /// The engine that some cells are, if it has been met before.
    pub fn recall(&self, lists: &ListRule, cells: &[Cell]) -> Option<LoneEngine> {
        lists.orientations.iter().find_map(|&orientation| {
            let (shape, corner) = from_corner(cells.iter().map(|&cell| orientation.apply(cell)).collect());
            let back = lists.orientations.iter().find(|other| other.undoes(orientation))?;
            Some(self.known.get(&shape)?.placed(corner, *back))
        })
    }

    /// The engine that they are proved to be, with a period that is a small multiple of `lag` or divides that.
    pub fn learn(
        &mut self,
        rule: &Rule,
        lists: &ListRule,
        cells: &[Cell],
        lag: i64,
    ) -> Result<Option<LoneEngine>, Stop> {
        let (shape, _) = from_corner(cells.to_vec());
        let found = fallback::study(rule, &shape, &lists.control, |subject| {
            let emitter = prove_alone(subject, lag)?;
            LoneEngine::of(subject, &emitter)
        })?;
        let Some(engine) = found else { return Ok(None) };
        if self.weight > CAPACITY {
            *self = Self::default();
        }
        self.weight += shape.len() + engine.weight();
        self.known.insert(shape, engine);
        Ok(self.recall(lists, cells))
    }
}
