//! What one pitch of a strand holds: separate objects, and perhaps a [wick](super::wick).

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Web;
use super::onset::cells_in;
use super::wick::{Piece, Wick};
use crate::objects::{
    Catalogue, Cell, Counts, ListRule, Object, Obstacle, Result, Walls, clusters, meetings, sorted, tally,
};
use crate::rule::grid::Topology;
use crate::study::identify::subject::Subject;

/// The generations over which cells are traced, in one try after another. Objects may have periods twice as long.
const WINDOWS: [i64; 5] = [16, 64, 256, 512, 2048];
/// A piece goes on this far beyond the pitch that is counted, and then as far as its cut ends can disturb.
const MARGIN: i64 = 512;
/// And a little further, so that a wick which burns from a cut at the speed of light is still seen to reach the margin.
const SPARE: i64 = 32;
/// Objects must come round together within this many generations, to be seen to leave each other alone.
const LONGEST_CYCLE: i64 = 1 << 12;

pub(super) struct Contents {
    /// The pitch, along the strand's axis.
    pub length: i64,
    pub objects: Counts,
    pub wick: Option<Wick>,
}

/// Where a cell of a piece is: in the pitch that is counted, near it, or where the cuts may have disturbed it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    Counted,
    Near,
    Disturbed,
}

/// The cells of a strand about its middle, with the zone of each cell.
fn piece(
    subject: &mut Subject<'_>,
    web: &Web,
    strand: [usize; 2],
    (length, window): (i64, i64),
) -> Result<(Vec<Cell>, impl Fn(Cell) -> Zone + use<>)> {
    let (axis, beyond) = (web.sketch.axis(strand), MARGIN + subject.rule.radius() * window + SPARE);
    let stretch = web.stretch(strand, (-beyond).into(), (length + beyond).into());
    let mut cells = cells_in(subject, &web.state, &stretch, &web.middle(strand))?;
    // A tube is unrolled, and one turn of it is counted.
    let tube = subject.rule.grid().filter(|grid| grid.topology != Topology::Plane);
    let girth = tube.map(|grid| grid.width.max(grid.height));
    if let Some(girth) = girth {
        let (turns, turn) = (beyond / girth + 2, Cell::new(if axis == 0 { (0, girth) } else { (girth, 0) }));
        if cells.len() as i64 * 2 * turns > subject.lists.max_cells as i64 {
            return Err(Obstacle::TooLarge);
        }
        cells = sorted((-turns..=turns).flat_map(|count| cells.iter().map(move |&cell| cell + turn * count)));
    }
    let zone_on = |place: i64, length: i64| match place {
        _ if (0..length).contains(&place) => Zone::Counted,
        _ if (-MARGIN..length + MARGIN).contains(&place) => Zone::Near,
        _ => Zone::Disturbed,
    };
    Ok((cells, move |cell: Cell| {
        let across = girth.map_or(Zone::Counted, |girth| zone_on(cell.axes()[1 - axis], girth));
        zone_on(cell.axes()[axis], length).max(across)
    }))
}

/// The rule for cells that are measured from a strand's middle, between the walls of a strip if there are any.
fn lists_for(subject: &Subject<'_>, web: &Web, strand: [usize; 2]) -> ListRule {
    let axis = 1 - web.sketch.axis(strand);
    let strip = subject.rule.grid().filter(|grid| grid.topology == Topology::Plane);
    let inside = strip.and_then(|grid| if axis == 0 { grid.columns() } else { grid.rows() });
    let walls = inside.zip(web.middle(strand).along(axis).to_i64());
    let walls = walls.map(|(inside, middle)| Walls { axis, inside: inside.start - middle..inside.end - middle });
    ListRule { walls, ..subject.lists.clone() }
}

/// Whether some objects, run together, each go their own way for ever.
fn are_separate(lists: &ListRule, objects: &[Object]) -> Result<bool> {
    let tracks = Vec::from_iter(objects.iter().map(|object| object.track(0)));
    let mut near = Vec::new();
    for meeting in meetings(lists, &tracks)? {
        if objects[meeting.pair[0]].velocity() != objects[meeting.pair[1]].velocity() {
            return Ok(false);
        }
        near.extend(meeting.pair);
    }
    near.sort_unstable();
    near.dedup();
    let cycle =
        |cycle: i64, &place: &usize| Some(cycle.lcm(&objects[place].orbit.period())).filter(|&n| n <= LONGEST_CYCLE);
    let Some(cycle) = near.iter().try_fold(2, cycle) else { return Ok(false) };
    let alone = |time: i64| sorted(near.iter().flat_map(|&place| objects[place].at(time)));
    (0..cycle).try_fold(true, |all, time| Ok(all && lists.step(&alone(time), time)? == alone(time + 1)))
}

