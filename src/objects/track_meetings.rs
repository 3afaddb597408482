//! Boxes that move at constant velocity, and exactly when two of them can be near each other.
//!
//! Cells that are over twice the rule's radius apart on either axis share no neighbourhood, so patterns whose
//! boxes are never *near*, within that distance, evolve as if each were alone. All arithmetic is in integers, and
//! an overflow counts as "may meet at any time".

use std::ops::RangeInclusive;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::cell_list::Cell;
use super::list_rule::ListRule;
use super::obstacle::{Obstacle, Result};
use super::orientation::Orientation;

/// An interval of times or of batch numbers. An end at the type's limit is unbounded.
pub(crate) type Interval = RangeInclusive<i128>;
pub(crate) const ALWAYS: Interval = i128::MIN..=i128::MAX;

/// On each axis, every cell obeys `low <= position * period - shift * time <= high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    shift: Cell,
    period: i64,
    low: [i128; 2],
    high: [i128; 2],
}

/// The condition `t * time + k * batch <= bound`.
#[derive(Clone, Copy)]
struct Condition {
    t: i128,
    k: i128,
    bound: i128,
}

/// Copies of a track: batch k, from 0 on, is moved by k times `shift` and runs k periods late.
/// It is born at the end of its period.
#[derive(Clone, Copy)]
pub(crate) struct Stream {
    pub shift: Cell,
    pub period: i64,
}

impl Track {
    /// A track with no cells yet.
    pub fn new(shift: Cell, period: i64) -> Self {
        Self { shift, period, low: [i128::MAX; 2], high: [i128::MIN; 2] }
    }

    /// Where a cell lies in the frame that moves with the track, times the period.
    pub fn comoving(&self, cell: Cell, time: i64) -> [i128; 2] {
        [0, 1].map(|axis| {
            i128::from(cell.axes()[axis]) * i128::from(self.period)
                - i128::from(self.shift.axes()[axis]) * i128::from(time)
        })
    }

    /// That of a box which stays in place, by its top-left and bottom-right cells.
    pub fn of_box((low, high): (Cell, Cell)) -> Self {
        Self { low: low.axes().map(i128::from), high: high.axes().map(i128::from), ..Self::new(Cell::default(), 1) }
    }

    pub fn include(&mut self, cell: Cell, time: i64) {
        self.include_comoving(self.comoving(cell, time));
    }

    fn include_comoving(&mut self, place: [i128; 2]) {
        for (axis, position) in place.into_iter().enumerate() {
            (self.low[axis], self.high[axis]) = (self.low[axis].min(position), self.high[axis].max(position));
        }
    }

    /// The same, displaced and running some generations late.
    pub fn moved(&self, by: Cell, delay: i64) -> Self {
        let [x, y] = self.comoving(by, delay);
        Self { low: [self.low[0] + x, self.low[1] + y], high: [self.high[0] + x, self.high[1] + y], ..*self }
    }

    /// A track that holds this one, turned.
    pub fn turned(&self, orientation: Orientation) -> Self {
        let mut turned = Self::new(orientation.apply(self.shift), self.period);
        let [across, down] = [(1, 0), (0, 1)].map(|unit| orientation.apply(Cell::new(unit)).axes().map(i128::from));
        for [x, y] in [self.low, self.high, [self.low[0], self.high[1]], [self.high[0], self.low[1]]] {
            turned.include_comoving([0, 1].map(|axis| x * across[axis] + y * down[axis]));
        }
        turned
    }

    /// The same with a margin of some cells all round.
    pub fn widened(self, margin: i64) -> Self {
        let margin = i128::from(margin) * i128::from(self.period);
        Self { low: self.low.map(|low| low - margin), high: self.high.map(|high| high + margin), ..self }
    }

    pub fn velocity(&self) -> (Cell, i64) {
        velocity(self.shift, self.period)
    }

    /// The positions on one axis that the box covers from one time to another.
    pub fn sweep(&self, axis: usize, from: i64, to: i64) -> Interval {
        let (period, [from, to]) =
            (i128::from(self.period), [from, to].map(|time| i128::from(self.shift.axes()[axis]) * i128::from(time)));
        Integer::div_floor(&(self.low[axis] + from.min(to)), &period)
            ..=Integer::div_ceil(&(self.high[axis] + from.max(to)), &period)
    }

    /// The conditions for being near batch k of `other`, which lies `k * pitch / other.period` further on.
    fn conditions(&self, other: &Self, pitch: [i128; 2], radius: i64) -> Option<[Condition; 4]> {
        let near = 2 * i128::from(radius);
        let (ours, theirs) = (i128::from(self.period), i128::from(other.period));
        let gap = |high: i128, high_scale: i128, low: i128, low_scale: i128| {
            high.checked_mul(high_scale)?.checked_sub(low.checked_mul(low_scale)?)?.checked_add(near * ours * theirs)
        };
        let on = |axis: usize| {
            let t = i128::from(self.shift.axes()[axis]) * theirs - i128::from(other.shift.axes()[axis]) * ours;
            let k = -pitch[axis].checked_mul(ours)?;
            let not_past = Condition { t, k, bound: gap(other.high[axis], ours, self.low[axis], theirs)? };
            Some((not_past, Condition { t: -t, k: -k, bound: gap(self.high[axis], theirs, other.low[axis], ours)? }))
        };
        let (x, y) = (on(0)?, on(1)?);
        Some([x.0, x.1, y.0, y.1])
    }

    /// The times at which the two may be near, if any.
    pub fn meeting(&self, other: &Self, radius: i64) -> Option<Interval> {
        self.conditions(other, [0; 2], radius)
            .map_or(Some(ALWAYS), |conditions| solve(conditions.map(|c| (c.t, c.bound))))
    }

