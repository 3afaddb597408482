//! Finds the parts of a pattern that are each periodic alone, whether or not they are going to collide.
//!
//! Each [island](super::islands) is run alone, all in step. Two become one *group* when one comes near a place where the other
//! has been. A group that is back at its first cells is a periodic part, and replaces the parts that were found within it. So a
//! loop of gliders and reflectors is one oscillator, and a glider that wrecks a block leaves the two as they were found.
//!
//! A group sleeps once it repeats itself, until another reaches it. Only the grouping is a guess: each part has been seen
//! to recur alone.

use std::collections::BTreeSet;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::cell_list::{Cell, differing, shifted, sorted};
use super::islands::islands;
use super::list_rule::ListRule;
use super::object::{Catalogue, Object};
use super::obstacle::Result;
use super::statistics::corners;
use super::track_meetings::Track;
use super::union_find::Partition;

/// The longest period that is sought.
pub(crate) const MAX_PERIOD: i64 = 1 << 16;
/// The search also ends once it has stepped this many cells.
const MOST_WORK: usize = 1 << 28;
/// A group is given up once it reaches this many times the rule's radius beyond the pattern's box.
const MARGIN: i64 = 256;
/// A ship sleeps only from this time on, when most of what it could meet has shown its size. It wakes this far from that.
const SHIPS_SLEEP_FROM: i64 = 64;
const WAKING_DISTANCE: i64 = 16;
/// The longest period of an object that was disturbed before its group had seen it recur.
const BRIEF_PERIOD: i64 = 16;

/// Some sorted cells that are back after `period`, which need not be their least.
#[derive(Clone)]
pub(crate) struct Part {
    pub cells: Vec<Cell>,
    pub period: i64,
    pub shift: Cell,
}

impl Part {
    fn of(object: &Object) -> Self {
        Self { cells: object.at(0).collect(), period: object.orbit.period(), shift: object.orbit.shift }
    }

    /// It as an object, unless its phases are too many to hold.
    pub fn object(&self, lists: &ListRule, catalogue: &mut Catalogue) -> Result<Option<Object>> {
        catalogue.recognise(lists, &self.cells, self.period)
    }

    /// Its least period, and its shift in that time.
    pub fn least_period(&self, lists: &ListRule) -> Result<(i64, Cell)> {
        let mut cells = self.cells.clone();
        for period in 1..=self.period / 2 {
            cells = lists.step(&cells, period - 1)?;
            if let Some(shift) = lists.recurrence(&self.cells, &cells, period) {
                return Ok((period, shift));
            }
        }
        Ok((self.period, self.shift))
    }
}

enum Activity {
    /// `mark` is an earlier state with its time, against which a repeat is sought. A ship stays awake until `needed_until`.
    Running {
        mark: (Vec<Cell>, i64),
        needed_until: i64,
    },
    /// From `since` on, which is the time of its cells, it has this period and shift.
    Asleep {
        since: i64,
        period: i64,
        shift: Cell,
        ship_track: Option<Track>,
    },
    GivenUp,
}

struct Group {
    /// Its cells at time 0.
    first: Vec<Cell>,
    cells: Vec<Cell>,
    activity: Activity,
    parts: Vec<Part>,
    /// The corners of the box in which it has been.
    bounds: (Cell, Cell),
}

impl Group {
    fn wake(&mut self, lists: &ListRule, time: i64, until: i64) -> Result<()> {
        match self.activity {
            Activity::Asleep { since, period, shift, .. } => {
                let (laps, rest) = (time - since).div_rem(&period);
                let cells = lists.advance(std::mem::take(&mut self.cells), since..since + rest)?;
                self.cells = shifted(&cells, shift * laps).collect();
                self.activity = Activity::Running { mark: (self.cells.clone(), time), needed_until: until };
            }
            Activity::Running { ref mut needed_until, .. } => *needed_until = until.max(*needed_until),
            Activity::GivenUp => {}
        }
        Ok(())
    }

    /// Both are awake or given up.
    fn absorb(&mut self, other: Self, time: i64) {
        self.first = sorted(self.first.drain(..).chain(other.first));
        self.cells = sorted(self.cells.drain(..).chain(other.cells));
        self.parts.extend(other.parts);
        self.bounds = corners(&[self.bounds.0, self.bounds.1, other.bounds.0, other.bounds.1]);
        self.activity = match (&self.activity, other.activity) {
            (Activity::GivenUp, _) | (_, Activity::GivenUp) => Activity::GivenUp,
            _ => Activity::Running { mark: (self.cells.clone(), time), needed_until: time },
        };
    }

    fn is_one_part(&self) -> bool {
        self.parts.len() == 1 && self.parts[0].cells.len() == self.first.len()
    }

