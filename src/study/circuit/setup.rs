//! Tells a circuit from its input, and checks that it is one.

use num_integer::Integer;

use crate::base::digits::{counted, grouped};
use crate::base::{Error, Rect, Result};
use crate::objects::{
    Ash, Catalogue, Cell, MAX_TIME, Object, Obstacle, PlacedObject, Track, cells_at, differing, islands, offset,
    sorted, translation,
};
use crate::study::identify::ash::AshSearch;
use crate::study::identify::subject::Subject;
use crate::study::synthesis;
use crate::tree::State;

/// The longest period of a ship that is found with no rectangle.
const MAX_SHIP_PERIOD: i64 = 16;
/// A ship that will pass within this many times the rule's radius of a cell is on its way in.
const REACH: i64 = 8;
/// The generations in which a circuit must settle, with its input or without.
const LONGEST_RUN: i64 = 1 << 22;
/// Fewer cells than this that die out mark no output.
const SMALLEST_GHOST: usize = 5;

pub(super) enum Input {
    /// A later input is the same ships, further back.
    Ships(Vec<Object>),
    /// A later input is the same cells, put there at a later time.
    Cells(Vec<Cell>),
}

/// All its times count from `start`.
pub(super) struct Circuit {
    /// The even time at which the input is about to reach it.
    pub start: i64,
    /// The still lifes and oscillators, which never act on each other.
    pub objects: Vec<Object>,
    pub input: Input,
    /// The marks of outputs.
    pub ghosts: Vec<Vec<Cell>>,
}

/// What a state becomes. `what` names it in an error.
pub(super) fn settle(subject: &mut Subject<'_>, state: &State, what: &str) -> Result<Ash> {
    let mut search = AshSearch::starting_at(state, (subject.time(state) + 1) & !1);
    while search.next_time() <= LONGEST_RUN {
        match search.attempt(subject) {
            Ok(Some(ash)) => return Ok(ash),
            Ok(None) => {}
            Err(stop @ Obstacle::Stopped(_)) => return Err(stop.into()),
            Err(_) => break,
        }
    }
    let (cells, time) = (counted(subject.population(search.state()), "cell"), grouped(subject.time(search.state())));
    Err(Error::invalid(format!(
        "{what} does not settle into periodic objects: after {time} generations it has {cells}"
    )))
}

/// The ships among some cells. The first is the input: the only one that is on its way in, or the foremost of a stream of
/// copies. The others are those copies, and any that are leaving.
fn ships_by_arrival(subject: &Subject<'_>, cells: &[Cell]) -> Result<Vec<Object>> {
    let (lists, catalogue, mut ships) = (&subject.lists, &mut Catalogue::default(), Vec::new());
    for island in islands(cells, 2 * lists.compiled.radius) {
        ships.extend(
            catalogue.objects_of_island(lists, island, MAX_SHIP_PERIOD)?.0.into_iter().filter(Object::is_moving),
        );
    }
    let rest = Vec::from_iter(differing(cells, &cells_at(&ships, 0)));
    let is_coming = |ship: &Object| {
        let track = ship.track(0).widened(REACH * lists.compiled.radius);
        let meets = |&cell: &Cell| track.meeting(&Track::of_box((cell, cell)), lists.compiled.radius);
        rest.iter().filter_map(meets).any(|times| times.start().midpoint(*times.end()) > 0)
    };
    let (mut coming, leaving): (Vec<_>, Vec<_>) =
        ships.iter().cloned().partition(|ship| ships.len() == 1 || is_coming(ship));
    if let Some(first) = coming.iter().position(|first| coming.iter().all(|ship| follows(ship, first))) {
        coming.swap(0, first);
        return Ok([coming, leaving].concat());
    }
    let named = |ship| Ok(PlacedObject::of(ship, 0, subject.rule, lists, &subject.origin)?.to_string());
    let found = match (&coming[..], ships.len()) {
        ([], 0) => format!("there is no ship among its {}", counted(cells.len(), "cell")),
        ([], all) => format!("none of its {} is heading for anything that stays in place", counted(all, "ship")),
        _ => {
            let other = coming.iter().find(|ship| !follows(ship, &coming[0]) && !follows(&coming[0], ship));
            let first = [&coming[0]].into_iter().chain(other).map(named).collect::<Result<Vec<_>>>()?.join(" and ");
            format!("{} are on their way in, such as {first}", counted(coming.len(), "ship"))
        }
    };
    Err(Error::invalid(format!("the circuit needs one input, and {found}; give the rectangle that holds the input")))
}

/// Whether one ship is where another is, or was.
fn follows(ship: &Object, first: &Object) -> bool {
    let (cells, Cell { x, y, .. }) = (Vec::from_iter(ship.at(0)), first.orbit.shift);
    let laps_behind = |phase: i64| {
        let by = translation(&Vec::from_iter(first.at(-phase)), &cells)?;
        let laps = if x == 0 { by.y / y } else { by.x / x };
        (by == first.orbit.shift * laps).then_some(-laps)
    };
    (0..first.orbit.period()).filter_map(laps_behind).any(|laps| laps >= 0)
}

