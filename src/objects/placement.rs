//! Lists a pattern's objects, each with its place, orientation and phase.

use std::collections::hash_map::Entry;
use std::fmt;

use rustc_hash::FxHashMap;

use super::cell_list::{Cell, shifted};
use super::count::{Counts, Objects, common_name, named, offset};
use super::interactions::Interaction;
use super::list_rule::ListRule;
use super::motion::Motion;
use super::object::{Catalogue, Object, Orbit};
use super::obstacle::Obstacle;
use super::orientation::Orientation;
use super::periodic_parts::{Part, periodic_parts};
use super::split::split;
use super::statistics::corners;
use crate::base::digits::{counted, grouped};
use crate::base::{Error, Integer, Offset, Result, Transform};
use crate::pattern::Pattern;
use crate::rule::{Parity, Rule};
use crate::tree::Canvas;

/// An object at a place. Its cells are those of its apgcode, advanced by `phase`, turned, and put at (`x`, `y`).
/// It displays as `the block at (0, 0)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Its name on Catagolue. One that is too large for a code has the likes of `ov_p40894`, as there.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// The left edge of its bounding box.
    pub x: Integer,
    /// The top edge.
    pub y: Integer,
    /// There is none for a turn that only a hexagonal or triangular grid has, or if it is too large for a code.
    pub orientation: Option<Transform>,
    /// It is less than the period.
    pub phase: u64,
    /// Its period and displacement.
    pub motion: Motion,
}

/// What [`Pattern::objects`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectList {
    /// In the reading order of their boxes.
    pub objects: Vec<PlacedObject>,
    /// Their numbers by apgcode, the commonest first.
    pub census: Vec<Objects>,
    /// The cells that belong to none of them.
    pub left_over: Pattern,
}

/// Two objects that would have met, had a pattern been run backwards. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encounter {
    /// The two, as they are now.
    pub objects: [PlacedObject; 2],
    /// How many generations ago they would last have acted on each other.
    pub generations: u64,
}

impl Encounter {
    pub(crate) fn of(
        interaction: Interaction,
        objects: &[Object],
        rule: &Rule,
        listed: &Listed,
    ) -> Result<Self, Obstacle> {
        let [a, b] =
            interaction.pair.map(|place| PlacedObject::of(&objects[place], 0, rule, &listed.lists, &listed.origin));
        let mut objects = [a?, b?];
        objects.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        Ok(Self { objects, generations: interaction.time.unsigned_abs() })
    }
}

impl fmt::Display for Encounter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = &self.objects;
        write!(f, "{a} and {b} would have met {} earlier", counted(self.generations, "generation"))
    }
}

impl fmt::Display for PlacedObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} at ({}, {})", self.name.unwrap_or(&self.apgcode), grouped(&self.x), grouped(&self.y))
    }
}

impl PlacedObject {
    /// An object as it is at a time, where lists are measured from `origin`.
    pub(crate) fn of(
        object: &Object,
        time: i64,
        rule: &Rule,
        lists: &ListRule,
        origin: &Offset,
    ) -> Result<Self, Obstacle> {
        let cells = Vec::from_iter(object.at(time));
        let uncoded = Self::uncoded(&cells, (object.orbit.period(), object.orbit.shift)).shifted(origin);
        let (apgcode, pose) = match object.orbit.apgcode_and_pose(lists) {
            Err(Obstacle::TooLarge) => return Ok(uncoded),
            coded => coded?,
        };
        let undoes_pose = |transform: &Transform| Orientation::Square(transform.symmetry()).undoes(pose.orientation);
        Ok(Self {
            name: common_name(rule, &apgcode),
            apgcode,
            orientation: Transform::ALL.into_iter().find(undoes_pose),
            phase: (time - pose.time).rem_euclid(object.orbit.period()).unsigned_abs(),
            ..uncoded
        })
    }

    fn uncoded(cells: &[Cell], (period, shift): (i64, Cell)) -> Self {
        let apgcode = match period {
            _ if shift != Cell::default() => format!("ov_q{period}"),
            1 => format!("ov_s{}", cells.len()),
            _ => format!("ov_p{period}"),
        };
        let (Cell { x, y, .. }, motion) = (corners(cells).0, Motion::of_cells(period, shift));
        Self { apgcode, name: None, x: x.into(), y: y.into(), orientation: None, phase: 0, motion }
    }

    fn shifted(self, by: &Offset) -> Self {
        Self { x: Integer(self.x.0 + &by.x), y: Integer(self.y.0 + &by.y), ..self }
    }
}

/// A pattern as a list, with the means to run that.
pub(crate) struct Listed {
    pub lists: ListRule,
    /// The point from which the cells are measured.
    pub origin: Offset,
    pub cells: Vec<Cell>,
}

