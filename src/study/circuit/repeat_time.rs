//! Proves at which spacings a circuit takes two inputs.
//!
//! All that one signal changes lies in three kinds of [`Stretch`]: the tracks of its ships until time 0, one box from then until the
//! circuit is restored, and the tracks of its outputs from then on. Changes that are more than twice the rule's radius apart do not affect
//! each other. So if no stretch of the first signal comes near one of the second, both do as they would alone. Whether two do
//! is a set of linear inequalities in the time and the spacing, which gives the widest spacing at which they can. Every
//! spacing up to that is run. From the end of a response on, an output's track is clear of all the circuit's, in whatever phase.
//!
//! There is no widest only for ships on parallel lanes. At wide spacings those pass each other in empty space, and in a way that
//! repeats as the spacing grows. One whole repeat is checked.

use num_integer::Integer;

use super::response::Response;
use super::setup::{Circuit, Input};
use super::{NoRepeat, Spacings};
use crate::base::{Control, Result};
use crate::objects::{Cell, EVER, Object, PAST, Stretch, Track, cells_at, corners, first_interaction};
use crate::study::identify::subject::Subject;

/// The longest period of a circuit, and the most spacings that are run.
const MAX_PERIOD: i64 = 1 << 12;
const MOST_SPACINGS: i64 = 1 << 20;
/// Two inputs may take this many generations longer to clear than one, and still count as having done the same.
const SLACK: i64 = 1024;
/// The generations between two looks at where a run has cells.
const LOOK_INTERVAL: i64 = 32;

