//! Separates cells into periodic objects, and proves that those never meet.

use super::cell_list::{Cell, sorted};
use super::clusters::clusters;
use super::islands::islands;
use super::list_rule::ListRule;
use super::object::{Catalogue, Object};
use super::obstacle::Result;
use super::track_meetings::{ALWAYS, MAX_TIME, Meeting, Track, meetings};
use super::union_find::Partition;

/// From `time` on, the pattern is exactly these objects, whose own times count from there.
pub(crate) struct Ash {
    pub time: i64,
    pub objects: Vec<Object>,
    pub tracks: Vec<Track>,
    /// The times at which the objects, run backwards, would have been near each other.
    pub meetings: Vec<Meeting>,
}

pub(crate) enum Separation {
    Ash(Ash),
    /// Some part has no period that was tried.
    NotPeriodic,
    /// Two objects are going to meet, and will have done so after this many generations.
    MeetWithin(i64),
}

/// Whether two oscillators whose boxes are near have no two cells that are, in whatever phases.
fn stay_apart(pair: [&Object; 2], radius: i64) -> bool {
    /// Short periods soon come round together, so such objects are quicker to run as one.
    const SHORT_PERIOD: i64 = 4;
    if pair.iter().any(|object| object.is_moving()) || pair.iter().all(|object| object.orbit.period() <= SHORT_PERIOD) {
        return false;
    }
    let place = |cell: Cell| cell.offset_from(Cell::default());
    let [ours, theirs] =
        pair.map(|object| sorted((0..object.orbit.period()).flat_map(|time| object.at(time).map(place))));
    let is_in = |cells: &[Cell], island: &[Cell]| island.iter().any(|cell| cells.binary_search(cell).is_ok());
    islands(&sorted([&ours[..], &theirs].concat()), 2 * radius)
        .iter()
        .all(|island| !is_in(&ours, island) || !is_in(&theirs, island))
}

/// Runs the cells of some `time` for `window` generations, and separates what they become.
pub(crate) fn separate(
    lists: &ListRule,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
    time: i64,
    window: i64,
) -> Result<Separation> {
    let mut parts = clusters(lists, cells, window)?;
    let mut objects = Vec::new();
    let mut max_period = 2 * window;
    loop {
        // The largest is the likeliest to fail.
        parts.sort_by_key(Vec::len);
        while let Some(part) = parts.pop() {
            let Some(object) = catalogue.recognise(lists, &part, max_period)? else {
                return Ok(Separation::NotPeriodic);
            };
            objects.push(object);
        }
        let tracks: Vec<_> = objects.iter().map(|object| object.track(0)).collect();
        let (mut alongside, meetings): (Vec<_>, Vec<_>) =
            meetings(lists, &tracks)?.into_iter().partition(|meeting| meeting.times == ALWAYS);
        alongside.retain(|meeting| !stay_apart(meeting.pair.map(|place| &objects[place]), lists.compiled.radius));
        // The engine will show what comes of a meeting sooner than any reasoning could.
        if let Some(last) = meetings.iter().map(|meeting| *meeting.times.end()).max().filter(|&last| last >= 0) {
            return Ok(Separation::MeetWithin(window + 2 + last.min(MAX_TIME.into()) as i64));
        }
        if alongside.is_empty() {
            return Ok(Separation::Ash(Ash { time: time + window, objects, tracks, meetings }));
        }
        // Objects that stay near each other are run as one, since three may cause a birth that no two do.
        let mut groups = Partition::new(objects.len());
        alongside.iter().for_each(|meeting| groups.join(meeting.pair));
        for mut group in groups.groups(std::mem::take(&mut objects).into_iter().enumerate()) {
            match group.len() {
                1 => objects.append(&mut group),
                _ => parts.push(sorted(group.iter().flat_map(|object| object.at(0)))),
            }
        }
        // A group recurs only when all its objects come round together.
        max_period = 16 * window;
    }
}