impl Pattern {
    /// Its objects, split as a census splits them. Each is periodic alone, and they may be going to collide. Periods of up to 65,536
    /// are sought, in a two-state, Generations or Larger than Life rule on the plane.
    ///
    /// ```
    /// let found = "2o$2o5$5bo$6bo$4b3o3$o!".parse::<hashlife::Pattern>()?.objects()?;
    /// assert_eq!(Vec::from_iter(found.objects.iter().map(ToString::to_string)), ["the block at (0, 0)", "the glider at (4, 6)"]);
    /// assert_eq!(found.left_over.population(), 1.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn objects(&self) -> Result<ObjectList> {
        let pattern = self.as_studied()?;
        let Listed { lists, origin, cells } = &pattern.listed()?;
        let catalogue = &mut Catalogue::default();
        let (parts, rest) = periodic_parts(lists, catalogue, cells)?;
        let (mut by_shape, mut objects) = (FxHashMap::default(), Vec::new());
        for (done, part) in parts.iter().enumerate() {
            lists.control.report_fraction(done as f64 / parts.len() as f64);
            let place = lists.allowed_part(part.cells[0].offset_from(Cell::default()));
            let shape = Part { cells: shifted(&part.cells, place * -1).collect(), ..*part };
            let found = match by_shape.entry(shape.cells.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(objects_of_part(&shape, pattern.rule(), lists, catalogue)?),
            };
            objects.extend(found.iter().map(|object| object.clone().shifted(&origin.plus(&offset(place)))));
        }
        objects.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        let mut counts = Counts::new();
        objects.iter().for_each(|object| *counts.entry((object.apgcode.clone(), None)).or_default() += 1);
        Ok(ObjectList { objects, census: named(pattern.rule(), counts), left_over: pattern.with_cells(origin, &rest)? })
    }

    /// The whole pattern as one object, if it recurs within `max_period` generations and has an apgcode. For a small
    /// pattern that takes microseconds.
    ///
    /// ```
    /// let glider = hashlife::Pattern::builtin("glider").unwrap();
    /// assert_eq!(glider.as_object(4)?.unwrap().apgcode, "xq4_153");
    /// assert_eq!(glider.as_object(3)?, None);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn as_object(&self, max_period: u16) -> Result<Option<PlacedObject>> {
        let pattern = self.as_studied()?;
        let Ok(Listed { lists, origin, cells }) = &pattern.listed() else { return Ok(None) };
        let object = Catalogue::default().recognise(lists, cells, max_period.into())?;
        let placed = object.map(|object| PlacedObject::of(&object, 0, pattern.rule(), lists, origin)).transpose()?;
        Ok(placed.filter(|placed| placed.apgcode.starts_with('x')))
    }

    /// The code of its present cells in extended Wechsler format: the part of an apgcode that follows the prefix, in the
    /// orientation that makes it least. It fails for a pattern that is over 10,000 cells across.
    ///
    /// ```
    /// assert_eq!(hashlife::Pattern::builtin("r-pentomino").unwrap().wechsler()?, "172");
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn wechsler(&self) -> Result<String> {
        let Listed { lists, cells, .. } = self.as_studied()?.listed()?;
        if cells.is_empty() {
            return Ok("0".to_owned());
        }
        let one_phase = Orbit { phases: vec![cells], shift: Cell::default() };
        let code =
            one_phase.apgcode(&ListRule { parity: Parity::Even, ..lists }).map_err(|obstacle| match obstacle {
                Obstacle::TooLarge => Error::too_large("only a pattern of at most 10,000 cells a side has a code"),
                obstacle => obstacle.into(),
            })?;
        Ok(code.split_once('_').map_or("", |(_, cells)| cells).to_owned())
    }

    /// It fails unless the rule has objects, and the cells fit in a list.
    pub(crate) fn listed(&self) -> Result<Listed> {
        let rule = self.rule();
        if !rule.has_objects() || rule.grid().is_some() {
            return Err(Error::invalid(format!(
                "objects are told apart only in two-state, Generations and Larger than Life rules on the unbounded plane, \
                 and the rule is {rule}"
            )));
        }
        let (lists, origin) = ListRule::for_pattern(self);
        let cells = self.state.tree.list(&self.store(), &origin, lists.max_cells, Cell::in_state);
        let too_large = || {
            let most = grouped(lists.max_cells);
            Error::too_large(format!(
                "objects are told apart only among at most {most} cells, within 2^60 of each other"
            ))
        };
        Ok(Listed { cells: cells.ok_or_else(too_large)?, lists: ListRule { control: self.control(), ..lists }, origin })
    }

    /// A pattern of its rule and generation, with some other cells.
    pub(crate) fn with_cells(&self, origin: &Offset, cells: &[Cell]) -> Result<Self> {
        self.built(|store, _| {
            store.retrying(|store| Canvas::of_states(store, origin, cells.iter().map(|cell| cell.parts())))
        })
    }
}

fn objects_of_part(
    part: &Part,
    rule: &Rule,
    lists: &ListRule,
    catalogue: &mut Catalogue,
) -> Result<Vec<PlacedObject>, Obstacle> {
    let Some(whole) = part.object(lists, catalogue)? else {
        return Ok(vec![PlacedObject::uncoded(&part.cells, part.least_period(lists)?)]);
    };
    let objects = match split(lists, catalogue, &whole) {
        Err(Obstacle::TooLarge) => vec![whole],
        objects => objects?,
    };
    objects.iter().map(|object| PlacedObject::of(object, 0, rule, lists, &Offset::default())).collect()
}
