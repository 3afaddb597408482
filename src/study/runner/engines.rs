//! Proves that a soup has become some engines and some objects, which never meet.
//!
//! The grid has been traced for a `horizon` of generations, and divided into parts that shared no neighbourhood in that
//! time. So until then each part ran as it does alone, and so did each escaped ship. Each part is proved alone, as an
//! object or as an [engine](super::known_engines). It remains to show that no two come near each other later:
//!
//! - Two objects that stay in place never do, if the trace has seen each for a whole period. That includes the first
//!   batches of an engine's output.
//! - Two engines never do, if a straight line lies between all that they have covered, and nothing in either moves toward it.
//! - For any other two, their tracks must have parted by the horizon.

use rustc_hash::FxHashMap;

use super::known_engines::LoneEngine;
use super::known_islands::Placed;
use super::{Apgcode, Fate};
use crate::objects::{ListRule, Object, Result, Track, meetings};
use crate::study::identify::Kind;

/// One of the finest objects of a part. Those of one part are known to leave each other alone.
struct Piece {
    object: Object,
    apgcode: Apgcode,
    part: usize,
    /// It is what `object` says from this time on.
    start: i64,
}

struct Engine {
    lone: LoneEngine,
    envelope: Vec<(i64, i64)>,
    part: usize,
}

/// Its times count from when the trace began.
#[derive(Default)]
pub(super) struct Scene {
    pieces: Vec<Piece>,
    engines: Vec<Engine>,
    parts: usize,
}

impl Scene {
    pub fn add_object(&mut self, placed: &Placed) {
        self.parts += 1;
        let part = self.parts;
        self.pieces.extend(placed.parts().map(|(object, apgcode)| Piece {
            object,
            apgcode: apgcode.clone(),
            part,
            start: 0,
        }));
    }

    pub fn add_engine(&mut self, lone: LoneEngine, envelope: Vec<(i64, i64)>) {
        self.parts += 1;
        let (part, start) = (self.parts, lone.start);
        self.pieces.extend(lone.debris.iter().cloned().map(|(object, apgcode)| Piece { object, apgcode, part, start }));
        self.engines.push(Engine { lone, envelope, part });
    }

    /// The soup's engines and its debris, if that is proved.
    pub fn fate(&self, lists: &ListRule, horizon: i64) -> Result<Option<Fate>> {
        let chief = self.engines.iter().map(|engine| (engine.lone.kind, engine.lone.motion()));
        let Some((kind, motion)) =
            chief.max_by_key(|(kind, motion)| (*kind == Kind::Puffer, *kind == Kind::Rake, motion.clone()))
        else {
            return Ok(None);
        };
        if !self.stays_apart(lists, horizon)? {
            return Ok(None);
        }
        let engines = self.engines.iter().flat_map(|engine| &engine.lone.apgcodes);
        Ok(Some(Fate::Grows { objects: self.debris().chain(engines).cloned().collect(), kind, motion }))
    }

    fn stays_apart(&self, lists: &ListRule, horizon: i64) -> Result<bool> {
        let tracks = Vec::from_iter(self.pieces.iter().map(|piece| piece.object.track(0)));
        let are_seen = self.pieces.iter().all(|piece| piece.start + piece.object.orbit.period() <= horizon);
        let have_parted = meetings(lists, &tracks)?.into_iter().all(|meeting| {
            let [a, b] = meeting.pair.map(|place| &self.pieces[place]);
            a.part == b.part
                || (!a.object.is_moving() && !b.object.is_moving())
                || *meeting.times.end() < horizon.into()
        });
        let radius = lists.compiled.radius;
        let is_clear = |(rank, engine): (usize, &Engine)| {
            let others = self.pieces.iter().zip(&tracks).filter(|(piece, _)| piece.part != engine.part);
            engine.leaves_alone(others.map(|(piece, track)| (!piece.object.is_moving(), track)), horizon, radius)
                && self.engines[..rank].iter().all(|other| engine.is_divided_from(other, radius))
        };
        Ok(are_seen && have_parted && self.engines.iter().enumerate().all(is_clear))
    }

    /// The objects that are not earlier output. That is whatever an unbroken row of copies leads back to from a batch.
    fn debris(&self) -> impl Iterator<Item = &Apgcode> {
        let mut left =
            FxHashMap::from_iter(self.pieces.iter().map(|piece| (Vec::from_iter(piece.object.at(0)), &piece.apgcode)));
        for LoneEngine { batch, stream, .. } in self.engines.iter().map(|engine| &engine.lone) {
            for object in batch {
                let copy =
                    |back: i64| Vec::from_iter(object.at(back * stream.period).map(|cell| cell - stream.shift * back));
                (1..).map_while(|back| left.remove(&copy(back))).for_each(drop);
            }
        }
        left.into_values()
    }
}

impl Engine {
    /// Whether it has done with some objects by the horizon. Each comes with whether it stays in place.
    fn leaves_alone<'a>(&self, mut others: impl Iterator<Item = (bool, &'a Track)>, horizon: i64, radius: i64) -> bool {
        let LoneEngine { start, track: own, batch, stream, .. } = &self.lone;
        let is_seen = |object: &Object, number: i128| {
            let born = number.saturating_add(1).saturating_mul(stream.period.into());
            born <= (horizon - start - object.orbit.period()).into()
        };
        let tracks = Vec::from_iter(batch.iter().map(|object| object.track(0)));
        batch.iter().all(|object| is_seen(object, 0))
            && others.all(|(is_still, track)| {
                let has_passed =
                    |(object, first): (&Object, &Track)| match track.meeting_with_stream(first, stream, radius) {
                        Some((_, batches)) if is_still && !object.is_moving() => is_seen(object, *batches.end()),
                        Some((times, _)) => *times.end() < horizon.into(),
                        None => true,
                    };
                own.meeting(track, radius).is_none_or(|times| *times.end() < horizon.into())
                    && batch.iter().zip(&tracks).all(has_passed)
            })
    }

    /// The furthest that it has been in a direction, unless something in it moves that way.
    fn limit(&self, (dx, dy): (i64, i64)) -> Option<i64> {
        let mut shifts = self.lone.batch.iter().map(|object| object.orbit.shift).chain([self.lone.stream.shift]);
        let furthest = self.envelope.iter().map(|(x, y)| x * dx + y * dy).max();
        furthest.filter(|_| shifts.all(|shift| shift.x * dx + shift.y * dy <= 0))
    }

    fn is_divided_from(&self, other: &Self, radius: i64) -> bool {
        let directions =
            (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))).filter(|&direction| direction != (0, 0));
        { directions }.any(|(dx, dy): (i64, i64)| {
            let limits = self.limit((dx, dy)).zip(other.limit((-dx, -dy)));
            limits.is_some_and(|(ours, theirs)| -theirs - ours > 2 * radius * (dx.abs() + dy.abs()))
        })
    }
}
