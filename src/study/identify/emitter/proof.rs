//! Proves that an engine emits for ever.
//!
//! The *model* at any time is the engine, the debris, and one batch of output for each period so far.
//! Take it every `stride` generations. A cell's state one stride on depends only on the window that light
//! crosses in that time. So if the pattern follows the model until every window that the model will ever
//! show has appeared, up to translation, then it follows the model for ever.
//!
//! Tracks bound that time: see [`Contacts::horizon`].
//!
//! A stride of one period needs few comparisons. A stride of one generation needs many, but its
//! windows are small enough for streams that run side by side at different speeds.

use std::ops::Range;

use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Emitter;
use super::propose::{Parts, Scene};
use crate::objects::{Cell, ListRule, MAX_TIME, Obstacle, Result, Stream, Track, differing, meetings, shifted, sorted};
use crate::study::identify::cycle::least_divisor;
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// The engine has a track for each square of about this side, so that its empty reaches are no obstacle.
const SQUARE: i128 = 32;
/// A meeting further off than this many periods and generations is left for the engine to run through.
const PATIENT_PERIODS: i128 = 64;
const PATIENT_GENERATIONS: i128 = 1024;
/// The most strides over which the objects' own periods may take to come round together.
const MAX_COMMON_STRIDES: i128 = 1 << 14;

pub(super) enum Verdict {
    Proved(Emitter),
    /// Something may happen up to this many generations ahead.
    Wait(i64),
    Unproved,
}

/// Those that a proof may take. Only with a stride of one generation is the model known to be right at every time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strides {
    Any,
    OneGeneration,
}

/// Bounds on when parts share a window.
#[derive(Default)]
struct Contacts {
    /// The last time for parts of different velocities.
    last_time: i128,
    /// The most batches apart for parts of one velocity.
    batches: i128,
}

impl Contacts {
    /// A time by which every window that the model will ever show has appeared. `common` is a multiple
    /// of the engine's period P and of every object's. Write T for `last_time` and B for `batches`.
    ///
    /// Batch k is born at (k + 1)P, and any two parts in one window are in contact. Take a window at a
    /// later time. It is enough to find the same one, shifted, at an earlier time.
    ///
    /// 1. It holds debris. After T it holds only parts of the debris's velocity, and so no engine. Its
    ///    batches are among the first B + 1, all born by (B + 1)P. From the later of those two times, all
    ///    that can be in the window moves together, and repeats after `common`.
    /// 2. It holds no debris. A period earlier and one shift back, the engine is the same and each batch
    ///    stands for the next. So the window is there too, unless it holds batch 0 or debris intrudes.
    /// 3. One of those two prevents that. If the window has no batch, debris meets the engine, so the time is
    ///    at most T + P. Otherwise its oldest batch is batch 0, or follows one that meets debris, and so was
    ///    born at some b <= max(T, (B + 1)P) + P. Parts of other velocities have left it by b + T, and
    ///    those of its own are born by b + BP. From then on the window repeats after `common`.
    ///
    /// All of these times are at most 2T + (2B + 2)P. Two more periods cover the rounding to strides.
    fn horizon(&self, period: i128, common: i128) -> i128 {
        const SPARE_PERIODS: i128 = 2;
        2 * self.last_time + (2 * self.batches + 2 + SPARE_PERIODS) * period + common
    }
}

impl Parts {
    pub fn debris_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.debris.iter().flat_map(move |object| object.at(time))
    }

    /// Some of the batches, which are numbered from 0.
    pub fn output_at(&self, time: i64, batches: Range<i64>) -> impl Iterator<Item = Cell> {
        batches.flat_map(move |k| {
            let cells = self.batch.iter().flat_map(move |object| object.at(time - (k + 1) * self.period));
            cells.map(move |cell| cell + self.shift * k)
        })
    }
}

pub(super) fn prove(subject: &mut Subject<'_>, scene: &Scene, parts: &Parts, strides: Strides) -> Result<Verdict> {
    let at_strides = |subject: &mut Subject<'_>, phases: &[Vec<Cell>]| {
        let state = scene.state(subject)?;
        match laps_followed(subject, state, parts, phases)? {
            Ok(laps) => reduced(subject, scene, parts, laps).map(Verdict::Proved),
            Err(verdict) => Ok(verdict),
        }
    };
    let coarse = if strides == Strides::Any {
        at_strides(subject, std::slice::from_ref(&parts.engine))?
    } else {
        Verdict::Unproved
    };
    let affordable = parts.engine.len().saturating_mul(parts.period as usize) <= subject.lists.max_cells;
    if matches!(coarse, Verdict::Proved(_)) || !affordable {
        return Ok(coarse);
    }
    let phases = engine_phases(&subject.lists, parts)?;
    at_strides(subject, &phases)
}

/// Whether the model is right at every time. `state` is the pattern at the parts' time.
pub(super) fn holds_at_every_time(subject: &mut Subject<'_>, state: State, parts: &Parts) -> Result<bool> {
    let phases = engine_phases(&subject.lists, parts)?;
    Ok(laps_followed(subject, state, parts, &phases)?.is_ok())
}

fn engine_phases(lists: &ListRule, parts: &Parts) -> Result<Vec<Vec<Cell>>> {
    let mut phases = vec![parts.engine.clone()];
    for time in 1..parts.period {
        phases.push(lists.step(&phases[time as usize - 1], time - 1)?);
    }
    Ok(phases)
}