/// `periods` are those of the strand's joints. It has no contents if they cannot be made out.
pub(super) fn of(
    subject: &mut Subject<'_>,
    web: &Web,
    strand: [usize; 2],
    periods: [&BigUint; 2],
) -> Result<Option<Contents>> {
    let (axis, period) = (web.sketch.axis(strand), &periods[0].lcm(periods[1]));
    let cycle = periods[0].min(periods[1]).to_i64().unwrap_or(i64::MAX);
    let length = i64::from(web.pitch(strand, period).along(axis).magnitude().to_i32().ok_or(Obstacle::TooLarge)?);
    // Shapes between walls are no use on the plane, nor the other way round.
    let (lists, mut catalogue) = (&lists_for(subject, web, strand), Catalogue::default());
    for window in WINDOWS {
        if web.width < (2 * (length + MARGIN + subject.rule.radius() * window + SPARE)).into() {
            return Err(Obstacle::NotApplicable);
        }
        let (cells, zone) = piece(subject, web, strand, (length, window))?;
        let (mut objects, mut has_wick, mut has_strangers) = (Vec::new(), false, false);
        // A cluster apart from the wick may be an object whose period is too long for this window.
        let mut has_loose_strangers = false;
        let clusters = clusters(lists, cells, window)?;
        for cluster in &clusters {
            let reaches = |wanted: Zone| cluster.iter().any(|&cell| zone(cell) == wanted);
            if reaches(Zone::Disturbed) {
                let along = || cluster.iter().map(|cell| cell.axes()[axis]);
                has_wick |= along().any(|place| place < -MARGIN) && along().any(|place| place >= length + MARGIN);
                has_strangers |= reaches(Zone::Counted);
            } else if let Some(object) = catalogue.recognise(lists, cluster, 2 * window)? {
                objects.push(object);
            } else {
                has_strangers = true;
                has_loose_strangers |= reaches(Zone::Counted);
            }
        }
        let (cells, is_counted) = (sorted(clusters.concat()), &|cell| zone(cell) == Zone::Counted);
        let piece = Piece { cells, objects: &objects, is_counted };
        let is_made_out = if has_wick { !has_loose_strangers && piece.is_apart(lists, cycle)? } else { !has_strangers };
        if is_made_out && are_separate(lists, &objects)? {
            let period = if has_wick && web.sketch.stays_in_line(strand) { piece.wick_period(lists)? } else { None };
            objects.retain(|object| is_counted(object.origin));
            let objects = tally(lists, &mut subject.catalogue, &objects, true)?;
            return Ok(Some(Contents { length, objects, wick: has_wick.then_some(Wick { period }) }));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;
    use crate::base::Offset;
    use crate::study::identify::sketch::Sketch;

    #[test]
    fn an_object_of_long_period_beside_a_wick_is_counted() {
        let shuttle = "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!".parse::<Pattern>().unwrap();
        let shuttle = shuttle.cells(99).unwrap();
        let shuttles = (-90..90).flat_map(|copy| shuttle.iter().map(move |(x, y)| (46 * copy + x + 40, 46 * copy + y)));
        let barge = (-4000..4000).flat_map(|along| [(along, along), (along + 1, along - 1)]);
        let strand = Pattern::from_cells(barge.chain(shuttles), Default::default(), Default::default()).unwrap();
        let contents = Subject::with(&strand, |subject| {
            let sketch = Sketch { joints: vec![[0, 0], [1, 1]], denominator: 4, strands: vec![[0, 1]] };
            let places = vec![Offset::new(-4000, -4000), Offset::new(4000, 4000)];
            let web = Web { sketch, state: subject.start.clone(), places, reach: 100.into(), width: 6000.into() };
            of(subject, &web, [0, 1], [&184u8.into(); 2]).unwrap().unwrap()
        });
        assert_eq!((contents.length, contents.wick.unwrap().period), (46, Some(1)));
        assert_eq!(
            Vec::from_iter(contents.objects.iter().map(|((code, _), &count)| (&code[..5], count))),
            [("xp46_", 1)]
        );
    }
}
