//! The ways in which ships can hit things, and what comes of each.
//!
//! Two collisions are the same if, in the last generation before their objects act on each other, one is a turned and shifted
//! copy of the other. [`pairs`] lists those of two objects, and [`third_glider`] adds one more to those of two gliders.

mod pairs;
mod third_glider;

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::identify::Analysis;
use super::runner::{Apgcode, Fate, SoupRunner};
use crate::base::digits::counted;
use crate::base::{Control, Error, Natural, Offset, Result};
use crate::objects::{
    Catalogue, Cell, EVER, ListRule, Listed, Object, cells_at, corners, first_interaction, meetings, shifted, sorted,
    tally,
};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::rule::{Parity, Rule};

/// The longest period of an object that takes part or is made.
const MAX_PERIOD: i64 = 4096;
/// The generations that the census's runner gives a collision, and the time that `identify` then has.
const GENERATIONS: u64 = 1 << 17;
const TIME_TO_IDENTIFY: Duration = Duration::from_secs(1);
/// A collision is given this many generations before the boxes of its objects come near each other.
const RUN_UP: i64 = 4;
const MOST_GLIDERS: u32 = 3;

/// One way in which some objects can meet.
///
/// ```
/// use hashlife::Pattern;
///
/// let glider = Pattern::builtin("glider").unwrap();
/// assert_eq!(glider.collisions(&glider, None)?.len(), 71);
/// let best = &Pattern::from_name("xs8_6996", &Default::default()).unwrap()?.glider_syntheses(2)?[0];
/// assert_eq!((best.ships, best.analysis.name), (2, Some("pond")));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// The objects at generation 0, a little before they meet.
    pub pattern: Pattern,
    /// How many of them are ships.
    pub ships: usize,
    /// The last generation in which each is as it would be alone.
    pub contact: u64,
    /// What [`Universe::identify`] says of the pattern, given a second.
    pub analysis: Analysis,
}

impl Collision {
    /// The generations from the contact until it has settled, if it is known to.
    pub fn duration(&self) -> Option<Natural> {
        self.analysis.lifespan.as_ref().map(|lifespan| lifespan.checked_sub(&self.contact.into()).unwrap_or_default())
    }
}

/// What a collision is to leave.
#[derive(Default)]
struct Product {
    /// There is none for an empty product.
    apgcode: Option<String>,
    /// Those of its finest objects, sorted.
    parts: Vec<Apgcode>,
}

impl Product {
    fn of(pattern: &Pattern) -> Result<Self> {
        if pattern.is_empty() {
            return Ok(Self::default());
        }
        let (lists, object) = &pattern.as_one_object("the product")?;
        let counts = tally(lists, &mut Catalogue::default(), std::slice::from_ref(object), false)?;
        let parts =
            counts.into_iter().flat_map(|((apgcode, _), count)| std::iter::repeat_n(apgcode.into(), count as usize));
        Ok(Self { apgcode: Some(object.orbit.apgcode(lists)?), parts: parts.collect() })
    }

    /// Whether some cells, at an even time, leave its objects and no others. They may yet lie differently.
    fn may_come_of(&self, cells: &[Cell], runner: &mut SoupRunner) -> Result<bool> {
        let Fate::Settles { mut objects, .. } = runner.fate(cells)? else { return Ok(false) };
        objects.sort_unstable();
        Ok(objects == self.parts)
    }
}

impl Pattern {
    /// Every distinct way in which this ship can hit an object, up to symmetry and the passing of time, the quickest to settle
    /// first. With a `product`, only those that leave exactly that. Each of the three must be periodic from the start.
    pub fn collisions(&self, object: &Self, product: Option<&Self>) -> Result<Vec<Collision>> {
        let pattern = self.as_studied()?;
        let (lists, ship) = pattern.as_one_object("the ship")?;
        if !ship.is_moving() {
            let period = ship.orbit.period();
            return Err(Error::invalid(format!("the ship does not move: it recurs in place, with period {period}")));
        }
        let in_same_rule = |other: &Self| {
            let other = other.as_studied()?.with_control(pattern.control());
            pattern.rule().check_same(other.rule()).map(|()| other)
        };
        let product = product.map(|product| Product::of(&in_same_rule(product)?)).transpose()?;
        let pairs = pairs::all(&lists, &ship, &in_same_rule(object)?.as_one_object("the object")?.1)?;
        pattern.identified(&lists, pairs, product.as_ref())
    }

