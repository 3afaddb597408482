//! Counts objects by their apgcodes and names, as a census does.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cell_list::Cell;
use super::list_rule::ListRule;
use super::motion::Motion;
use super::names;
use super::object::{Catalogue, Object, Orbit};
use super::obstacle::Result;
use super::split::split;
use crate::base::{Natural, Offset};
use crate::rule::Rule;

/// Some objects of one kind.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let ash = Universe::new(Pattern::builtin("r-pentomino").unwrap()).identify(&Control::new())?;
/// let blocks = &ash.census.unwrap()[0];
/// assert_eq!((blocks.apgcode.as_str(), blocks.name, blocks.count.to_u64()), ("xs4_33", Some("block"), Some(8)));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objects {
    /// Their name on Catagolue.
    pub apgcode: String,
    /// Their common name, if the rule is Life and they have one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: Natural,
    /// Their own period and displacement. A census leaves it out, and counts all directions together.
    pub motion: Option<Motion>,
}

pub(crate) fn offset(shift: Cell) -> Offset {
    Offset::new(shift.x, shift.y)
}

/// Counts by apgcode, and perhaps by motion.
pub(crate) type Counts = BTreeMap<(String, Option<Motion>), u64>;

/// Splits objects as a census does, and counts them by apgcode, and by motion if that is wanted.
pub(crate) fn tally(
    lists: &ListRule,
    catalogue: &mut Catalogue,
    objects: &[Object],
    by_motion: bool,
) -> Result<Counts> {
    // Equal shapes share an orbit, so each is split and named once.
    let mut shapes = FxHashMap::<*const Orbit, (&Object, u64)>::default();
    objects.iter().for_each(|object| shapes.entry(Rc::as_ptr(&object.orbit)).or_insert((object, 0)).1 += 1);
    let (mut counts, plane) = (BTreeMap::new(), &ListRule { walls: None, ..lists.clone() });
    for (object, copies) in shapes.into_values() {
        // One that leans on a wall is counted whole, since its parts would have to be turned to be told apart.
        let leans = lists.walls.is_some() && !object.orbit.runs_under(plane)?;
        for Object { orbit, .. } in if leans { vec![object.clone()] } else { split(plane, catalogue, object)? } {
            let motion = by_motion.then(|| Motion::of_cells(orbit.period(), orbit.shift));
            *counts.entry((orbit.apgcode(lists)?, motion)).or_insert(0) += copies;
        }
    }
    Ok(counts)
}

pub(crate) fn common_name(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    names::name(apgcode).filter(|_| rule.unbounded().is_life())
}

pub(crate) fn named(rule: &Rule, counts: Counts) -> Vec<Objects> {
    let entry = |((apgcode, motion), count): ((String, _), u64)| Objects {
        name: common_name(rule, &apgcode),
        apgcode,
        count: count.into(),
        motion,
    };
    let mut entries: Vec<_> = counts.into_iter().map(entry).collect();
    entries.sort_by(|a, b| b.count.cmp(&a.count));
    entries
}
