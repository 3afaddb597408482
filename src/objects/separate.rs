//! Separates cells into periodic objects, and proves that those never meet.

use super::cell_list::{Cell, sorted};
use super::clusters::clusters;
use super::list_rule::ListRule;
use super::object::{Catalogue, Object};
use super::obstacle::Result;
use super::track_meetings::{ALWAYS, MAX_TIME, Meeting, Track, meetings};
use super::union_find::Partition;

/// From `time` on, the pattern is exactly these objects, whose own time 0 is then.
pub(crate) struct Ash {
    pub time: i64,
    pub objects: Vec<Object>,
    pub tracks: Vec<Track>,
    /// All lie in the past.
    pub meetings: Vec<Meeting>,
}

/// The ash that the cells of some time have become after `window` generations, or how long to wait before trying again.
pub(crate) fn separate(
    lists: &ListRule,
    catalogue: &mut Catalogue,
    cells: Vec<Cell>,
    time: i64,
    window: i64,
) -> Result<Result<Ash, i64>> {
    let mut parts = clusters(lists, cells, window)?;
    let (mut objects, mut limit) = (Vec::new(), 2 * window);
    loop {
        // The largest is the likeliest to fail.
        parts.sort_by_key(Vec::len);
        while let Some(part) = parts.pop() {
            let Some(object) = catalogue.recognise(lists, &part, limit)? else { return Ok(Err(0)) };
            objects.push(object);
        }
        let tracks: Vec<_> = objects.iter().map(|object| object.track(0)).collect();
        let (alongside, meetings): (Vec<_>, Vec<_>) =
            meetings(lists, &tracks)?.into_iter().partition(|meeting| meeting.times == ALWAYS);
        // The engine will show what comes of a meeting sooner than any reasoning could.
        if let Some(last) = meetings.iter().map(|meeting| *meeting.times.end()).max().filter(|&last| last >= 0) {
            return Ok(Err(window + 2 + last.min(MAX_TIME.into()) as i64));
        }
        if alongside.is_empty() {
            return Ok(Ok(Ash { time: time + window, objects, tracks, meetings }));
        }
        // Objects that stay near each other are run as one, since three may bear a cell that no two do.
        let mut groups = Partition::new(objects.len());
        alongside.iter().for_each(|meeting| groups.join(meeting.pair));
        for mut group in groups.groups(std::mem::take(&mut objects).into_iter().enumerate()) {
            match group.len() {
                1 => objects.append(&mut group),
                _ => parts.push(sorted(group.iter().flat_map(|object| object.at(0)))),
            }
        }
        limit = 16 * window;
    }
}
