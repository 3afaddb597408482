//! Lists a pattern's objects, each with its place, orientation and phase.

use super::cell_list::{Cell, sorted};
use super::count::{common_name, offset};
use super::list_rule::ListRule;
use super::motion::Motion;
use super::object::{Catalogue, Object};
use super::obstacle::Obstacle;
use super::orientation::Orientation;
use super::separate::{Separation, separate};
use super::split::split;
use super::statistics::corners;
use crate::base::{Error, Integer, Offset, Result, Transform};
use crate::pattern::Pattern;

/// The generations over which cells are traced, in one try after another. Objects may have periods twice as long.
const WINDOWS: [i64; 3] = [32, 128, 512];

/// One of [`Pattern::objects`]. Its cells are those of its apgcode, advanced by `phase`, turned, and put at (`x`, `y`).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Its name on Catagolue.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// The left edge of its bounding box.
    pub x: Integer,
    /// The top edge.
    pub y: Integer,
    /// There is none for a turn that only a hexagonal grid has.
    pub orientation: Option<Transform>,
    /// It is less than the period.
    pub phase: u64,
    /// Its period and displacement.
    pub motion: Motion,
}

impl Pattern {
    /// Its objects in the reading order of their boxes, split as a census splits them. It fails unless the pattern is in
    /// a two-state, Generations or Larger than Life rule on the plane, and is made of objects that never meet, with periods of up to 1,024.
    pub fn objects(&self) -> Result<Vec<PlacedObject>> {
        let pattern = self.as_studied()?;
        if !pattern.rule().has_objects() || pattern.rule().grid().is_some() {
            return Err(Error::invalid(
                "objects are listed only in two-state, Generations and Larger than Life rules on the unbounded plane",
            ));
        }
        let mut objects = pattern.placed_objects().map_err(|obstacle| match obstacle {
            Obstacle::Stopped(stop) => stop.into(),
            Obstacle::TooLarge => {
                Error::too_large("the pattern has too many cells to list its objects, or they lie too far apart")
            }
            _ => Error::invalid("the pattern is not made of periodic objects that never meet"),
        })?;
        objects.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        Ok(objects)
    }

    fn placed_objects(&self) -> Result<Vec<PlacedObject>, Obstacle> {
        let (lists, origin) = ListRule::for_pattern(self);
        let lists = &ListRule { control: self.control(), ..lists };
        let cells =
            self.state.tree.list(&self.store(), &origin, lists.max_cells, Cell::in_state).ok_or(Obstacle::TooLarge)?;
        let catalogue = &mut Catalogue::default();
        for window in WINDOWS {
            let Separation::Ash(ash) = separate(lists, catalogue, cells.clone(), 0, window)? else { continue };
            // The pattern may have become these objects only during the window.
            if sorted(ash.objects.iter().flat_map(|object| object.at(-window))) != cells {
                break;
            }
            let parts =
                ash.objects.iter().map(|object| split(lists, catalogue, object)).collect::<Result<Vec<_>, _>>()?;
            return parts.iter().flatten().map(|part| self.place(part, lists, &origin, -window)).collect();
        }
        Err(Obstacle::Unproved)
    }

    /// `time` is the object's own, at the pattern's generation.
    fn place(&self, object: &Object, lists: &ListRule, origin: &Offset, time: i64) -> Result<PlacedObject, Obstacle> {
        let (apgcode, pose) = object.orbit.apgcode_and_pose(lists)?;
        let corner = origin.plus(&offset(corners(&Vec::from_iter(object.at(time))).0));
        let undoes_pose = |transform: &Transform| Orientation::Square(transform.symmetry()).undoes(pose.orientation);
        Ok(PlacedObject {
            name: common_name(self.rule(), &apgcode),
            apgcode,
            x: Integer(corner.x),
            y: Integer(corner.y),
            orientation: Transform::ALL.into_iter().find(undoes_pose),
            phase: (time - pose.time).rem_euclid(object.orbit.period()).unsigned_abs(),
            motion: Motion::of_cells(object.orbit.period(), object.orbit.shift),
        })
    }
}
