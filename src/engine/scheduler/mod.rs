//! Chooses each stage's method, length and threads. Results never depend on its choices.
//!
//! A *stage* is a part of a run, made by one method. A *jump* is a stage of HashLife or StreamLife.
//!
//! It reads no clock and touches no store. All that it knows is the [`Measurement`]s that it is given, so a recorded
//! run can be replayed. It [plans](Scheduler::plan) a stage, [reviews](Scheduler::review) it while it runs, and learns
//! from its [end](Scheduler::finish).
//!
//! HashLife is the default. A *probe* gives another method real stages for a short time, to see whether it is faster.

mod flat_probe;
mod jump_log;
mod speed;
mod stage_length;
mod streamlife_probe;
#[cfg(test)]
mod tests;
mod thread_count;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::flat::blocks::CYCLE;
use super::kernel::{Kernel, MAX_GENERATIONS};
use super::stage::{Measurement, MethodKind, Setback, Stage, Verdict, roughly};
use crate::base::Stop;
use crate::rule::family::Family;
use crate::rule::grid::{Grid, Topology};
use crate::rule::{Parity, Rule};
use flat_probe::FlatProbe;
use speed::Speed;
use stage_length::{StageLength, TimeLimit};
use streamlife_probe::{JumpCriteria, StreamLifeProbe};
use thread_count::ThreadCount;

/// When a flat method is forced, it makes all of a run of up to this many generations.
const LONGEST_FORCED: u32 = 1 << 16;
/// Of a longer run it makes only this many, since it could never end most of those.
const FORCED_START: u32 = 1 << 10;
/// Even when forced, it leaves to HashLife a pattern so repetitive that it has more tiles than this for each node.
const TILES_PER_NODE: u64 = 32;
/// The generations in a stage of tiles, on a grid that HashLife can take only a few at a time. Cycles are seen between stages.
const SHORT_JUMPS_STAGE: u32 = 32;
/// Blocks leave the last few generations of a run to HashLife. That is worth it only in a run of at least this many.
const SHORTEST_WITH_REMAINDER: u32 = 512;
/// A flat stage with up to this many generations is judged only whole, since much of its cost is in making the tree.
const JUDGED_WHOLE: f64 = 8.0;
/// Patterns of Super and Investigator have no lone moving heads, so changes are probed as late as beside a kernel this fast.
const SUFFIX_SPEED: f64 = 4.0;

/// What has been learned from all of a rule's runs.
pub(super) struct Scheduler {
    forced: Option<MethodKind>,
    grid: Option<Grid>,
    streamlife: StreamLifeProbe,
    flat: FlatProbe,
    threads: ThreadCount,
}

/// What has been learned from one run.
pub(super) struct RunPlan {
    pub length: BigUint,
    stage_length: StageLength,
    longest_jump: Option<LongestJump>,
    is_too_large_for_a_board: bool,
    /// See [`Stage::head_start`].
    head_start: u64,
}

/// A grid with joined edges limits the generations of a jump.
struct LongestJump {
    now: BigUint,
    at_first: BigUint,
}

/// Where a run stands.
pub(super) struct Situation<'a> {
    pub remaining: &'a BigUint,
    pub parity: Parity,
    pub nodes_in_store: u64,
    pub time_left: Option<Duration>,
}

/// How a stage that is under way is judged.
pub(super) enum Criteria {
    Jump { generations: BigUint, remaining: f64, limit: TimeLimit, probe: JumpCriteria },
    Flat(FlatCriteria),
}

pub(super) struct FlatCriteria {
    generations: f64,
    /// The generations from the start of the stage to the end of the run.
    remaining: f64,
    target_duration: Duration,
    last_reviewed: Measurement,
    verdict: Verdict,
}

impl RunPlan {
    pub fn new(length: BigUint, longest_jump: Option<BigUint>) -> Self {
        let longest_jump = longest_jump.map(|at_first| LongestJump { now: at_first.clone(), at_first });
        Self {
            length,
            stage_length: StageLength::default(),
            longest_jump,
            is_too_large_for_a_board: false,
            head_start: 0,
        }
    }

    /// A torus that is unbounded one way need never cycle, and a long thin one takes an age to, so their jumps grow
    /// while they find nothing new to run. The first kind gains a quarter of its bits each time. The second doubles, up
    /// to an eighth of its length.
    fn adapt_longest_jump(&mut self, grid: Option<Grid>, found_nothing_new: bool) {
        let Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, width, height }) = grid else { return };
        let Some(LongestJump { now: longest, at_first }) = &mut self.longest_jump else { return };
        if !found_nothing_new {
            *longest = (&*longest >> 1u8).max(at_first.clone());
        } else if width == 0 || height == 0 {
            *longest <<= longest.bits() / 4;
        } else if *longest < (width.max(height).unsigned_abs() / 8).into() {
            *longest <<= 1u8;
        }
    }
}

