//! Every way in which one ship can hit one object.

use rustc_hash::FxHashSet;

use super::standard_form;
use crate::objects::{Cell, ListRule, Object, Result, corners, disturbed_cell, shifted};

/// A ship in each orientation that the rule has and each phase, once for each that differs by more than a shift.
pub(super) fn poses(lists: &ListRule, ship: &Object) -> Vec<Object> {
    let delays = (0..ship.orbit.period()).filter(|&delay| lists.can_recur_after(delay));
    let turned = |delay| lists.orientations.iter().map(move |turn| ship.mapped(|cell| turn.apply(cell), delay));
    let mut seen = FxHashSet::default();
    let is_new = |pose: &Object| {
        let cells = &pose.orbit.phases[0];
        seen.insert(Vec::from_iter(shifted(cells, lists.allowed_part(cells[0]) * -1)))
    };
    delays.flat_map(turned).filter(is_new).collect()
}

/// The distinct collisions, each as the object and the ship. They first act on each other within the object's first period.
pub(super) fn all(lists: &ListRule, ship: &Object, object: &Object) -> Result<Vec<Vec<Object>>> {
    let (near, object_track) = (2 * lists.compiled.radius, object.track(0));
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    for pose in poses(lists, ship).iter().filter(|pose| pose.velocity() != object.velocity()) {
        let pose_track = pose.track(0);
        for time in 0..object.orbit.period() {
            let [(low, high), (ship_low, ship_high)] =
                [object, pose].map(|each| corners(&Vec::from_iter(each.at(time))));
            let (columns, rows) = (
                low.x - ship_high.x - near..=high.x - ship_low.x + near,
                low.y - ship_high.y - near..=high.y - ship_low.y + near,
            );
            let shifts = rows.flat_map(|y| columns.clone().map(move |x| Cell::new((x, y))));
            for shift in shifts.filter(|&shift| lists.allows_shift(shift)) {
                let ship = pose.shifted(shift);
                let interact = |time| Ok(disturbed_cell(lists, &[object, &ship], time)?.is_some());
                let Some(meeting) = object_track.meeting(&pose_track.moved(shift, 0), lists.compiled.radius) else {
                    continue;
                };
                if interact(time)? && !any((*meeting.start() as i64..time).rev(), interact)? {
                    let pair = vec![object.clone(), ship];
                    found.extend(seen.insert(standard_form(lists, &pair, time)).then_some(pair));
                }
            }
        }
    }
    Ok(found)
}

fn any(times: impl Iterator<Item = i64>, holds: impl Fn(i64) -> Result<bool>) -> Result<bool> {
    Ok(times.map(holds).find(|outcome| *outcome != Ok(false)).transpose()?.is_some())
}
