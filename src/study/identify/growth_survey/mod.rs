//! How the population grows, read off exact populations at distant generations. None of it is proof.
//!
//! The survey doubles the time until it is about 2^100. Now and then it takes a *round* of samples through one
//! doubling, at generations that differ in their ratios and in their remainders. Powers of two alone can make a
//! sawtooth look linear, and even generations alone hide a population that beats.

mod law;
mod sawtooth;

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::analysis::{GrowthLaw, Trend, TrendKind};
use super::subject::Subject;
use crate::base::{Natural, log2, ratio};
use crate::objects::Result;
use crate::tree::State;
pub(super) use law::nearest_coefficient;

/// Times are given by their *exponents*: a round ends at 2 to that power.
const FIRST_EXPONENT: u64 = 6;
const LAST_EXPONENT: u64 = 100;
/// By this, most methuselahs have ended.
const LATE_EXPONENT: u64 = 15;
/// Nothing is said of a pattern until this, nor until light has crossed it 2 to the second power times.
const TELLING_EXPONENT: u64 = 27;
const CROSSINGS_EXPONENT: u64 = 4;
/// A wider pattern than 2 to this power is not surveyed.
const WIDEST: u64 = 500;
/// Each sample of a round is this many generations past an eighth of its doubling. They differ modulo 8.
const OFFSETS: [u8; 8] = [1, 2, 3, 12, 13, 22, 31, 0];

pub(super) struct Sample {
    time: BigUint,
    population: BigUint,
}

/// The last of its samples is at 2 to the power of `exponent`.
pub(super) struct Round {
    pub exponent: u64,
    samples: Vec<Sample>,
    /// The population at a time far from any multiple of a large power of two, if the samples showed no growth.
    /// That is when a replicator is full.
    between: Option<BigUint>,
}

impl Round {
    fn populations(&self) -> impl Iterator<Item = &BigUint> {
        self.samples.iter().map(|sample| &sample.population)
    }

    fn total(&self) -> BigUint {
        self.populations().sum()
    }

    /// The power of the time as which the population has grown since an earlier round.
    fn power_since(&self, earlier: &Self) -> f64 {
        (log2(&self.total()) - log2(&earlier.total())) / (self.exponent - earlier.exponent) as f64
    }

    fn hides_peak(&self, factor: u32) -> bool {
        self.between > self.populations().max().map(|greatest| greatest * factor)
    }

    fn exceeds(&self, earlier: &Self) -> bool {
        self.populations().min() > earlier.populations().max()
    }

    /// Whether the population has kept in proportion to a power of the time, within this round and since another.
    fn keeps_to(&self, degree: u32, earlier: &Self) -> bool {
        const DRIFT: f64 = 0.02;
        const SPREAD: f64 = 1.5;
        let drift = (self.power_since(earlier) - f64::from(degree)) * (self.exponent - earlier.exponent) as f64;
        let shares = || self.samples.iter().map(|sample| ratio(&sample.population, &sample.time.pow(degree)));
        drift.abs() < DRIFT && shares().fold(0.0, f64::max) < SPREAD * shares().fold(f64::MAX, f64::min)
    }
}

/// What the latest round says.
#[derive(Clone, Default)]
pub(super) struct Outlook {
    pub trend: Option<Trend>,
    pub law: Option<GrowthLaw>,
    /// The power of the time as which the population grows, if that has been steady.
    pub power: Option<f64>,
}

pub(super) struct Survey {
    /// The pattern at the latest powers of two, of which the last is 2 to the power of `exponent`.
    states: VecDeque<State>,
    exponent: u64,
    /// The greatest population at a power of two, and how many in a row have each been the greatest so far.
    record: BigUint,
    records_in_a_row: u32,
    next_round: u64,
    last_round: u64,
    rounds: Vec<Round>,
    pub outlook: Outlook,
}