impl Scheduler {
    /// A method that is `forced` is used wherever the rule allows it.
    pub fn new(rule: &Rule, kernel: &Kernel, forced: Option<MethodKind>) -> Self {
        let flat = match (rule.family(), rule.grid()) {
            (Family::TwoState, None) => vec![MethodKind::Blocks, MethodKind::Tiles],
            (Family::TwoState, Some(_)) => vec![MethodKind::Tiles],
            (Family::Generations { .. } | Family::History(_), None) => vec![MethodKind::Blocks],
            (Family::Tabulated(_), None) => vec![MethodKind::Changes],
            (Family::LargerThanLife(_), _) => vec![MethodKind::Sums],
            (_, Some(_)) => Vec::new(),
        };
        let suits_streamlife = *rule.family() == Family::TwoState && rule.grid().is_none() && !rule.compiled().strobes;
        let suits =
            |method: MethodKind| flat.contains(&method) || (method == MethodKind::StreamLife && suits_streamlife);
        let forced = forced.map(|method| if suits(method) { method } else { MethodKind::HashLife });
        let jumps = if suits_streamlife && !forced.is_some_and(MethodKind::is_flat) {
            forced
        } else {
            Some(MethodKind::HashLife)
        };
        let kernel_speed = match rule.family() {
            Family::Tabulated(_) if rule.suffix().is_some() => SUFFIX_SPEED,
            Family::Tabulated(_) | Family::LargerThanLife(_) => 1.0,
            _ => kernel.speed_over_lookup(rule.planes()),
        };
        Self {
            forced,
            grid: rule.grid(),
            streamlife: StreamLifeProbe::new(jumps),
            flat: FlatProbe::new(if forced.is_none() { flat } else { Vec::new() }, kernel_speed),
            threads: ThreadCount::default(),
        }
    }

    /// Runs that are short, one after another, never give StreamLife the time to warm up. So a caller that has seen
    /// streams may say so. It is still dropped if it finds none, or lacks room.
    pub fn expect_streams(&mut self, expects: bool) {
        self.streamlife.expect_streams(expects);
    }

    /// Whether what StreamLife has learned is worth its memory.
    pub fn has_use_for_streamlife(&self) -> bool {
        self.streamlife.is_in_use()
    }

    pub fn plan(&mut self, run: &RunPlan, situation: &Situation<'_>) -> (Stage, Criteria) {
        let remaining = situation.remaining;
        if let Some(stage) = self.plan_flat(run, situation) {
            let criteria = FlatCriteria {
                generations: roughly(&stage.generations),
                remaining: roughly(remaining),
                target_duration: run.stage_length.target(),
                last_reviewed: Measurement::default(),
                verdict: Verdict::GoOn,
            };
            return (stage, Criteria::Flat(criteria));
        }
        let length = match situation.parity {
            Parity::Odd => BigUint::one(),
            Parity::Even => run.stage_length.next(&(&run.length - remaining), remaining),
        };
        let generations = match &run.longest_jump {
            Some(longest) => length.min(longest.now.clone()),
            None => length,
        };
        let limit = run.stage_length.limit(&generations, situation.time_left);
        let probe = self.streamlife.plan(&generations, remaining, run.stage_length.is_divided());
        let stage = Stage {
            method: probe.method,
            generations: generations.clone(),
            head_start: 0,
            threads: self.threads.now,
            most_tiles: 0,
        };
        (stage, Criteria::Jump { generations, remaining: roughly(remaining), limit, probe })
    }

    /// The next stage, if a flat method makes it.
    fn plan_flat(&mut self, run: &RunPlan, situation: &Situation<'_>) -> Option<Stage> {
        let (remaining, head_start) = (situation.remaining, run.head_start);
        let (method, most_tiles, longest) = match self.forced.filter(|method| method.is_flat()) {
            Some(_) if run.is_too_large_for_a_board => return None,
            Some(method) => {
                let done = &run.length - remaining;
                let longest = match run.length <= LONGEST_FORCED.into() {
                    true => None,
                    false => Some((done < FORCED_START.into()).then(|| FORCED_START - done)?),
                };
                (method, (TILES_PER_NODE * situation.nodes_in_store) as usize, longest)
            }
            None => {
                let method = self.choose_flat(run, situation)?;
                let longest = run.longest_jump.as_ref().map(|longest| &longest.now);
                let on_grid = |longest: &BigUint| {
                    if *longest < MAX_GENERATIONS.into() { SHORT_JUMPS_STAGE.into() } else { longest.clone() }
                };
                (method, self.flat.most_tiles(method), longest.map(on_grid))
            }
        };
        let mut generations = longest.filter(|longest| longest < remaining).unwrap_or_else(|| remaining.clone());
        if method == MethodKind::Blocks {
            generations -= &generations % CYCLE;
        }
        let can_start =
            generations > head_start.into() && (method != MethodKind::Blocks || situation.parity == Parity::Even);
        can_start.then_some(Stage { method, generations, head_start, threads: self.threads.now, most_tiles })
    }

