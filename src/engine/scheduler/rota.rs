//! Divides the time between HashLife and tiles, in shifts. Results never depend on the division.
//!
//! HashLife goes first, and its work is reviewed at intervals that double. It keeps the shift while
//! memoizing pays. If most of its work is base cases, or its stages are too short to reuse much, tiles
//! have a trial, and keep the shift if they are faster. They cannot tell when a pattern has begun to
//! repeat itself, so they hand back after a while, and HashLife has a longer look than the last.

use std::time::Duration;

use crate::engine::hashlife::worker::Tally;
use crate::engine::method::Speed;

/// HashLife's first review. Whatever takes less than this never meets tiles.
const FIRST_REVIEW: Duration = Duration::from_millis(4);
/// Reviews cost nothing while memoizing pays, so then they are no further apart than this.
const LONGEST_IDLE_REVIEW: Duration = Duration::from_secs(1);
/// After tiles have lost a trial, the next review is this many times further off.
const BACKOFF: u32 = 8;
/// In pure chaos, seven in eight of the nodes computed are base cases with a new answer. Engineered
/// patterns have up to 0.57, while all their squares are new. Above this share, memoizing does not pay.
const CHAOTIC_SHARE: f64 = 0.65;
/// Where tiles have just proved faster, chaos has not ended until the share is below this. In a settling
/// soup HashLife is as fast from about 0.5, but then takes twice the memory.
const CALM_SHARE: f64 = 0.32;
/// Stages up to this long spend more on finding their way down a tree than on anything else.
const SHORT_STAGE: f64 = 64.0;
/// Tiles are laid only when HashLife has computed this many nodes for each, so that laying them costs
/// little beside the time spent already.
const NODES_PER_TILE: u64 = 2;
/// A jump that has got this far is left to finish.
const WELL_UNDER_WAY: f64 = 0.25;
/// A trial lasts this fraction of HashLife's shift.
const TRIAL: u32 = 8;
/// A jump understates its progress, so tiles must be this many times as fast.
const MARGIN: f64 = 1.25;
/// A shift of tiles is this many times as long as HashLife's before it.
const SHIFT: u32 = 16;
/// Or only this many, if they would take over [`HOPELESS`] times as long to end the run.
const SHORT_SHIFT: u32 = 3;
const HOPELESS: u32 = 256;

/// How far a stage of HashLife has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub elapsed: Duration,
    pub generations: f64,
    pub work: Tally,
}

/// HashLife's work since its last review.
#[derive(Clone, Copy, Debug, Default)]
struct Period {
    elapsed: Duration,
    computed: u64,
    new_leaves: u64,
}

#[derive(Clone, Copy, Debug)]
enum Shift {
    HashLife {
        period: Period,
        computed: u64,
    },
    /// HashLife has been found wanting, after computing this many nodes.
    Handover {
        computed: u64,
    },
    /// What tiles have done since they were warm.
    Trial {
        speed: Speed,
    },
    Tiles {
        speed: Speed,
    },
}

/// Who makes the next stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    HashLife,
    /// Tiles, unless the pattern takes more than this many.
    Lay {
        most: usize,
    },
    /// The tiles that made the last.
    Tiles,
}

/// What tiles should do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    GoOn,
    /// Their shift is over.
    HandBack,
    /// They are slower.
    Lost,
}

pub(crate) struct Rota {
    shift: Shift,
    /// The time between HashLife's reviews.
    interval: Duration,
    /// HashLife's, in its present or last shift.
    speed: Speed,
    /// The share of new leaves above which HashLife hands over.
    share: f64,
    /// As much of the present stage as has been counted.
    counted: Reading,
}

impl Rota {
    const FRESH: Shift =
        Shift::HashLife { period: Period { elapsed: Duration::ZERO, computed: 0, new_leaves: 0 }, computed: 0 };

    pub fn new() -> Self {
        Self {
            shift: Self::FRESH,
            interval: FIRST_REVIEW,
            speed: Speed::default(),
            share: CHAOTIC_SHARE,
            counted: Reading::default(),
        }
    }

    pub fn duty(&self) -> Duty {
        match self.shift {
            Shift::HashLife { .. } => Duty::HashLife,
            Shift::Handover { computed } => Duty::Lay { most: (computed / NODES_PER_TILE) as usize },
            Shift::Trial { .. } | Shift::Tiles { .. } => Duty::Tiles,
        }
    }

    /// Hears of a stage of HashLife as it runs, and tells whether it should go on.
    pub fn watch_jump(&mut self, reading: Reading, done: f64) -> bool {
        self.count(reading);
        if done < WELL_UNDER_WAY {
            self.review(false);
        }
        matches!(self.shift, Shift::HashLife { .. })
    }

    /// Hears how a stage of HashLife ended. It has no generations unless it was finished.
    pub fn end_jump(&mut self, reading: Reading) {
        self.count(reading);
        self.counted = Reading::default();
        if reading.generations > 0.0 {
            self.review(reading.generations <= SHORT_STAGE);
        }
    }

    fn count(&mut self, reading: Reading) {
        let counted = std::mem::replace(&mut self.counted, reading);
        let (elapsed, nodes) = (reading.elapsed - counted.elapsed, reading.work.computed - counted.work.computed);
        let generations = (reading.generations - counted.generations).max(0.0);
        self.speed.blend(Speed { generations, seconds: elapsed.as_secs_f64() }, self.interval);
        match &mut self.shift {
            Shift::HashLife { period, computed } => {
                (period.elapsed, period.computed, *computed) =
                    (period.elapsed + elapsed, period.computed + nodes, *computed + nodes);
                period.new_leaves += reading.work.new_leaves - counted.work.new_leaves;
            }
            Shift::Handover { computed } => *computed += nodes,
            Shift::Trial { .. } | Shift::Tiles { .. } => {}
        }
    }