    /// Notes whether it has recurred, and puts it to sleep if it has repeated itself.
    fn look_for_repeat(&mut self, lists: &ListRule, time: i64) -> Result<()> {
        let from_first = lists.recurrence(&self.first, &self.cells, time).map(|shift| (time, shift));
        if let Some((period, shift)) = from_first.filter(|_| !self.is_one_part()) {
            self.parts = vec![Part { cells: self.first.clone(), period, shift }];
        }
        let Activity::Running { mark, needed_until } = &mut self.activity else { return Ok(()) };
        let from_mark = lists.recurrence(&mark.0, &self.cells, time - mark.1).map(|shift| (time - mark.1, shift));
        let repeat = if self.cells.is_empty() { Some((2, Cell::default())) } else { from_mark.or(from_first) };
        match repeat.filter(|_| time > mark.1) {
            Some((period, shift)) if shift == Cell::default() => {
                self.activity = Activity::Asleep { since: time, period, shift, ship_track: None };
            }
            Some((period, shift)) if time >= SHIPS_SLEEP_FROM.max(*needed_until) => {
                let (mut track, mut cells) = (Track::new(shift, period), self.cells.clone());
                for later in time..time + period {
                    cells.iter().for_each(|&cell| track.include(cell, later));
                    cells = lists.step(&cells, later)?;
                }
                self.activity = Activity::Asleep { since: time, period, shift, ship_track: Some(track) };
            }
            _ if from_mark.is_some() || time >= 2 * mark.1 => *mark = (self.cells.clone(), time),
            _ => {}
        }
        Ok(())
    }
}

struct Search<'a> {
    lists: &'a ListRule,
    /// By the least of their islands.
    groups: Vec<Option<Group>>,
    joined: Partition,
    /// An island of the group that has been in each square, whose side is the rule's radius.
    visited: FxHashMap<[i64; 2], usize>,
    running: Vec<usize>,
    /// When to wake a ship, until when, and one of its islands.
    alarms: BTreeSet<(i64, i64, usize)>,
    time: i64,
}

impl Search<'_> {
    /// Notes where a group's cells are, and adds to `near` the islands of others that have been within two squares of a new place.
    fn visit(&mut self, number: usize, near: &mut Vec<[usize; 2]>) {
        let (Some(group), side) = (&mut self.groups[number], self.lists.compiled.radius) else { return };
        for cell in &group.cells {
            let [x, y] = if side == 1 { cell.axes() } else { cell.axes().map(|along| along.div_euclid(side)) };
            if self.visited.contains_key(&[x, y]) && self.joined.find(self.visited[&[x, y]]) == number {
                continue;
            }
            let others = (0..25).filter_map(|at| self.visited.get(&[x + at % 5 - 2, y + at / 5 - 2]));
            near.extend(others.filter(|&&other| self.joined.find(other) != number).map(|&other| [number, other]));
            self.visited.insert([x, y], number);
            group.bounds = corners([&group.bounds.0, &group.bounds.1, cell]);
        }
    }

    fn join(&mut self, pair: [usize; 2]) -> Result<()> {
        let [a, b] = pair.map(|island| self.joined.find(island));
        let (kept, gone) = (a.min(b), a.max(b));
        if let (false, [Some(group), .., other]) = (kept == gone, &mut self.groups[kept..=gone])
            && let Some(mut other) = other.take()
        {
            group.wake(self.lists, self.time, 0)?;
            other.wake(self.lists, self.time, 0)?;
            group.absorb(other, self.time);
            self.joined.join(pair);
            self.running.push(kept);
        }
        Ok(())
    }

    /// Has a ship that has just gone to sleep woken for its next meeting, and with it any ship that it meets.
    fn set_alarm(&mut self, ship: usize, track: Track) {
        let (radius, now) = (self.lists.compiled.radius, i128::from(self.time));
        let track = track.widened(WAKING_DISTANCE * radius);
        let mut next = None;
        for (number, group) in self.groups.iter().enumerate().filter(|&(number, _)| number != ship) {
            let (other, is_ship) = match group {
                None | Some(Group { activity: Activity::GivenUp, .. }) => continue,
                Some(Group { activity: Activity::Asleep { ship_track: Some(track), .. }, .. }) => (*track, true),
                Some(group) => (Track::of_box(group.bounds), false),
            };
            let Some(times) = track.meeting(&other, radius).filter(|_| other.velocity() != track.velocity()) else {
                continue;
            };
            let (from, until) = (now.max(*times.start()), (*times.end()).min(MAX_PERIOD.into()));
            if from < until {
                let alarm = (from as i64, until as i64);
                self.alarms.extend(is_ship.then_some((alarm.0, alarm.1, number)));
                next = Some(next.map_or(alarm, |next: (i64, i64)| next.min(alarm)));
            }
        }
        self.alarms.extend(next.map(|(from, until)| (from, until, ship)));
    }

    /// Keeps in `running` just the groups that are, each once.
    fn list_running(&mut self) {
        let is_running = |group: &Group| matches!(group.activity, Activity::Running { .. });
        self.running.retain(|&number| self.groups[number].as_ref().is_some_and(is_running));
        self.running.sort_unstable();
        self.running.dedup();
    }

    /// Runs one generation, and returns the cells that it stepped.
    fn step(&mut self, limits: (Cell, Cell)) -> Result<usize> {
        while let Some(&(_, until, island)) = self.alarms.first().filter(|alarm| alarm.0 <= self.time) {
            let number = self.joined.find(island);
            self.groups[number].iter_mut().try_for_each(|group| group.wake(self.lists, self.time, until))?;
            self.running.push(number);
            self.alarms.pop_first();
        }
        self.list_running();
        let (mut near, mut work) = (Vec::new(), 0);
        for number in self.running.clone() {
            let Some(group) = &mut self.groups[number] else { continue };
            group.cells = self.lists.step(&group.cells, self.time)?;
            work += group.cells.len();
            self.visit(number, &mut near);
        }
        self.time += 1;
        near.into_iter().try_for_each(|pair| self.join(pair))?;
        self.list_running();
        for number in self.running.clone() {
            let Some(group) = &mut self.groups[number] else { continue };
            group.look_for_repeat(self.lists, self.time)?;
            match group.activity {
                Activity::Asleep { ship_track: Some(track), .. } => self.set_alarm(number, track),
                Activity::Running { .. }
                    if corners(&[limits.0, limits.1, group.bounds.0, group.bounds.1]) != limits =>
                {
                    group.activity = Activity::GivenUp;
                }
                _ => {}
            }
        }
        self.list_running();
        Ok(work)
    }
}