    /// The flat method whose probe or turn it is, once any that do not suit this run have been passed over.
    fn choose_flat(&mut self, run: &RunPlan, situation: &Situation<'_>) -> Option<MethodKind> {
        let remaining = roughly(situation.remaining);
        let suits_blocks = || {
            run.length >= SHORTEST_WITH_REMAINDER.into()
                || (situation.parity == Parity::Even && (situation.remaining % CYCLE).is_zero())
        };
        loop {
            let method = self.flat.method()?;
            if !self.flat.is_out_of_reach(remaining) && (method != MethodKind::Blocks || suits_blocks()) {
                return Some(method);
            }
            self.flat.decline(remaining);
        }
    }

    pub fn review(&mut self, criteria: &mut Criteria, measured: Measurement) -> Verdict {
        match criteria {
            Criteria::Jump { generations, remaining, limit, probe } => {
                if let Some(threads) = self.threads.review(measured) {
                    return Verdict::UseThreads(threads);
                }
                let goes_on = self.flat.review_jump(measured, roughly(generations), *remaining)
                    && probe.is_promising(measured)
                    && limit.allows(measured);
                if goes_on { Verdict::GoOn } else { Verdict::Abandon }
            }
            // A head start reports no progress.
            Criteria::Flat(_) if measured.done == 0.0 => self.flat.review_head_start(measured.elapsed),
            Criteria::Flat(criteria) => {
                if criteria.generations > JUDGED_WHOLE {
                    self.judge_flat(criteria, measured);
                }
                let is_overdue = criteria.verdict == Verdict::GoOn && measured.elapsed >= criteria.target_duration;
                if is_overdue { Verdict::EndSoon } else { criteria.verdict }
            }
        }
    }

    fn judge_flat(&mut self, criteria: &mut FlatCriteria, measured: Measurement) {
        if self.forced.is_none() && criteria.verdict == Verdict::GoOn {
            let lap = Speed::between(
                std::mem::replace(&mut criteria.last_reviewed, measured),
                measured,
                criteria.generations,
            );
            let made = (measured.done * criteria.generations).round();
            criteria.verdict = self.flat.review_lap(lap, criteria.remaining - made);
        }
    }

    /// It fails if the run cannot go on. After any other setback, the next plan differs.
    pub fn finish(
        &mut self,
        run: &mut RunPlan,
        criteria: Criteria,
        measured: Measurement,
        setback: Option<Setback>,
    ) -> Result<(), Stop> {
        run.stage_length.spent += measured.elapsed;
        // A head start serves each probe in turn, unless it was what took too long.
        if setback.is_none()
            || matches!(criteria, Criteria::Jump { .. })
            || (setback, measured.done) == (Some(Setback::Abandoned), 0.0)
        {
            run.head_start = 0;
        }
        match (criteria, setback) {
            (Criteria::Jump { generations, remaining, probe, .. }, _) => {
                self.flat.finish_jump(measured, setback.is_none().then(|| roughly(&generations)), remaining);
                return self.finish_jump(run, &generations, &probe, measured, setback);
            }
            (Criteria::Flat(mut criteria), None) => {
                // This stage is kept whatever the verdict, which bears on the next.
                self.judge_flat(&mut criteria, measured);
                run.stage_length.forget_interruptions();
            }
            (_, Some(Setback::TooLarge)) if self.forced.is_some() => run.is_too_large_for_a_board = true,
            (Criteria::Flat(criteria), Some(Setback::TooLarge)) => self.flat.decline(criteria.remaining),
            (_, Some(Setback::Abandoned)) => {}
            (_, Some(Setback::Stop(stop))) => return Err(stop),
        }
        Ok(())
    }

    fn finish_jump(
        &mut self,
        run: &mut RunPlan,
        generations: &BigUint,
        probe: &JumpCriteria,
        measured: Measurement,
        setback: Option<Setback>,
    ) -> Result<(), Stop> {
        self.threads.finish(measured);
        let is_retried_as_it_is = self.streamlife.finish(probe, measured, setback);
        match setback {
            None => {
                run.stage_length.finished(measured.elapsed);
                run.adapt_longest_jump(self.grid, measured.work.kernel_runs == 0);
            }
            Some(_) if is_retried_as_it_is => {}
            Some(Setback::Abandoned) if self.flat.method().is_some() => {
                run.stage_length.interrupted(measured.elapsed);
                if probe.method == MethodKind::HashLife {
                    run.head_start = self.flat.head_start(measured, roughly(generations));
                }
            }
            Some(Setback::Abandoned) => run.stage_length.abandoned(generations, measured.done),
            Some(Setback::TooLarge) => run.stage_length.lacked_room(generations).ok_or(Stop::Memory)?,
            Some(Setback::Stop(stop)) => return Err(stop),
        }
        Ok(())
    }
}
