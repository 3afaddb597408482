//! Proves that an engine emits for ever.
//!
//! The *model* at any time is the engine in its phase, the debris, and one batch of output for each
//! period so far. Each part is right on its own: the objects are periodic, and the engine, run alone,
//! becomes its shift plus one batch. So the model is the pattern's whole future, provided that
//! wherever two parts share a neighbourhood, its centre does what the parts would have it do.
//!
//! Tracks bound those contacts. Parts of different velocities part by a last time, counted from the
//! older one's birth. Parts of one velocity touch only across so many batches, and repeat with their
//! own periods. The model is the same each period, one batch on, so every contact that will ever
//! occur has a translate before a horizon, and all up to there are checked cell by cell.

use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Emitter;
use super::divide::Parts;
use crate::analysis::cells::{Cell, Physics, for_each_neighbourhood, shifted, sorted};
use crate::analysis::lab::{Lab, MAX_TIME};
use crate::analysis::track::{ALWAYS, Stream, Track, meetings};
use crate::error::Stop;
use crate::num::primes;

/// The engine has a track for each square of this side, so that its empty reaches are no obstacle.
const SQUARE: i128 = 32;
/// Past this many generations and four periods, a meeting is left for the engine to run through.
const PATIENCE: i128 = 1024;
const MAX_COMMON_PERIOD: i128 = 1 << 20;

pub(super) enum Verdict {
    Proved(Emitter),
    /// Something may happen up to this many generations ahead.
    Wait(i64),
    Unproved,
}

/// Bounds on all the contacts between parts.
#[derive(Default)]
struct Contacts {
    /// The last time at which parts of different velocities may be near.
    last_time: i128,
    /// The most batches across which parts of one velocity may be near.
    batches: i128,
    /// The periods of the parts that stay near each other.
    periods: FxHashSet<i64>,
    debris: FxHashSet<usize>,
    squares: FxHashSet<[i128; 2]>,
}

pub(super) fn prove(lab: &Lab<'_>, parts: &Parts) -> Result<Verdict, Stop> {
    let (physics, period, frame) = (&lab.physics, i128::from(parts.period), Track::new(parts.shift, parts.period));
    let square_of =
        |cell: Cell, time: i64| frame.comoving(cell, time).map(|position| position.div_euclid(SQUARE * period));
    let mut squares = FxHashMap::default();
    let after_one_period = run_engine(physics, parts, parts.period, |cells, time| {
        cells.iter().for_each(|&cell| squares.entry(square_of(cell, time)).or_insert(frame).include(cell, time));
    })?;
    let claimed = shifted(&parts.engine, parts.shift).chain(parts.batch.iter().flat_map(|object| object.at(0)));
    if after_one_period != sorted(claimed) {
        return Ok(Verdict::Unproved);
    }

    let contacts = contacts(physics, parts, &squares)?;
    let common_period = contacts
        .periods
        .iter()
        .try_fold(2, |common: i128, &own| Some(common.lcm(&own.into())).filter(|&n| n <= MAX_COMMON_PERIOD));
    let furthest = contacts.last_time.max(contacts.batches.saturating_mul(period));
    let horizon = match common_period {
        Some(common) if furthest <= PATIENCE + 4 * period => {
            2 * contacts.last_time + (2 * contacts.batches + 3) * period + common
        }
        Some(_) if furthest <= MAX_TIME.into() => return Ok(Verdict::Wait(furthest as i64)),
        _ => return Ok(Verdict::Unproved),
    };

    let mut exposed: Vec<Vec<Cell>> = Vec::new();
    run_engine(physics, parts, parts.period, |cells, time| {
        exposed.push(cells.iter().copied().filter(|&cell| contacts.squares.contains(&square_of(cell, time))).collect());
    })?;
    for time in 0..=horizon as i64 {
        physics.control.check()?;
        let (laps, phase) = time.div_rem(&parts.period);
        let mut model: Vec<(Cell, usize)> =
            shifted(&exposed[phase as usize], parts.shift * laps).map(|cell| (cell, 0)).collect();
        let debris = contacts.debris.iter().map(|&place| (&parts.debris[place], time, Cell::default()));
        let output = (0..laps).flat_map(|k| {
            parts.batch.iter().map(move |object| (object, time - (k + 1) * parts.period, parts.shift * k))
        });
        for ((object, age, by), part) in debris.chain(output).zip(1..) {
            model.extend(object.at(age).map(|cell| (cell + by, part)));
        }
        if !parts_are_independent(physics, model, time) {
            return Ok(Verdict::Wait(time));
        }
    }
    reduced(physics, parts).map(Verdict::Proved)
}

/// Runs the engine alone, shows `visit` each state but the last, and returns that.
fn run_engine(
    physics: &Physics,
    parts: &Parts,
    generations: i64,
    mut visit: impl FnMut(&[Cell], i64),
) -> Result<Vec<Cell>, Stop> {
    (0..generations).try_fold(parts.engine.clone(), |cells, time| {
        visit(&cells, time);
        physics.step(&cells, time)
    })
}