impl Survey {
    pub fn new(subject: &Subject<'_>) -> Self {
        let bounds = subject.start.tree.bounds(subject.store);
        let width = bounds.map_or(0, |bounds| bounds.width().max(bounds.height()).0.bits());
        let next_round = FIRST_EXPONENT.max(width + CROSSINGS_EXPONENT);
        let last_round = if width > WIDEST { 0 } else { LAST_EXPONENT.max(3 * next_round) };
        let (states, rounds) = (VecDeque::new(), Vec::new());
        let (record, records_in_a_row) = (subject.population(&subject.start), 0);
        Self {
            states,
            exponent: 0,
            record,
            records_in_a_row,
            next_round,
            last_round,
            rounds,
            outlook: Outlook::default(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.exponent >= self.last_round
    }

    /// The last two rounds, once it is late.
    fn late_rounds(&self) -> Option<&[Round; 2]> {
        self.rounds.last_chunk().filter(|[_, latest]| latest.exponent >= LATE_EXPONENT)
    }

    /// Whether the population has a trend, or has at least doubled since the round before.
    pub fn is_growing(&self) -> bool {
        self.kind().is_some()
            || self.late_rounds().is_some_and(|[earlier, latest]| latest.total() > earlier.total() * 2u8)
    }

    /// Whether it has left the range of the round before, as that of a large gun does long before it doubles.
    pub fn is_rising(&self) -> bool {
        self.late_rounds().is_some_and(|[earlier, latest]| latest.exceeds(earlier))
    }

    /// A large gun does, long before its first round.
    pub fn keeps_setting_records(&self) -> bool {
        self.records_in_a_row >= 2
    }

    pub fn is_level(&self) -> bool {
        self.late_rounds().is_some() && !self.is_rising() && !self.is_growing()
    }

    /// Whether it has come far enough to say something.
    pub fn is_telling(&self) -> bool {
        self.exponent >= TELLING_EXPONENT
    }

    pub fn kind(&self) -> Option<TrendKind> {
        self.outlook.trend.as_ref().map(|trend| trend.kind)
    }

    /// The pattern at the latest power of two.
    pub fn state(&self) -> Option<&State> {
        self.states.back()
    }

    /// The latest round and the pattern at its end, if that is as far as the survey has come.
    pub fn fresh_round(&self) -> Option<(&Round, &State)> {
        self.rounds.last().filter(|round| round.exponent == self.exponent).zip(self.states.back())
    }

    /// Doubles the time. If it is stopped, it is as it was.
    pub fn advance(&mut self, subject: &mut Subject<'_>) -> Result<()> {
        let Some(state) = self.states.back().cloned() else {
            self.states.push_back(subject.advance(&subject.start.clone(), 1u8)?);
            return Ok(());
        };
        let next = subject.advance(&state, BigUint::from(1u8) << self.exponent)?;
        if self.exponent + 1 == self.next_round {
            let mut round = take_round(subject, state.clone(), self.next_round)?;
            if self.rounds.last().is_some_and(|earlier| !round.exceeds(earlier)) {
                let later = subject.advance(&state, (BigUint::from(1u8) << self.exponent) / 3u8)?;
                round.between = Some(subject.population(&later));
            }
            self.outlook = self.judge(subject, &round)?;
            self.rounds.push(round);
            self.plan_next_round();
        }
        let population = subject.population(&next);
        self.records_in_a_row = if population > self.record { self.records_in_a_row + 1 } else { 0 };
        self.record = population.max(std::mem::take(&mut self.record));
        self.states.push_back(next);
        self.states.drain(..self.states.len().saturating_sub(sawtooth::DOUBLINGS));
        self.exponent += 1;
        Ok(())
    }

    /// Each round's exponent is a quarter more than the last, and the final two are not crowded.
    fn plan_next_round(&mut self) {
        let next = self.next_round + (self.next_round / 4).max(2);
        self.next_round = if next + next / 8 > self.last_round { self.last_round } else { next };
    }

    fn judge(&self, subject: &mut Subject<'_>, round: &Round) -> Result<Outlook> {
        /// The most by which the powers of two stretches may differ, and the most that a logarithm's may be.
        const SLIGHT: f64 = 0.1;
        /// A population this many times greater between the samples shows that they mislead.
        const MISLEADING: u32 = 2;
        let [.., first, second] = &self.rounds[..] else { return Ok(Outlook::default()) };
        let power = round.power_since(second);
        let is_steady = (power - second.power_since(first)).abs() < SLIGHT && !round.hides_peak(MISLEADING);
        // An engine's own phases can outweigh what a logarithm gains in one round.
        let keeps_rising = self
            .rounds
            .last_chunk()
            .is_some_and(|[oldest, ..]: &[Round; 4]| round.exceeds(first) && first.exceeds(oldest));
        // A population that has lately set a record may be growing, however little that shows in its power.
        let greatest = |rounds: &[Round]| rounds.iter().flat_map(Round::populations).max().cloned();
        let (older, recent) = self.rounds.split_at(self.rounds.len() - 1);
        let has_record = greatest(recent).max(round.populations().max().cloned()) > greatest(older);
        let is_steady = is_steady && (power >= SLIGHT || !has_record);
        let mut outlook = Outlook { power: is_steady.then_some(power), ..Outlook::default() };
        if round.exponent < TELLING_EXPONENT {
            return Ok(outlook);
        }
        outlook.law = law::law(second, round);
        let has_degree = |degree| match &outlook.law {
            Some(law) => law.degree == degree,
            None => round.keeps_to(degree, second) && second.keeps_to(degree, first),
        };
        let kind = match () {
            () if has_degree(1) => Some(TrendKind::Linear),
            () if has_degree(2) => Some(TrendKind::Quadratic),
            () if keeps_rising && power < SLIGHT => Some(TrendKind::Logarithmic),
            () if round.hides_peak(sawtooth::DEPTH) && round.between > second.between => Some(TrendKind::Sawtooth),
            () if sawtooth::falls_back(subject, &self.states, self.exponent)? => Some(TrendKind::Sawtooth),
            () => None,
        };
        outlook.power.take_if(|_| matches!(kind, Some(TrendKind::Logarithmic | TrendKind::Sawtooth)));
        let kind = match (kind, self.states.back()) {
            (Some(TrendKind::Sawtooth), Some(state)) if sawtooth::leaps(subject, state, self.exponent)? => {
                Some(TrendKind::Replicator)
            }
            _ => kind,
        };
        let checked_to = Natural(&subject.start.generation + (BigUint::from(1u8) << round.exponent));
        Ok(Outlook { trend: kind.map(|kind| Trend { kind, checked_to }), ..outlook })
    }
}

/// `state` is halfway to the round's end.
fn take_round(subject: &mut Subject<'_>, mut state: State, exponent: u64) -> Result<Round> {
    let (eighth, mut samples) = ((BigUint::from(1u8) << (exponent - 1)) / OFFSETS.len(), Vec::new());
    for offset in OFFSETS {
        // The offsets are left behind, since the RESULTs in hand are for whole eighths.
        state = subject.advance(&state, eighth.clone())?;
        let sampled = subject.advance(&state, offset)?;
        let time = &sampled.generation - &subject.start.generation;
        samples.push(Sample { time, population: subject.population(&sampled) });
    }
    Ok(Round { exponent, samples, between: None })
}