impl Input {
    fn within(subject: &Subject<'_>, cells: &[Cell], rect: &Rect) -> Result<Self> {
        let is_inside = |cell: &Cell| rect.contains(&Rect::of_cell(&subject.origin.plus(&offset(*cell))));
        let cells = Vec::from_iter(cells.iter().copied().filter(is_inside));
        if cells.is_empty() {
            return Err(Error::invalid("the rectangle of the input holds no cells"));
        }
        Ok(synthesis::ships(&subject.lists, &cells)?.map_or(Self::Cells(cells), Self::Ships))
    }

    fn cells(&self) -> Vec<Cell> {
        match self {
            Self::Ships(ships) => cells_at(ships, 0),
            Self::Cells(cells) => cells.clone(),
        }
    }
}

impl Circuit {
    /// That of the subject, which has these cells.
    pub fn of(subject: &mut Subject<'_>, cells: &[Cell], input: Option<&Rect>) -> Result<Self> {
        let (input, others) = match input {
            Some(rect) => (Input::within(subject, cells, rect)?, Vec::new()),
            None => {
                let mut ships = ships_by_arrival(subject, cells)?;
                let others = cells_at(&ships.split_off(1), 0);
                (Input::Ships(ships), others)
            }
        };
        let cells = Vec::from_iter(differing(cells, &others));
        let rest = Vec::from_iter(differing(&cells, &input.cells()));
        let alone = subject.state_of(&rest)?;
        let ash = settle(subject, &alone, "without its input, the circuit")?;
        let objects = Vec::from_iter(ash.objects.iter().map(|object| object.delayed(ash.time)));
        if let Some(ship) = objects.iter().find(|object| object.is_moving()) {
            let ship = PlacedObject::of(ship, 0, subject.rule, &subject.lists, &subject.origin)?;
            let name = ship.name.unwrap_or(&ship.apgcode);
            return Err(Error::invalid(format!("without its input, the circuit sends out a ship: {name}")));
        }
        if objects.is_empty() {
            return Err(Error::invalid("there is no circuit: without the input, nothing is left"));
        }
        // What dies out unaided is left out from here on, which must make no difference.
        let steady = cells_at(&objects, 0);
        subject.start = alone;
        let (given, onset) = (subject.state_of(&cells)?, ash.onset(subject)?);
        let (onset, clean) =
            (subject.time(&onset), subject.state_of(&sorted([steady.clone(), input.cells()].concat()))?);
        if subject.advance_to(&given, onset)?.tree != subject.advance_to(&clean, onset)?.tree {
            return Err(Error::invalid(format!(
                "the circuit is not still lifes and oscillators: it takes {} to settle, and the input reaches it sooner",
                counted(onset, "generation")
            )));
        }
        // Where some of the circuit is still to be made, the cells that pass are a reaction, and no marks.
        let is_whole = steady.iter().all(|cell| rest.binary_search(cell).is_ok());
        let (passing, mut ghosts) = (Vec::from_iter(differing(&rest, &steady).filter(|_| is_whole)), Vec::new());
        for ghost in islands(&passing, subject.rule.radius()).into_iter().filter(|ghost| ghost.len() >= SMALLEST_GHOST)
        {
            let alone = subject.state_of(&ghost)?;
            ghosts.extend(subject.advance_to(&alone, onset)?.tree.is_empty().then_some(ghost));
        }
        Self { start: 0, objects, input, ghosts }.at_arrival(subject.rule.radius())
    }

    /// The same, starting just before the first of its ships comes near anything.
    fn at_arrival(self, radius: i64) -> Result<Self> {
        let Input::Ships(ships) = &self.input else { return Ok(self) };
        let tracks = Vec::from_iter(ships.iter().chain(&self.objects).map(|object| object.track(0)));
        let meetings = tracks[..ships.len()].iter().flat_map(|ship| {
            tracks
                .iter()
                .filter(|other| other.velocity() != ship.velocity())
                .filter_map(|other| ship.meeting(other, radius))
        });
        let arrival = meetings.filter(|times| *times.end() >= 0).map(|times| *times.start()).min();
        let arrival = arrival.ok_or_else(|| never_arrives(&ships[0]))?.clamp(0, MAX_TIME.into());
        let start = arrival as i64 & !1;
        let later = |objects: &[Object]| objects.iter().map(|object| object.delayed(-start)).collect();
        Ok(Self { start, objects: later(&self.objects), input: Input::Ships(later(ships)), ghosts: self.ghosts })
    }

    /// The time after which all its objects are back, or `limit` if that is less.
    pub fn period(&self, limit: i64) -> i64 {
        self.objects.iter().fold(1, |all: i64, object| all.lcm(&object.orbit.period()).min(limit))
    }

    /// Its cells at time 0 with an input.
    pub fn first_cells(&self) -> Vec<Cell> {
        sorted([cells_at(&self.objects, 0), self.input.cells()].concat())
    }
}

pub(super) fn never_arrives(ship: &Object) -> Error {
    let Cell { x, y, .. } = ship.orbit.shift;
    let period = counted(ship.orbit.period(), "generation");
    Error::invalid(format!("the input, which moves by ({x}, {y}) in {period}, never touches the circuit"))
}