fn final_groups(lists: &ListRule, cells: &[Cell]) -> Result<Vec<Group>> {
    let group = |first: Vec<Cell>| {
        let activity = Activity::Running { mark: (first.clone(), 0), needed_until: 0 };
        Some(Group { cells: first.clone(), bounds: corners(&first), first, activity, parts: Vec::new() })
    };
    let groups = Vec::from_iter(islands(cells, 2 * lists.compiled.radius).into_iter().map(group));
    let (joined, running) = (Partition::new(groups.len()), Vec::from_iter(0..groups.len()));
    let mut search =
        Search { lists, groups, joined, visited: FxHashMap::default(), running, alarms: BTreeSet::new(), time: 0 };
    (0..search.groups.len()).for_each(|number| search.visit(number, &mut Vec::new()));
    let ((low, high), margin, mut work) = (corners(cells), Cell::new((MARGIN, MARGIN)) * lists.compiled.radius, 0);
    while search.time < MAX_PERIOD && work < MOST_WORK && search.visited.len() < 4 * lists.max_cells {
        if search.running.is_empty() {
            let Some(&(time, ..)) = search.alarms.first() else { break };
            search.time = search.time.max(time);
        }
        work += search.step((low.offset_from(margin), high.offset_from(margin * -1)))?;
    }
    Ok(search.groups.into_iter().flatten().collect())
}

/// Those of some sorted cells that are in none of some parts.
fn outside<'a>(cells: &[Cell], parts: impl IntoIterator<Item = &'a Part>) -> Vec<Cell> {
    differing(cells, &sorted(parts.into_iter().flat_map(|part| part.cells.iter().copied()))).collect()
}

/// The parts of a group. An oscillator may have been hit before it could recur, so each island that is left over is tried
/// alone, and then all without the ships.
fn parts_of(Group { first, mut parts, .. }: Group, lists: &ListRule, catalogue: &mut Catalogue) -> Result<Vec<Part>> {
    for island in islands(&outside(&first, &parts), 2 * lists.compiled.radius) {
        let (objects, others) = catalogue.objects_of_island(lists, island, BRIEF_PERIOD)?;
        parts.extend(objects.iter().filter(|_| others.is_empty()).map(Part::of));
    }
    let rest = outside(&first, &parts);
    if !rest.is_empty() {
        let ships = parts.iter().filter(|part| part.shift != Cell::default());
        let (objects, _) = catalogue.objects_among(lists, outside(&first, ships))?;
        let has_any = |part: &Part, cells: &[Cell]| part.cells.iter().any(|cell| cells.binary_search(cell).is_ok());
        let larger = Vec::from_iter(objects.iter().map(Part::of).filter(|part| has_any(part, &rest)));
        let taken = sorted(larger.iter().flat_map(|part| part.cells.iter().copied()));
        parts.retain(|part| !has_any(part, &taken));
        parts.extend(larger);
    }
    Ok(parts)
}

/// The periodic parts of some sorted cells, and the cells that are left over.
pub(crate) fn periodic_parts(
    lists: &ListRule,
    catalogue: &mut Catalogue,
    cells: &[Cell],
) -> Result<(Vec<Part>, Vec<Cell>)> {
    if cells.is_empty() {
        return Ok(Default::default());
    }
    let (mut parts, mut rest) = (Vec::new(), Vec::new());
    for group in final_groups(lists, cells)? {
        parts.extend(parts_of(group, lists, catalogue)?);
    }
    // Objects that are about to collide may have been one island from the start.
    for island in islands(&outside(cells, &parts), 2 * lists.compiled.radius) {
        let (objects, others) = catalogue.objects_of_island(lists, island, BRIEF_PERIOD)?;
        parts.extend(objects.iter().map(Part::of));
        rest.extend(others);
    }
    Ok((parts, sorted(rest)))
}