fn contacts(physics: &Physics, parts: &Parts, squares: &FxHashMap<[i128; 2], Track>) -> Result<Contacts, Stop> {
    let debris: Vec<Track> = parts.debris.iter().map(|object| object.track(0)).collect();
    let batch: Vec<Track> = parts.batch.iter().map(|object| object.track(parts.period)).collect();
    let mut contacts = Contacts::default();
    for meeting in meetings(physics, &debris)?.into_iter().filter(|meeting| *meeting.times.end() >= 0) {
        let same_velocity = debris[meeting.pair[0]].velocity() == debris[meeting.pair[1]].velocity();
        if same_velocity && meeting.times == ALWAYS {
            contacts.periods.extend(meeting.pair.map(|place| parts.debris[place].orbit.period()));
        } else {
            contacts.last_time = contacts.last_time.max(*meeting.times.end());
        }
        contacts.debris.extend(meeting.pair);
    }
    // Each object of batch 0, and each of the debris, against every batch from 0 on.
    let output = || parts.batch.iter().zip(&batch).enumerate();
    let owners = output().map(|(place, own)| (Some(place), None, own));
    for (batch_place, debris_place, (own, track)) in
        owners.chain(parts.debris.iter().zip(&debris).enumerate().map(|(place, own)| (None, Some(place), own)))
    {
        physics.control.check()?;
        for (place, (object, other)) in output() {
            let first = i64::from(batch_place == Some(place));
            let stream = Stream { shift: parts.shift, period: parts.period, start: parts.period, first };
            let Some((times, batches)) = track.meeting_with_stream(other, &stream) else { continue };
            contacts.debris.extend(debris_place);
            if own.velocity() == object.velocity() {
                contacts.batches = contacts.batches.max(*batches.end());
                contacts.periods.extend([own.orbit.period(), object.orbit.period()]);
            } else {
                contacts.last_time = contacts.last_time.max(*times.end());
            }
        }
    }
    // Every batch meets the engine as batch 0 does. None of these shares the engine's velocity.
    for (&square, track) in squares {
        physics.control.check()?;
        let others = debris.iter().enumerate().map(|(place, other)| (Some(place), other, 0));
        for (debris_place, other, start) in others.chain(batch.iter().map(|other| (None, other, parts.period))) {
            if let Some(times) = track.meeting(other).filter(|times| *times.end() >= start.into()) {
                contacts.last_time = contacts.last_time.max(*times.end());
                contacts.squares.insert(square);
                contacts.debris.extend(debris_place);
            }
        }
    }
    Ok(contacts)
}

/// Whether cells, each labelled with its part, do in one step just what the parts would do apart.
fn parts_are_independent(physics: &Physics, mut model: Vec<(Cell, usize)>, time: i64) -> bool {
    model.sort_unstable();
    let (cells, labels): (Vec<Cell>, Vec<usize>) = model.into_iter().unzip();
    if cells.windows(2).any(|pair| pair[0] == pair[1]) {
        return false;
    }
    let (table, mut shares, mut independent) = (physics.table(time), Vec::new(), true);
    for_each_neighbourhood(&cells, |around| {
        around.shares(|member| labels[member], &mut shares);
        independent &=
            shares.iter().filter(|&&(_, bits)| table.get(bits)).count() == usize::from(table.get(around.bits));
    });
    independent
}

/// The emitter with its least period, which is that of the engine with its streams made endless.
fn reduced(physics: &Physics, parts: &Parts) -> Result<Emitter, Stop> {
    let batch = |time: i64, k: i64| {
        parts
            .batch
            .iter()
            .flat_map(move |object| object.at(time + k * parts.period).map(move |cell| cell - parts.shift * (k + 1)))
    };
    let front = |time: i64| {
        run_engine(physics, parts, time, |_, _| ()).map(|engine| sorted(engine.into_iter().chain(batch(time, 0))))
    };
    // Whether the endless pattern at a time holds some cells. Each batch of a stream puts a cell into
    // the engine, so no stream's end is more batches beyond another's than the engine has cells.
    let holds = |time: i64, front: &[Cell], cells: &mut dyn Iterator<Item = Cell>| {
        let mut missing: FxHashSet<Cell> = cells.filter(|cell| front.binary_search(cell).is_err()).collect();
        for k in 1..=parts.engine.len() as i64 {
            if missing.is_empty() {
                break;
            }
            physics.control.check()?;
            for cell in batch(time, k) {
                missing.remove(&cell);
            }
        }
        Ok(missing.is_empty())
    };
    let (mut period, mut shift) = (parts.period, parts.shift);
    let divisor = |period: i64, shift: Cell| period.gcd(&shift.x).gcd(&shift.y);
    for prime in primes::factors(&divisor(period, shift).unsigned_abs().into())
        .unwrap_or_default()
        .into_iter()
        .map(|prime| prime as i64)
    {
        while divisor(period, shift) % prime == 0 && physics.can_recur_after(period / prime) {
            let (time, by) = (period / prime, Cell { y: shift.y / prime, x: shift.x / prime });
            let (now, then) = (front(0)?, front(time)?);
            if !holds(time, &then, &mut shifted(&now, by))? || !holds(0, &now, &mut shifted(&then, by * -1))? {
                break;
            }
            (period, shift) = (time, by);
        }
    }
    // Each object adds its mean population.
    let common = parts.batch.iter().fold(1, |common: i128, object| common.lcm(&object.orbit.period().into()));
    let cells = parts
        .batch
        .iter()
        .map(|object| object.orbit.weight() as i128 * (common / i128::from(object.orbit.period())))
        .sum();
    let growth = (cells, common * i128::from(parts.period));
    Ok(Emitter {
        period,
        shift,
        batch: parts.batch.clone(),
        batch_periods: parts.period / period,
        growth,
        time: parts.time,
    })
}
