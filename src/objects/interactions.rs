//! Exactly when objects act on each other. [Tracks](super::track_meetings) say when they may, and each such generation is run.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::cell_list::{Cell, differing};
use super::list_rule::ListRule;
use super::object::{Object, cells_at};
use super::obstacle::{Obstacle, Result};
use super::track_meetings::{ALWAYS, MAX_TIME, meetings};
use super::union_find::Partition;

/// The times before 0, and all times.
pub(crate) const PAST: RangeInclusive<i64> = i64::MIN..=-1;
pub(crate) const EVER: RangeInclusive<i64> = i64::MIN..=i64::MAX;

/// A step in which some objects do not run as each would alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interaction {
    /// When the step starts.
    pub time: i64,
    /// The two that are nearest to where it happens, by their places in a list.
    pub pair: [usize; 2],
}

/// A cell at which some objects overlap at a time, or whose next state differs from what they would give it alone.
pub(crate) fn disturbed_cell(lists: &ListRule, objects: &[&Object], time: i64) -> Result<Option<Cell>> {
    let mut cells = Vec::from_iter(objects.iter().flat_map(|object| object.at(time)));
    cells.sort_unstable();
    if let Some(pair) = cells.windows(2).find(|pair| pair[0].axes() == pair[1].axes()) {
        return Ok(Some(pair[0]));
    }
    Ok(differing(&lists.step(&cells, time)?, &cells_at(objects.iter().copied(), time + 1)).next())
}

/// The first interaction among some objects within some times. Those that keep together are looked at for one period only.
pub(crate) fn first_interaction(
    lists: &ListRule,
    objects: &[Object],
    times: RangeInclusive<i64>,
) -> Result<Option<Interaction>> {
    find(lists, objects, approaches(lists, objects, times)?.into_iter())
}

pub(crate) fn last_interaction(
    lists: &ListRule,
    objects: &[Object],
    times: RangeInclusive<i64>,
) -> Result<Option<Interaction>> {
    find(lists, objects, approaches(lists, objects, times)?.into_iter().rev())
}

/// Each time at which objects may act on each other, in order, with all that could take part.
fn approaches(lists: &ListRule, objects: &[Object], times: RangeInclusive<i64>) -> Result<Vec<(i64, Vec<usize>)>> {
    let tracks = Vec::from_iter(objects.iter().map(|object| object.track(0)));
    let (alongside, passing): (Vec<_>, Vec<_>) =
        meetings(lists, &tracks)?.into_iter().partition(|meeting| meeting.times == ALWAYS);
    if alongside.iter().any(|meeting| tracks[meeting.pair[0]].velocity() != tracks[meeting.pair[1]].velocity()) {
        return Err(Obstacle::TooLarge);
    }
    // Objects that stay near each other take part together, since three may cause a birth that no two do.
    let (mut together, mut groups) = (Partition::new(objects.len()), vec![Vec::new(); objects.len()]);
    alongside.iter().for_each(|meeting| together.join(meeting.pair));
    (0..objects.len()).for_each(|place| groups[together.find(place)].push(place));
    let mut near = Vec::new();
    let mut add = |first: i128, last: i128, group: &[usize]| {
        let first = if *times.start() == i64::MIN { first } else { first.max((*times.start()).into()) };
        let last = if *times.end() == i64::MAX { last } else { last.min((*times.end()).into()) };
        let is_too_far = first.abs().max(last.abs()) > (8 * MAX_TIME).into();
        match () {
            () if first > last => Ok(()),
            () if is_too_far || (last - first + 1) * group.len() as i128 > (lists.max_cells - near.len()) as i128 => {
                Err(Obstacle::TooLarge)
            }
            () => {
                (first as i64..=last as i64).for_each(|time| near.extend(group.iter().map(|&place| (time, place))));
                Ok(())
            }
        }
    };
    for group in groups.iter().filter(|group| group.len() > 1) {
        let lcm = |all: i128, &place: &usize| all.lcm(&objects[place].orbit.period().into()).min(MAX_TIME.into());
        let (period, middle) = (group.iter().fold(1, lcm), i128::from(0.clamp(*times.start(), *times.end())));
        add(middle - period + 1, middle + period - 1, group)?;
    }
    for meeting in &passing {
        for place in meeting.pair {
            add(*meeting.times.start(), *meeting.times.end(), &groups[together.find(place)])?;
        }
    }
    near.sort_unstable();
    near.dedup();
    Ok(near.chunk_by(|a, b| a.0 == b.0).map(|all| (all[0].0, all.iter().map(|&(_, place)| place).collect())).collect())
}

fn find(
    lists: &ListRule,
    objects: &[Object],
    approaches: impl Iterator<Item = (i64, Vec<usize>)>,
) -> Result<Option<Interaction>> {
    for (time, mut places) in approaches {
        let near = Vec::from_iter(places.iter().map(|&place| &objects[place]));
        if let Some(cell) = disturbed_cell(lists, &near, time)? {
            let distance = |other: Cell| (other.x - cell.x).abs().max((other.y - cell.y).abs());
            places.sort_by_cached_key(|&place| objects[place].at(time).map(distance).min());
            return Ok(Some(Interaction { time, pair: [places[0].min(places[1]), places[0].max(places[1])] }));
        }
    }
    Ok(None)
}