    /// The times, and the batches, in which this may be near a stream of copies of `other`.
    pub fn meeting_with_stream(&self, other: &Self, stream: &Stream, radius: i64) -> Option<(Interval, Interval)> {
        let Some(near) = self.conditions(other, other.comoving(stream.shift, stream.period), radius) else {
            return Some((ALWAYS, ALWAYS));
        };
        let started = Condition { t: -1, k: stream.period.into(), bound: (-stream.period).into() };
        let all = [near[0], near[1], near[2], near[3], started, Condition { t: 0, k: -1, bound: 0 }];
        Some((project(&all)?, project(&all.map(|c| Condition { t: c.k, k: c.t, ..c }))?))
    }
}

/// A track that holds only for some times.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub track: Track,
    pub times: Interval,
}

impl Stretch {
    /// The delays from 1 up with which another may come near this, if any.
    pub fn delays_meeting(&self, other: &Self, radius: i64) -> Option<Interval> {
        let pitch = other.track.comoving(Cell::default(), 1);
        let Some(near) = self.track.conditions(&other.track, pitch, radius) else { return Some(ALWAYS) };
        // The other's own time is ours, less the delay.
        let within = |times: &Interval, k: i128| {
            let from = (*times.start() != i128::MIN).then(|| Condition { t: -1, k: -k, bound: -times.start() });
            from.into_iter().chain((*times.end() != i128::MAX).then(|| Condition { t: 1, k, bound: *times.end() }))
        };
        let all = near.into_iter().chain(within(&self.times, 0)).chain(within(&other.times, -1));
        let all = all.chain([Condition { t: 0, k: -1, bound: -1 }]);
        project(&Vec::from_iter(all.map(|c| Condition { t: c.k, k: c.t, ..c })))
    }
}

/// The integers n for which each `factor * n <= bound`.
fn solve(conditions: impl IntoIterator<Item = (i128, i128)>) -> Option<Interval> {
    let (mut least, mut most) = (i128::MIN, i128::MAX);
    for (factor, bound) in conditions {
        match factor.signum() {
            0 if bound < 0 => return None,
            1 => most = most.min(Integer::div_floor(&bound, &factor)),
            -1 => least = least.max(Integer::div_ceil(&bound, &factor)),
            _ => {}
        }
    }
    (least <= most).then_some(least..=most)
}

/// The times for which some real batch number meets every condition, by Fourier-Motzkin elimination.
/// Dropping a pair that overflows can only widen the answer.
fn project(conditions: &[Condition]) -> Option<Interval> {
    let with_sign = |sign: i128| conditions.iter().filter(move |condition| condition.k.signum() == sign);
    let cancel = |a: &Condition, b: &Condition| {
        let sum = |of_a: i128, of_b: i128| of_a.checked_mul(-b.k)?.checked_add(of_b.checked_mul(a.k)?);
        Some((sum(a.t, b.t)?, sum(a.bound, b.bound)?))
    };
    let pairs = with_sign(1).flat_map(|a| with_sign(-1).filter_map(move |b| cancel(a, b)));
    solve(with_sign(0).map(|condition| (condition.t, condition.bound)).chain(pairs))
}

/// Two tracks, by their places in a list, and when they may be near.
pub(crate) struct Meeting {
    pub pair: [usize; 2],
    /// [`ALWAYS`] if they have the same velocity.
    pub times: Interval,
}

/// Every pair of tracks that is ever near, in the past or the future.
pub(crate) fn meetings(lists: &ListRule, tracks: &[Track]) -> Result<Vec<Meeting>> {
    let mut by_velocity = FxHashMap::<_, Vec<(Interval, usize)>>::default();
    for (place, track) in tracks.iter().enumerate() {
        by_velocity.entry(track.velocity()).or_default().push((track.sweep(0, 0, 0), place));
    }
    let mut groups: Vec<_> = by_velocity.into_values().collect();
    groups.iter_mut().for_each(|group| group.sort_unstable_by_key(|(columns, _)| *columns.start()));
    let mut found = Vec::new();
    let radius = lists.compiled.radius;
    for (number, group) in groups.iter().enumerate() {
        for (rank, (columns, a)) in group.iter().enumerate() {
            lists.control.check()?;
            let abreast = group[rank + 1..]
                .iter()
                .take_while(|(others, _)| *others.start() <= columns.end() + 2 * i128::from(radius));
            for (_, b) in abreast.chain(groups[..number].iter().flatten()) {
                found.extend(tracks[*a].meeting(&tracks[*b], radius).map(|times| Meeting { pair: [*a, *b], times }));
            }
            if found.len() > lists.max_cells {
                return Err(Obstacle::TooLarge);
            }
        }
    }
    Ok(found)
}

/// A velocity in lowest terms: a shift and the generations that it takes.
pub(crate) fn velocity(shift: Cell, period: i64) -> (Cell, i64) {
    let divisor = shift.x.gcd(&shift.y).gcd(&period);
    (Cell::new((shift.x / divisor, shift.y / divisor)), period / divisor)
}

/// No search goes further than this, so that times and positions fit 64 bits with room to spare.
pub(crate) const MAX_TIME: i64 = 1 << 56;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_radius_makes_a_meeting_start_sooner_and_end_later() {
        let [mut still, mut moving] = [0, 1].map(|speed| Track::new(Cell::new((speed, 0)), 1));
        still.include(Cell::new((100, 4)), 0);
        moving.include(Cell::default(), 0);
        assert_eq!([1, 2, 5].map(|radius| moving.meeting(&still, radius)), [None, Some(96..=104), Some(90..=110)]);
    }
}