    /// The collisions of as few gliders as will leave exactly this pattern, and of at most `most`, the quickest to settle
    /// first. `most` is 2 or 3, and three take about a minute of one core. There are none if those do not make it.
    pub fn glider_syntheses(&self, most: u32) -> Result<Vec<Collision>> {
        if !(2..=MOST_GLIDERS).contains(&most) {
            return Err(Error::too_large(format!(
                "syntheses are sought with 2 or {MOST_GLIDERS} gliders, and not {most}"
            )));
        }
        let pattern = self.as_studied()?;
        let (product, lists) = (Product::of(&pattern)?, ListRule { parity: Parity::Even, ..pattern.listed()?.lists });
        let no_glider = || Error::invalid(format!("the glider does not work in {}", pattern.rule()));
        let glider = third_glider::glider(&lists)?.ok_or_else(no_glider)?;
        let of_two = pattern.identified(&lists, pairs::all(&lists, &glider, &glider)?, Some(&product))?;
        if most == 2 || !of_two.is_empty() {
            return Ok(of_two);
        }
        let threads = pattern.space.resources().workers();
        pattern.identified(&lists, third_glider::search(pattern.rule(), &lists, &product, threads)?, Some(&product))
    }

    /// The whole as an object whose time 0 is on a dead background. `what` names it in an error.
    fn as_one_object(&self, what: &str) -> Result<(ListRule, Object)> {
        let Listed { lists, cells, .. } = self.listed()?;
        let not_periodic = || {
            let cells = counted(cells.len(), "cell");
            Error::invalid(format!(
                "{what} is not periodic: it has {cells}, and is not back within {MAX_PERIOD} generations"
            ))
        };
        let object = Catalogue::default().recognise(&lists, &cells, MAX_PERIOD)?.ok_or_else(not_periodic)?;
        Ok((ListRule { parity: Parity::Even, ..lists.clone() }, object.delayed(i64::from(lists.parity == Parity::Odd))))
    }

    /// The distinct collisions of some sets of objects, each with its analysis, and in order.
    fn identified(&self, lists: &ListRule, all: Vec<Vec<Object>>, product: Option<&Product>) -> Result<Vec<Collision>> {
        let (control, mut seen, mut collisions) = (&lists.control, FxHashSet::default(), Vec::new());
        let mut runner = product.map(|product| (product, runner(self.rule(), control)));
        for (done, objects) in all.iter().enumerate() {
            control.report_fraction(done as f64 / all.len() as f64);
            let Some(contact) = first_interaction(lists, objects, EVER)? else { continue };
            let start = start_time(lists, objects)?;
            let cells = cells_at(objects, start);
            if !seen.insert(standard_form(lists, objects, contact.time))
                || !runner.as_mut().map_or(Ok(true), |(product, runner)| product.may_come_of(&cells, runner))?
            {
                continue;
            }
            let corner = lists.allowed_part(corners(&cells).0);
            let mut pattern = self.with_cells(&Offset::new(-corner.x, -corner.y), &cells)?;
            pattern.state.generation = 0u8.into();
            let analysis = Universe::new(pattern.clone()).identify(&control.with_timeout(TIME_TO_IDENTIFY).muted())?;
            control.check()?;
            if product.is_none_or(|product| analysis.proved && analysis.apgcode == product.apgcode) {
                let ships = objects.iter().filter(|object| object.is_moving()).count();
                collisions.push(Collision { pattern, ships, contact: contact.time.abs_diff(start), analysis });
            }
        }
        collisions
            .sort_by_cached_key(|collision| (collision.duration().is_none(), collision.duration(), collision.contact));
        Ok(collisions)
    }
}

fn runner(rule: &Rule, control: &Control) -> SoupRunner {
    SoupRunner::new(rule, GENERATIONS, 1, control)
}

/// An even time, a little before the boxes of any two objects come near each other.
fn start_time(lists: &ListRule, objects: &[Object]) -> Result<i64> {
    let tracks = Vec::from_iter(objects.iter().map(|object| object.track(0)));
    let starts = meetings(lists, &tracks)?.into_iter().filter_map(|meeting| i64::try_from(*meeting.times.start()).ok());
    Ok((starts.min().unwrap_or(0) - RUN_UP) & !1)
}

/// What all turned and shifted copies of some objects at a time have in common.
fn standard_form(lists: &ListRule, objects: &[Object], time: i64) -> (bool, Option<Vec<Cell>>) {
    let cells = cells_at(objects, time);
    let images = lists.orientations.iter().map(|orientation| sorted(cells.iter().map(|&cell| orientation.apply(cell))));
    let from_first = |image: Vec<Cell>| shifted(&image, lists.allowed_part(image[0]) * -1).collect();
    (lists.can_recur_after(time), images.map(from_first).min())
}