enum Event<'a> {
    Put(&'a [Cell]),
    Take(&'a [Cell]),
    Look,
}

struct Trials<'a, 's> {
    subject: &'a mut Subject<'s>,
    circuit: &'a Circuit,
    response: &'a Response,
    /// The corners of a box that holds the pattern at each look.
    seen: (Cell, Cell),
}

fn delayed(objects: &[Object], delays: &[i64]) -> Vec<Object> {
    delays.iter().flat_map(|&delay| objects.iter().map(move |object| object.delayed(delay))).collect()
}

impl<'a> Trials<'a, '_> {
    fn ships_in(&self) -> &'a [Object] {
        if let Input::Ships(ships) = &self.circuit.input { ships } else { &[] }
    }

    fn events(&self, delays: &[i64]) -> Vec<(i64, Event<'a>)> {
        let mut events = Vec::new();
        for &delay in delays {
            if let Input::Cells(cells) = &self.circuit.input {
                events.push((delay, Event::Put(cells)));
            }
            events.extend(self.response.taken.iter().map(|(time, cells)| (delay + time, Event::Take(cells))));
        }
        if let [delay] = *delays {
            events.extend(
                (0..=self.response.end).step_by(LOOK_INTERVAL as usize).map(|time| (delay + time, Event::Look)),
            );
        }
        events.sort_by_key(|&(time, ref event)| (time, !matches!(event, Event::Take(_))));
        events
    }

    /// Whether inputs with these delays, which rise, each do what the first did. The last may take `slack` generations longer.
    fn do_the_same(&mut self, delays: &[i64], slack: i64) -> Result<bool> {
        let (events, ships_in) = (self.events(delays), delayed(self.ships_in(), delays));
        let Self { subject, circuit, response, seen } = self;
        if first_interaction(&subject.lists, &ships_in, PAST)?.is_some() {
            return Ok(false);
        }
        let mut state = subject.state_of(&cells_at(circuit.objects.iter().chain(&ships_in), 0))?;
        for (time, event) in events {
            state = subject.advance_to(&state, time)?;
            let (Event::Put(cells) | Event::Take(cells)) = event else {
                *seen = corners(subject.cells(&state)?.iter().chain([&seen.0, &seen.1]));
                continue;
            };
            let signal = subject.state_of(cells)?.tree;
            let (with, without) =
                (state.tree.union(subject.store, &signal)?, state.tree.difference(subject.store, &signal)?);
            let (before, after) = if let Event::Put(_) = event { (without, with) } else { (with, without) };
            if state.tree != before {
                return Ok(false);
            }
            state.tree = after;
        }
        let (ships_out, end) = (delayed(&response.ships, delays), delays[delays.len() - 1] + response.end);
        for end in [end, end + slack] {
            state = subject.advance_to(&state, end)?;
            if state.tree == subject.state_of(&cells_at(circuit.objects.iter().chain(&ships_out), end))?.tree {
                return Ok(first_interaction(&subject.lists, &ships_out, end..=i64::MAX)?.is_none());
            }
        }
        Ok(false)
    }

    /// Whether an input that is late by some generations can come from afar, and then does the same.
    fn works_alone(&mut self, delay: i64) -> Result<bool> {
        let all = [&self.circuit.objects[..], &delayed(self.ships_in(), &[delay])].concat();
        Ok(first_interaction(&self.subject.lists, &all, i64::MIN..=delay - 1)?.is_none()
            && self.do_the_same(&[delay], 0)?)
    }

    /// The least divisor of the circuit's period at every multiple of which an input works alone.
    fn least_period(&mut self, period: i64) -> Result<i64> {
        'divisors: for step in (1..period).filter(|step| period % step == 0) {
            for delay in (step..period).step_by(step as usize) {
                if !self.subject.lists.can_recur_after(delay) || !self.works_alone(delay)? {
                    continue 'divisors;
                }
            }
            return Ok(step);
        }
        Ok(period)
    }

    /// The widest spacing at which two signals can affect each other.
    fn widest_spacing(&self, period: i64) -> Result<Result<i64, NoRepeat>> {
        let (radius, end) = (self.subject.rule.radius(), i128::from(self.response.end));
        let stretch = |ship: &'a Object, times| (Stretch { track: ship.track(0), times }, Some(ship));
        let ins = self.ships_in().iter().map(|ship| stretch(ship, i128::MIN..=0));
        let outs = self.response.ships.iter().map(|ship| stretch(ship, end..=i128::MAX));
        let middle = Stretch { track: Track::of_box(self.seen).widened(LOOK_INTERVAL * radius), times: 0..=end };
        let all = Vec::from_iter(ins.chain(outs).chain([(middle, None)]));
        let (mut widest, mut first, mut second) = (0, Vec::new(), Vec::new());
        for ((ours, our_ship), (theirs, their_ship)) in
            all.iter().flat_map(|ours| all.iter().map(move |theirs| (ours, theirs)))
        {
            match (ours.delays_meeting(theirs, radius).map(|delays| *delays.end()), our_ship.zip(*their_ship)) {
                (Some(i128::MAX), Some((ours, theirs))) => {
                    first.push(ours);
                    second.push(theirs);
                }
                (delay, _) => widest = widest.max(delay.unwrap_or(0)),
            }
        }
        if widest / i128::from(period) > MOST_SPACINGS.into() {
            return Ok(Err(NoRepeat::Unproved));
        }
        Ok(self.check_passing([first, second], period)?.map(|()| widest as i64))
    }

    /// Checks that some ships of the first signal pass some of the second, on parallel lanes, at every multiple of `period`.
    fn check_passing(&self, ships: [Vec<&Object>; 2], period: i64) -> Result<Result<(), NoRepeat>> {
        let [first, second] = ships.map(|mut ships| {
            ships.sort_by_key(|&ship| std::ptr::from_ref(ship));
            ships.dedup_by_key(|ship| std::ptr::from_ref(*ship));
            Vec::from_iter(ships.into_iter().cloned())
        });
        let Some((ours, theirs)) = first.first().zip(second.first()) else { return Ok(Ok(())) };
        // Three velocities could come together in ways that do not repeat.
        if [&first, &second].iter().any(|ships| ships.iter().any(|ship| ship.velocity() != ships[0].velocity())) {
            return Ok(Err(NoRepeat::Unproved));
        }
        // If they go a and b cells in L generations, then L(b - a) more of spacing has them meet Lb later, and ab further on.
        let common =
            first.iter().chain(&second).fold(1, |all: i64, ship| all.lcm(&ship.orbit.period()).min(MAX_PERIOD));
        let [a, b] = [ours, theirs].map(|ship| ship.orbit.shift * (common / ship.orbit.period()));
        let repeat = common * (b.x - a.x).gcd(&(b.y - a.y));
        if common == MAX_PERIOD || repeat > MOST_SPACINGS {
            return Ok(Err(NoRepeat::Unproved));
        }
        for spacing in (0..repeat.lcm(&period)).step_by(period as usize) {
            if first_interaction(&self.subject.lists, &[first.clone(), delayed(&second, &[spacing])].concat(), EVER)?
                .is_some()
            {
                return Ok(Err(NoRepeat::ShipsMeet));
            }
        }
        Ok(Ok(()))
    }
}

/// Those of a circuit that its input restores. Progress goes to `control`.
pub(super) fn spacings(
    subject: &mut Subject<'_>,
    circuit: &Circuit,
    response: &Response,
    control: &Control,
) -> Result<Result<Spacings, NoRepeat>> {
    let mut trials = Trials { subject, circuit, response, seen: corners(&circuit.first_cells()) };
    let period = match circuit.period(MAX_PERIOD) {
        MAX_PERIOD => return Ok(Err(NoRepeat::Unproved)),
        _ if !trials.works_alone(0)? => return Ok(Err(NoRepeat::InputBlocked)),
        period => trials.least_period(period)?,
    };
    let widest = match trials.widest_spacing(period)? {
        Ok(widest) => widest,
        Err(reason) => return Ok(Err(reason)),
    };
    let (mut repeat_time, mut overclocks) = (period, Vec::new());
    for spacing in (period..=widest).step_by(period as usize) {
        control.report_fraction(spacing as f64 / widest as f64);
        if !trials.do_the_same(&[0, spacing], SLACK)? {
            overclocks.extend((repeat_time..spacing).step_by(period as usize).map(i64::unsigned_abs));
            repeat_time = spacing + period;
        }
    }
    Ok(Ok(Spacings { period: period.unsigned_abs(), repeat_time: repeat_time.unsigned_abs(), overclocks }))
}