/// The periods for which the pattern has been seen to follow the model, if those prove it. `phases` are the engine's cells at equal
/// strides through one period.
fn laps_followed(
    subject: &mut Subject<'_>,
    mut state: State,
    parts: &Parts,
    phases: &[Vec<Cell>],
) -> Result<Result<i64, Verdict>> {
    let (period, stride) = (i128::from(parts.period), parts.period / phases.len() as i64);
    let contacts = contacts(&subject.lists, parts, phases, stride)?;
    let common_period = parts.batch.iter().chain(&parts.debris).try_fold(period, |common, object| {
        Some(common.lcm(&object.orbit.period().into()))
            .filter(|&common| common <= period.max(MAX_COMMON_STRIDES * i128::from(stride)))
    });
    let furthest = contacts.last_time.max(contacts.batches.saturating_mul(period));
    let horizon = match common_period {
        Some(common) if furthest <= PATIENT_PERIODS * period + PATIENT_GENERATIONS => contacts.horizon(period, common),
        Some(_) if furthest <= MAX_TIME.into() => return Ok(Err(Verdict::Wait(furthest as i64))),
        _ => return Ok(Err(Verdict::Unproved)),
    };
    let laps = (horizon / period) as i64 + 1;
    for time in (0..=laps * parts.period).step_by(stride as usize) {
        state = subject.advance_to(&state, parts.time + time)?;
        let (lap, phase) = time.div_rem(&parts.period);
        let engine = shifted(&phases[(phase / stride) as usize], parts.shift * lap);
        if subject.cells(&state)? != sorted(engine.chain(parts.debris_at(time)).chain(parts.output_at(time, 0..lap))) {
            return Ok(Err(Verdict::Wait(time)));
        }
    }
    Ok(Ok(laps))
}

fn contacts(lists: &ListRule, parts: &Parts, phases: &[Vec<Cell>], stride: i64) -> Result<Contacts> {
    // Tracks allow for the window of one generation.
    let radius = lists.compiled.radius;
    let widened = |track: Track| track.widened(radius * (stride - 1));
    let (frame, square_bits) =
        (Track::new(parts.shift, parts.period), (SQUARE.max(stride.into()) * i128::from(parts.period)).ilog2());
    let mut squares = FxHashMap::default();
    for (phase, time) in phases.iter().zip((0..).step_by(stride as usize)) {
        for &cell in phase {
            let square = frame.comoving(cell, time).map(|position| position >> square_bits);
            squares.entry(square).or_insert(frame).include(cell, time);
        }
    }
    let debris: Vec<Track> = parts.debris.iter().map(|object| widened(object.track(0))).collect();
    let batch: Vec<Track> = parts.batch.iter().map(|object| widened(object.track(parts.period))).collect();
    let mut contacts = Contacts::default();
    for meeting in meetings(lists, &debris)? {
        if debris[meeting.pair[0]].velocity() != debris[meeting.pair[1]].velocity() {
            contacts.last_time = contacts.last_time.max(*meeting.times.end());
        }
    }
    // Batch 0 stands for the older of any two batches.
    let stream = Stream { shift: parts.shift, period: parts.period };
    for track in batch.iter().chain(&debris) {
        lists.control.check()?;
        for other in &batch {
            match track.meeting_with_stream(other, &stream, radius) {
                Some((_, batches)) if track.velocity() == other.velocity() => {
                    contacts.batches = contacts.batches.max(*batches.end())
                }
                Some((times, _)) => contacts.last_time = contacts.last_time.max(*times.end()),
                None => {}
            }
        }
    }
    // Every batch meets the engine as batch 0 does. None of these shares the engine's velocity.
    for track in squares.into_values().map(widened) {
        lists.control.check()?;
        let times = debris.iter().chain(&batch).filter_map(|other| track.meeting(other, radius));
        contacts.last_time = times.fold(contacts.last_time, |last, times| last.max(*times.end()));
    }
    Ok(contacts)
}

/// The emitter with its least period. A shorter one holds if, `laps` periods on, it carries the
/// pattern onto itself everywhere but in the debris and at the streams' far ends.
fn reduced(subject: &mut Subject<'_>, scene: &Scene, parts: &Parts, laps: i64) -> Result<Emitter> {
    let late = laps * parts.period;
    let (start, ends) = (scene.state(subject)?, |time| parts.debris_at(time).chain(parts.output_at(time, 0..laps / 2)));
    let state = subject.advance_to(&start, parts.time + late)?;
    let cells = subject.cells(&state)?;
    // Only in a multiple of the beat does the engine move by whole cells.
    let beats = parts.period.gcd(&parts.shift.x).gcd(&parts.shift.y);
    let beat = parts.period / beats;
    let shift_in = |time: i64| Cell::new((parts.shift.x / beats, parts.shift.y / beats)) * (time / beat);
    let least = least_divisor(parts.period.unsigned_abs().into(), &beat.unsigned_abs().into(), |shorter| {
        let time = shorter.to_i64().ok_or(Obstacle::TooLarge)?;
        let by = shift_in(time);
        if !subject.lists.can_recur_after(time) || !subject.lists.allows_shift(by) {
            return Ok(false);
        }
        let excused: FxHashSet<Cell> = ends(late).map(|cell| cell + by).chain(ends(late + time)).collect();
        let later = subject.advance(&state, time.unsigned_abs())?;
        Ok(differing(&Vec::from_iter(shifted(&cells, by)), &subject.cells(&later)?).all(|cell| excused.contains(&cell)))
    })?;
    let period = least.to_i64().ok_or(Obstacle::TooLarge)?;
    Ok(Emitter { period, shift: shift_in(period), parts: parts.clone() })
}