    fn review(&mut self, stages_are_short: bool) {
        let Shift::HashLife { period, computed } = self.shift else { return };
        if period.elapsed < self.interval {
            return;
        }
        if stages_are_short || period.new_leaves as f64 > self.share * period.computed as f64 {
            self.shift = Shift::Handover { computed };
        } else {
            self.shift = Shift::HashLife { period: Period::default(), computed };
            self.share = CHAOTIC_SHARE;
            self.interval = (2 * self.interval).min(LONGEST_IDLE_REVIEW.max(self.interval));
        }
    }

    /// Tiles cannot take the stage: there would be too many, or those laid hold another state.
    pub fn decline(&mut self) {
        let computed = if let Shift::Handover { computed } = self.shift { computed } else { 0 };
        self.shift = Shift::HashLife { period: Period::default(), computed };
        self.lengthen_interval();
    }

    fn lengthen_interval(&mut self) {
        self.interval += self.interval / 2;
    }

    /// Hears of some more generations on tiles, which have `remaining` to go. The first are cold, and do not count.
    pub fn watch_tiles(&mut self, lap: Speed, remaining: f64) -> Verdict {
        let interval = self.interval.as_secs_f64();
        self.shift = match self.shift {
            Shift::HashLife { .. } => return Verdict::HandBack,
            Shift::Handover { .. } => Shift::Trial { speed: Speed::default() },
            Shift::Trial { speed } if speed.seconds + lap.seconds < interval / f64::from(TRIAL) => {
                Shift::Trial { speed: speed + lap }
            }
            Shift::Trial { speed } if MARGIN * (speed + lap).seconds_for(1.0) > self.speed.seconds_for(1.0) => {
                (self.shift, self.share, self.interval) = (Self::FRESH, CHAOTIC_SHARE, BACKOFF * self.interval);
                return Verdict::Lost;
            }
            Shift::Trial { speed } | Shift::Tiles { speed } => Shift::Tiles { speed: speed + lap },
        };
        let Shift::Tiles { speed } = self.shift else { return Verdict::GoOn };
        let to_go = speed.seconds_for(remaining);
        let length = if to_go > interval * f64::from(HOPELESS) { SHORT_SHIFT } else { SHIFT };
        // HashLife would start cold, and could not make that up in the time of one more shift.
        let is_nearly_done = remaining > 0.0 && to_go < interval * f64::from(SHIFT);
        if speed.seconds < interval * f64::from(length) || is_nearly_done {
            return Verdict::GoOn;
        }
        (self.shift, self.speed, self.share) = (Self::FRESH, Speed::default(), CALM_SHARE);
        self.lengthen_interval();
        Verdict::HandBack
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_micros(250);

    /// Runs one endless jump on a pretended clock, given HashLife's share of new leaves and how many
    /// times as fast tiles are. Returns the share of the time that tiles had.
    fn simulate(rota: &mut Rota, seconds: u32, new_leaves: f64, speed_of_tiles: f64, remaining: f64) -> f64 {
        let (ticks, mut on_tiles, mut reading) = (seconds * 4000, 0, Reading::default());
        for _ in 0..ticks {
            if rota.duty() == Duty::HashLife {
                (reading.elapsed, reading.generations) = (reading.elapsed + TICK, reading.generations + 1.0);
                reading.work += Tally { computed: 1000, new_leaves: (1000.0 * new_leaves) as u64, ..Tally::default() };
                if !rota.watch_jump(reading, 0.0) {
                    rota.end_jump(Reading { generations: 0.0, ..std::mem::take(&mut reading) });
                }
            } else {
                rota.watch_tiles(Speed { generations: speed_of_tiles, seconds: TICK.as_secs_f64() }, remaining);
                on_tiles += 1;
            }
        }
        rota.end_jump(Reading { generations: 0.0, ..reading });
        f64::from(on_tiles) / f64::from(ticks)
    }

    #[test]
    fn tiles_are_never_tried_while_memoizing_pays() {
        assert_eq!(simulate(&mut Rota::new(), 10, 0.3, 5.0, 1e4), 0.0);
    }

    #[test]
    fn tiles_have_most_of_the_time_in_chaos_and_little_where_they_are_slower() {
        assert!(simulate(&mut Rota::new(), 10, 0.85, 5.0, 2e4) > 0.9);
        assert!((0.001..0.13).contains(&simulate(&mut Rota::new(), 10, 0.85, 0.5, 2e4)));
    }

    #[test]
    fn hashlife_has_more_of_a_run_that_tiles_could_never_end() {
        assert!((0.6..0.85).contains(&simulate(&mut Rota::new(), 10, 0.85, 5.0, 1e18)));
    }

    #[test]
    fn hashlife_takes_over_soon_after_chaos_ends() {
        let mut rota = Rota::new();
        simulate(&mut rota, 2, 0.85, 5.0, 1e18);
        simulate(&mut rota, 1, 0.1, 5.0, 1e18);
        assert_eq!(simulate(&mut rota, 10, 0.1, 5.0, 1e18), 0.0);
    }
}
